import { describe, expect, test } from 'vitest';
import { pi } from '../codecs/pi';
import { simple } from '../codecs/simple';
import { reportSchema } from '../schemas';
import { convert, convertWithReport, detect, fromCommon, harnesses, read, TxcriptError, toCommon } from '../src';
import * as core from '../src/core';
import { codesOf, NOW, outline } from './support/build';
import { fixtureText } from './support/fixtures';

const PI = fixtureText('pi', 'basic');
const failure = (code, message) =>
  expect.objectContaining({ name: 'TxcriptError', code, message: expect.stringMatching(message) });

describe('Common JSON', () => {
  test('is compact, in the documented order, with free JSON sorted and the fewest digits of time', () => {
    const content = [
      { type: 'tool_use', id: 'c', name: 'x', input: { b: false, a: { is_error: false, _: null } } },
      { type: 'tool_result', is_error: false },
    ];
    const text = JSON.stringify({
      title: 'T',
      timestamp: '2026-05-01T12:00:00.000+02:00',
      messages: [{ content, role: 'assistant', timestamp: '2026-05-01T10:00:00.1234567Z' }],
    });
    expect(toCommon(text, 'simple')).toBe(
      '{"meta":{"id":"","timestamp":"2026-05-01T10:00:00Z","title":"T","harness":"simple"},"messages":[{"role":"assistant","content":[' +
        '{"type":"tool_use","id":"c","tool":{"name":"Raw","tool_name":"x","input":{"a":{"_":null,"is_error":false},"b":false}}},' +
        '{"type":"tool_result","tool_use_id":"c","content":""}],"timestamp":"2026-05-01T10:00:00.123456700Z"}]}',
    );
  });

  const common = (message) =>
    JSON.stringify({
      meta: { id: 's', timestamp: NOW, cwd: null, lineage: {} },
      messages: [{ role: 'user', timestamp: NOW, content: [], ...message }],
    });

  test('may have nulls and unknown keys', () => {
    const text = fromCommon(common({ content: [{ type: 'text', text: 'Hi', cache: 1 }], usage: null }), 'pi');
    expect(read(text).transcript).toMatchObject({
      meta: { id: 's', timestamp: NOW },
      messages: [{ content: [{ text: 'Hi' }] }],
    });
  });

  test.each([
    { content: 'Hi' },
    { content: [{ type: 'audio' }] },
    { stop_reason: 'stop' },
    { timestamp: undefined },
    { timestamp: '2026-13-01T00:00:00Z' },
  ])('refuses %j', (message) => {
    expect(() => fromCommon(common(message), 'pi')).toThrow(failure('malformed', /^malformed common transcript/));
  });
});

describe('convert', () => {
  test('takes ids and aliases in any case, and keeps the id and time', () => {
    const { meta } = read(convert(PI, ' PI ', 'Claude-Code')).transcript;
    expect(meta).toMatchObject({ id: read(PI).transcript.meta.id, harness: 'claude_code' });
    expect(harnesses()).toEqual(expect.arrayContaining(['claude_code', 'codex', 'pi', 'simple']));
  });

  test('gives a report that matches its schema, and tells each note to a listener', () => {
    const heard = [];
    const { report } = convertWithReport(PI, 'auto', 'claude_code', { onNote: (note) => heard.push(note) });
    expect(reportSchema.parse(report)).toMatchObject({
      from: 'pi',
      to: 'claude_code',
      kept: { toolCalls: 6, images: 0 },
      notes: heard,
    });
    expect(codesOf(heard)).toEqual(expect.arrayContaining(['reasoning_as_text', 'signature_removed']));
  });

  test('applies the options', () => {
    const id = '7b0c2f4e-5d1a-4c3b-9e8f-0a1b2c3d4e5f';
    const { transcript } = read(convert(PI, 'pi', 'codex', { id, cwd: '/work', range: '1-3', reasoning: 'drop' }));
    expect(transcript.meta).toMatchObject({ id, cwd: '/work' });
    expect(outline(transcript).map((line) => line.split(':')[0])).toEqual([
      'user',
      'assistant',
      'assistant calls Bash',
      'assistant calls Bash',
      'user ok',
      'user error',
    ]);
    expect(() => convert(PI, 'pi', 'codex', { id: '../x' })).toThrow(failure('invalid_option', /ids must match/));
  });

  test('from txcript/core takes codecs', () => {
    expect(core.convert(PI, [simple, pi], simple)).toBe(convert(PI, 'pi', 'simple'));
    expect(core.detect(PI, [simple])).toBeUndefined();
  });
});

describe('bad input', () => {
  const lines = PI.trimEnd().split('\n');
  const whole = outline(read(PI).transcript);
  const unreadable = (notes) => notes.filter(({ kind }) => kind === 'unreadable').map(({ code, line }) => [code, line]);

  test.each([
    ['a byte order mark', `\ufeff${PI}`],
    ['an offset with no colon', PI.replaceAll(/(?<=\.\d{3})Z"/g, '+0000"')],
    ['CRLF', PI.replaceAll('\n', '\r\n')],
    ['blank lines', `\n${PI.replaceAll('\n', '\n \n')}`],
    ['no final newline', PI.trimEnd()],
    ['no newline between two records', PI.replace('}\n{', '}{')],
  ])('%s reads like a clean file', (_name, text) => {
    const { transcript, notes } = read(text);
    expect([outline(transcript), unreadable(notes)]).toEqual([whole, []]);
    expect(transcript.meta).toEqual(read(PI).transcript.meta);
  });

  test('a torn last line costs only that record, wherever it is cut', () => {
    for (let length = 1; length < lines.at(-1).length; length++) {
      const { transcript, notes } = read([...lines.slice(0, -1), lines.at(-1).slice(0, length)].join('\n'));
      expect([outline(transcript), unreadable(notes)]).toEqual([whole.slice(0, -1), [['damaged_line', lines.length]]]);
    }
  });

  test.each([
    ['NULs', '\0\0\0'],
    ['a torn record', '{"type":"message","message":{"content":"cut } \\" {'],
  ])('a record after %s on its line is recovered', (_name, damage) => {
    const { transcript, notes } = read(lines.with(5, damage + lines[5]).join('\n'));
    expect([outline(transcript), unreadable(notes)]).toEqual([whole, [['damaged_line', 6]]]);
  });

  test('the turns before a damaged line stay', () => {
    const at = lines.findIndex((line) => line.includes('Fixed: the total'));
    const { transcript, notes } = read(lines.with(at, 'garbage').join('\n'));
    expect(outline(transcript)).toEqual(whole.filter((line) => !line.includes('Fixed: the total')));
    expect(codesOf(notes)).toEqual(expect.arrayContaining(['damaged_line', 'broken_chain']));
  });

  test.each([
    [' \n', 'pi', 'empty_input', /empty/],
    [PI, 'codex', 'wrong_format', /^malformed codex transcript: it looks like a pi session$/],
    [PI, 'nope', 'unknown_harness', /^unknown harness `nope`$/],
    ['hello', 'auto', 'unknown_format', /no session format/],
    [`[${lines.join()}]`, 'auto', 'unknown_format', /JSON array/],
    [lines.join('\r'), 'auto', 'unknown_format', /CR alone/],
    ['hello', 'codex', 'malformed', /^malformed codex transcript/],
    ['{"messages":[{"role"', 'auto', 'unknown_format', /cut short/],
    [lines[0], 'pi', 'empty_session', /no messages/],
    [Buffer.from(`\ufeff${PI}`, 'utf16le').toString(), 'pi', 'unknown_format', /UTF-16/],
    [
      `{"messages":[{"role":"user","content":[{"type":"tool_result","content":${'['.repeat(1e5)}${']'.repeat(1e5)}}]}]}`,
      'simple',
      'too_large',
      /nested too deeply/,
    ],
  ])('case %# is refused in one line', (text, from, code, message) => {
    expect(() => convert(text, from, 'claude_code')).toThrow(failure(code, message));
    expect(() => convert(text, from, 'claude_code')).toThrow(TxcriptError);
  });

  test('is in no format', () =>
    expect(['', 'hello', '{"a":1}', '[1]'].map(detect)).toEqual([undefined, undefined, undefined, undefined]));

  test('a __proto__ key is data', () => {
    const text =
      '{"messages":[{"role":"assistant","content":[{"type":"tool_use","name":"x","input":{"__proto__":{"polluted":"\\ud83d"}}}]}]}';
    expect(convert(text, 'simple', 'pi')).toContain('"arguments":{"__proto__":{"polluted":"\ufffd"}}');
    expect(toCommon(text)).toContain('"input":{"__proto__":');
    expect({}.polluted).toBeUndefined();
  });
});
