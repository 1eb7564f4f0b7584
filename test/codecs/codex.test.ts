import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parsePatch } from '../../codecs/kit/patch';
import { convert, convertWithReport, read, write } from '../../src';
import { listSessions } from '../../src/sessions/list';
import { loadSession } from '../../src/sessions/load';
import { planSave } from '../../src/sessions/plan';
import {
  assistant,
  call,
  codesOf,
  jsonl,
  outline,
  ran,
  recordsOf,
  result,
  transcriptFrom,
  user,
} from '../support/build';
import { fixtureText } from '../support/fixtures';
import { hostAt, scratchHome, writeFile } from '../support/scratch';

const header = { type: 'session_meta', payload: { id: 't', cwd: '/home/dev/shop' } };
const item = (payload) => ({ type: 'response_item', payload });
const event = (payload) => ({ type: 'event_msg', payload });
const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
const turn = (prompt) => [item(message('user', prompt)), item(message('assistant', `re ${prompt}`))];
const compacted = (summary, ...kept) => ({
  type: 'compacted',
  payload: { message: summary, replacement_history: [...kept, summary].map((text) => message('user', text)) },
});
const outlineOf = (...records) => outline(read(jsonl(header, ...records), 'codex').transcript);

/** A zstd frame of one stored block, which needs no compressor. */
function zstd(bytes) {
  const start = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  start.writeUIntLE(bytes.length * 8 + 1, 6, 3);
  return Buffer.concat([start, bytes]);
}

describe('reading', () => {
  test('version 0.20, which has no envelope', () => {
    expect(outline(read(fixtureText('codex', 'v0.20.0')).transcript)).toEqual([
      'user: Set VAT to 20 %.',
      'assistant thinking',
      'assistant calls Bash',
      'user ok: export const rate = 0.19;\n',
      'assistant calls Bash',
      'user error: cat: src/missing.js: No such file or directory\n',
      'assistant calls Edit',
      'user ok: Success. Updated the following files:\nM src/vat.js\n',
      'assistant: The rate is now 20 %.',
    ]);
  });

  test.each(['basic', 'legacy-mode', 'v0.46.0', 'v0.80.0', 'v0.122.0'])(
    '%s gives each response its usage once',
    (scenario) => {
      const replies = read(fixtureText('codex', scenario)).transcript.messages.filter(
        ({ role }) => role === 'assistant',
      );
      expect(replies.map(({ usage }) => usage?.output_tokens > 0)).toEqual(replies.map(() => true));
    },
  );

  test('code mode becomes the calls that were made, and a script without items stays as it is', () => {
    const calls = outline(read(fixtureText('codex', 'code-mode')).transcript).flatMap(
      (line) => /calls (.*)/.exec(line)?.[1] ?? [],
    );
    expect(calls).toEqual([
      'Bash',
      'Bash',
      'exec',
      'Edit',
      'apply_patch',
      'Bash',
      'Read',
      'mcp__catalog__product_photo',
      'exec',
      'Bash',
    ]);
  });

  test.each([
    [
      'text(1 + 1); await tools.exec_command({})',
      ['assistant calls Bash', 'user ok: listed\n[Output of the script that made this call]\n2'],
    ],
    [
      'await tools.update_plan({}); await tools.exec_command({})',
      ['assistant calls Bash', 'assistant calls exec', 'user ok: listed', 'user ok: 2'],
    ],
  ])('what the script `%s` did beyond its items is kept', (input, expected) => {
    const shown = {
      type: 'CommandExecution',
      id: 'exec-1',
      command: ['bash', '-lc', 'ls'],
      aggregated_output: 'listed',
      exit_code: 0,
    };
    const output = 'Script completed\nWall time 0.1 seconds\nOutput:\n2';
    const records = [
      item({ type: 'custom_tool_call', name: 'exec', call_id: 'c', input }),
      event({ type: 'item_completed', item: shown }),
      item({ type: 'custom_tool_call_output', call_id: 'c', output }),
    ];
    expect(outlineOf(...records)).toEqual(expected);
  });

  describe('scripts', () => {
    const at = (second) => Date.UTC(2026, 0, 1, 0, 0, second);
    const run = (cmd) => `text(await tools.exec_command({cmd: ${JSON.stringify(cmd)}, yield_time_ms: 300}));`;
    const patch = (body) => `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch`)});`;
    const chunk = (fields) => JSON.stringify({ chunk_id: 'a', ...fields });
    const COMPLETED = 'Script completed\nWall time 0.1 seconds\nOutput:\n';
    const ended = (cmd, aggregated_output, second) =>
      event({
        type: 'item_completed',
        item: { type: 'CommandExecution', id: cmd, command: ['bash', '-lc', cmd], aggregated_output, exit_code: 0 },
        started_at_ms: at(second),
      });
    const script = (second, input, items, ...texts) => [
      item({ type: 'custom_tool_call', name: 'exec', call_id: `c${second}`, input }),
      ...items,
      {
        timestamp: new Date(at(second)).toISOString(),
        ...item({ type: 'custom_tool_call_output', call_id: `c${second}`, output: texts.map((text) => ({ text })) }),
      },
    ];
    const toolsOf = (records) =>
      read(jsonl(header, ...records), 'codex')
        .transcript.messages.flatMap(({ content }) => content)
        .flatMap(({ tool }) => (tool ? (tool.command ?? tool.tool_name ?? tool.name) : []));

    test('a background command is one call, where it began', () => {
      const printed = [chunk({ session_id: 7, output: 'up' }), chunk({ output: 'pong' })];
      const records = [
        ...script(2, run('serve {a: 1}') + run('ping'), [ended('ping', 'pong', 1)], COMPLETED, ...printed),
        ...script(4, run('ls'), [ended('serve {a: 1}', 'up, down', 1), ended('ls', 'a.js', 3)], COMPLETED, 'a.js'),
      ];
      expect(toolsOf(records)).toEqual(['serve {a: 1}', 'ping', 'ls']);
      expect(outlineOf(...records).filter((line) => line.startsWith('user'))).toEqual([
        'user running: Process running with session ID 7\nup',
        'user ok: pong',
        'user ok: a.js',
      ]);
    });

    test('an interrupted command and a refused patch are failed calls', () => {
      const refusal = 'Script error:\napply_patch verification failed: no such line';
      const edit = patch('*** Update File: a.js\n@@\n-a\n+b');
      expect(
        outlineOf(
          ...script(1, run('sleep 50'), [], 'aborted by user after 2.7s'),
          ...script(2, edit, [], COMPLETED.replace('completed', 'failed'), refusal),
        ),
      ).toEqual([
        'assistant calls Bash',
        'user error: aborted by user after 2.7s',
        'assistant calls Edit',
        `user error: ${refusal}`,
      ]);
    });

    test.each([[[]], [[event({ type: 'task_started' })]]])(
      'a script that Codex was killed in keeps its calls',
      (later) => {
        const records = [...script(2, run('ls') + run('make'), [ended('ls', 'a.js', 1)]).slice(0, -1), ...later];
        expect(toolsOf(records)).toEqual(['ls', 'make']);
        expect(outlineOf(...records).slice(2)).toEqual(['user ok: a.js', 'user unknown: ']);
        expect(codesOf(read(jsonl(header, ...records), 'codex').notes)).toContain('missing_result');
      },
    );

    test('two scripts of one reply each get their own calls, in whatever order those end', () => {
      const [first, firstOutput] = script(2, run('ls'), [], COMPLETED, 'a.js');
      const [second, secondOutput] = script(3, run('pwd'), [], COMPLETED, '/shop');
      const records = [first, second, ended('pwd', '/shop', 1), ended('ls', 'a.js', 1), firstOutput, secondOutput];
      expect(toolsOf(records)).toEqual(['ls', 'pwd']);
      expect(outlineOf(...records).slice(2)).toEqual(['user ok: a.js', 'user ok: /shop']);
    });

    test('the script stays when one use of a tool has an item and another cannot be made out', () => {
      const input = `${run('ls')} await tools.exec_command({cmd: name + " --watch"});`;
      expect(toolsOf(script(2, input, [ended('ls', 'a.js', 1)], COMPLETED, 'a.js'))).toEqual(['ls', 'exec']);
    });

    test('a long output comes once, as the model saw it', () => {
      const seen = `Warning: truncated output\nfirst\n…\n${'last\n'.repeat(10)}`;
      const whole = ended('cat log', `first\n${'last\n'.repeat(500)}`, 1);
      expect(outlineOf(...script(2, run('cat log'), [whole], COMPLETED, chunk({ output: seen })))).toEqual([
        'assistant calls Bash',
        `user ok: ${seen}`,
      ]);
    });
  });

  test('a failure that shows only in an event, or only in the wording, is a failure', () => {
    expect(
      outline(read(fixtureText('codex', 'media')).transcript).filter((line) => line.startsWith('user error')),
    ).toEqual([expect.stringContaining('unable to locate image'), 'user error: unknown SKU X-404']);
  });

  test('a command that is still running keeps its handle', () => {
    expect(outline(read(fixtureText('codex', 'basic')).transcript)).toContain(
      'user running: Process running with session ID 76730\n',
    );
  });

  test('ciphertext between agents reaches no other agent', () => {
    const { text, report } = convertWithReport(fixtureText('codex', 'subagent', 'eaafa.jsonl'), 'codex', 'claude_code');
    expect(text).not.toContain('gAAAAA');
    expect(codesOf(report.notes)).toContain('content_encrypted');
  });

  test('a readable summary archives the replies and keeps each prompt once', () => {
    expect(outlineOf(...turn('a'), ...turn('b'), compacted('sum', 'b'))).toEqual([
      'user (archived): a',
      'assistant (archived): re a',
      'user: b',
      'assistant (archived): re b',
      'user (summary): sum',
    ]);
  });

  test('a rollback over a compaction brings back what it replaced', () => {
    const records = [
      ...turn('a'),
      ...turn('b'),
      compacted('sum', 'a', 'b'),
      event({ type: 'thread_rolled_back', num_turns: 1 }),
    ];
    expect(outlineOf(...records)).toEqual(['user: a', 'assistant: re a']);
    expect(outline(read(convert(jsonl(header, ...records), 'codex', 'pi')).transcript)).toEqual([
      'user: a',
      'assistant: re a',
    ]);
  });

  test('a rollback with no count is noted with its line', () => {
    const records = [header, ...turn('a'), event({ type: 'thread_rolled_back', num_turns: 'one' })];
    expect(read(jsonl(...records)).notes).toContainEqual(
      expect.objectContaining({ code: 'invalid_record', line: records.length }),
    );
  });

  test('the text of a fork is refused, unless a partial history will do', () => {
    const text = fixtureText('codex', 'forked', 'bde5.jsonl');
    expect(() => read(text)).toThrow(expect.objectContaining({ code: 'incomplete_session' }));
    expect(codesOf(read(text, 'codex', { partial: true }).notes)).toContain('partial_history');
  });
});

describe('the store', () => {
  test('follows a fork into a base that was archived and compressed', async () => {
    const home = scratchHome('codex/forked');
    const [fork, base] = await listSessions(hostAt(home));
    const whole = outline((await loadSession(hostAt(home), fork)).transcript);
    writeFile(home, `.codex/archived_sessions/${base.path.split('/').at(-1)}.zst`, zstd(readFileSync(base.path)));
    rmSync(base.path);
    const sessions = await listSessions(hostAt(home));
    expect(sessions).toMatchObject([{ title: 'Yen variant' }, { id: base.id, title: base.title, dormant: true }]);
    expect(outline((await loadSession(hostAt(home), fork)).transcript)).toEqual(whole);
    rmSync(sessions[1].path);
    await expect(loadSession(hostAt(home), fork)).rejects.toMatchObject({ code: 'incomplete_session' });
  });

  test('lists a reverted thread once, under its first prompt', async () => {
    expect(await listSessions(hostAt(scratchHome('codex/rolled-back')))).toMatchObject([
      { title: 'What is in src?', path: expect.stringContaining('_') },
    ]);
  });

  test('hides subagents from the list, and loads their own turns with the parent', async () => {
    const host = hostAt(scratchHome('codex/subagent'));
    const [parent, ...others] = await listSessions(host);
    const { subagents } = (await loadSession(host, parent)).transcript;
    expect(others).toEqual([]);
    expect(outline(subagents[1].transcript)).toEqual([
      expect.stringContaining('NEW_TASK'),
      'assistant: It is safe: only one caller.',
    ]);
  });

  test.each([
    ['', 'openai'],
    ['model_provider = "azure"', 'azure'],
    ['profile = "work"\nmodel_provider = "azure"\n[profiles.work]\nmodel_provider = "corp"', 'corp'],
    ['[profiles.unused]\nmodel_provider = "corp"', 'openai'],
  ])('stamps the provider of the configuration %j', async (config, provider) => {
    const home = scratchHome();
    writeFile(home, '.codex/config.toml', config);
    const { steps } = await planSave(hostAt(home), { transcript: transcriptFrom([user('Hi')]), notes: [] }, 'codex');
    expect(recordsOf([...steps[0].content].join(''))[0].payload.model_provider).toBe(provider);
  });
});

describe('writing', () => {
  const edit = { file_path: 'a.js', old_string: 'one\ntwo', new_string: 'three' };
  const transcript = transcriptFrom([
    user('Go.'),
    ...ran('a', 'ls', 'x'),
    assistant(call('b', 'Edit', edit), call('c', 'Read', { file_path: 'a b.js', offset: 3, limit: 2 })),
    user(result('b', 'done'), result('c', 'text')),
    user('More.'),
  ]);
  const records = recordsOf(write(transcript, 'codex').text);
  const payloads = records.map(({ payload }) => payload);

  test('numbers every line, and overrides no setting', () => {
    expect(records.map(({ ordinal }) => ordinal)).toEqual(records.map((_, index) => index));
    expect(new Set(records.map(({ type }) => type))).toEqual(new Set(['session_meta', 'response_item', 'event_msg']));
    expect(records.filter(({ type, payload }) => type === 'response_item' && payload.id)).toEqual([]);
  });

  test('shows each turn and call on the screen', () => {
    const shown = records
      .filter(({ type }) => type === 'event_msg')
      .map(({ payload }) => payload.item?.type ?? payload.type);
    expect(shown).toEqual([
      'task_started',
      'UserMessage',
      'CommandExecution',
      'FileChange',
      'CommandExecution',
      'task_complete',
      'task_started',
      'UserMessage',
      'task_complete',
    ]);
  });

  test("uses Codex's own tools", () => {
    expect(parsePatch(payloads.find(({ name }) => name === 'apply_patch').input)).toEqual([
      { kind: 'update', path: 'a.js', edits: [{ old_string: 'one\ntwo', new_string: 'three' }] },
    ]);
    expect(
      payloads.filter(({ name }) => name === 'exec_command').map((call) => JSON.parse(call.arguments).cmd),
    ).toEqual(['ls', "sed -n 3,4p 'a b.js'"]);
  });
});
