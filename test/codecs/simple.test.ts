import { expect, test } from 'vitest';
import { simpleSchema } from '../../schemas';
import { fromCommon, read, toCommon, write } from '../../src';
import { assistant, codesOf, NOW, outline, transcriptFrom, user } from '../support/build';
import { fixtureText } from '../support/fixtures';

const blocksOf = (...messages) => transcriptFrom(messages).messages.flatMap(({ content }) => content);

test('a call with no id gets the documented one, and the next result answers it', () => {
  const reply = assistant(
    { type: 'thinking', text: 'npm it is' },
    { type: 'tool_use', name: 'Bash', input: { command: 'npm test' } },
  );
  const [, , made, answer] = blocksOf(
    { role: 'user', content: 'run the tests' },
    reply,
    user({ type: 'tool_result', content: '42 passed' }),
  );
  expect(made).toEqual({
    type: 'tool_use',
    id: 'a6a4dae6-2387-5eab-963b-0842287edecd',
    tool: { name: 'Bash', command: 'npm test' },
  });
  expect(answer.tool_use_id).toBe(made.id);
});

test('a result with no id takes the oldest call that is still unanswered', () => {
  const calls = ['a', 'b', 'c'].map((id) => ({ type: 'tool_use', id, name: 'x' }));
  const answers = blocksOf(
    assistant(...calls),
    user({ type: 'tool_result', tool_use_id: 'a' }, { type: 'tool_result' }),
  ).slice(3);
  expect(answers).toEqual(['a', 'b'].map((tool_use_id) => ({ type: 'tool_result', tool_use_id, content: '' })));
});

test.each([
  ['Bash', { command: 'ls', timeout: 5 }, { name: 'Raw', tool_name: 'Bash', input: { command: 'ls', timeout: 5 } }],
  [
    'Edit',
    { file_path: 'a', old_string: 'b', new_string: 'c', replace_all: false },
    { name: 'Edit', file_path: 'a', old_string: 'b', new_string: 'c' },
  ],
  ['Read', { file_path: 7 }, { name: 'Raw', tool_name: 'Read', input: { file_path: 7 } }],
  ['/release', { args: 'minor' }, { name: 'Command', command: '/release', args: 'minor' }],
  ['constructor', undefined, { name: 'Raw', tool_name: 'constructor', input: null }],
])('the typing rule on %s %j', (name, input, tool) => {
  expect(blocksOf(assistant({ type: 'tool_use', name, input }))[0].tool).toEqual(tool);
});

test('keeps the forms that people write', () => {
  const { messages } = transcriptFrom([
    { role: ' User ', content: { type: 'text', text: 'one block' }, timestamp: 'yesterday' },
    {
      ...assistant({ type: 'thinking', thinking: 'hm', signature: 's' }, 'bare'),
      stop_reason: 'stop',
      usage: { output_tokens: 3 },
    },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'c', function: { name: 'Bash', arguments: '{"command":"ls"}' } }],
    },
    { role: 'tool', tool_call_id: 'c', content: 'a.js' },
  ]);
  expect(outline({ messages })).toEqual([
    'user: one block',
    'assistant thinking',
    'assistant: bare',
    'assistant calls Bash',
    'user ok: a.js',
  ]);
  expect(messages[0].timestamp).toBe(NOW);
  expect(messages[1]).toMatchObject({
    content: [{ text: 'hm', signature: 's' }, {}],
    stop_reason: { other: 'stop' },
    usage: { input_tokens: 0, output_tokens: 3 },
  });
});

test('says what it has no place for', () => {
  const { notes } = read(
    JSON.stringify({ messages: [{ role: 'system', content: 'Be brief.' }, user({ type: 'audio' }), 7] }),
    'simple',
  );
  expect(codesOf(notes)).toEqual(['system_dropped', 'unknown_block', 'invalid_record']);
});

test.each(['{', '[]', '{"messages":{}}'])('refuses %s', (text) =>
  expect(() => read(text, 'simple')).toThrow(/^malformed simple transcript: /),
);

test('is written with sorted keys, two spaces and the short forms', () => {
  const common = {
    meta: { id: '', timestamp: '2026-05-01T12:00:00+02:00' },
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'Hi' }], timestamp: '2026-05-01T10:00:00.120000Z' },
      { role: 'assistant', content: [], timestamp: NOW },
    ],
  };
  const expected = {
    messages: [
      { content: 'Hi', role: 'user', timestamp: '2026-05-01T10:00:00.120Z' },
      { role: 'assistant', timestamp: '2026-05-01T10:00:00Z' },
    ],
    timestamp: NOW,
  };
  expect(fromCommon(JSON.stringify(common), 'simple')).toBe(`${JSON.stringify(expected, null, 2)}\n`);
  expect(fromCommon(JSON.stringify({ ...common, messages: [] }), 'simple')).toBe(
    `${JSON.stringify({ ...expected, messages: [] }, null, 2)}\n`,
  );
});

test.each([
  ['claude_code', 'compacted'],
  ['claude_code', 'legacy-1.0.128'],
  ['claude_code', 'branched', '6a57.jsonl'],
  ['codex', 'basic'],
])('carries all of %s/%s, and matches its own schema', (harness, scenario, ending) => {
  const source = fixtureText(harness, scenario, typeof ending === 'string' ? ending : undefined);
  const { text } = write(read(source).transcript, 'simple');
  expect(toCommon(text, 'simple')).toBe(toCommon(source, harness));
  expect(simpleSchema.safeParse(JSON.parse(text)).error).toBeUndefined();
});
