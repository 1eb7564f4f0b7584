import { expect, test } from 'vitest';
import { read, write } from '../../src';
import { listSessions } from '../../src/sessions/list';
import { planSave } from '../../src/sessions/plan';
import { assistant, call, codesOf, jsonl, outline, recordsOf, result, transcriptFrom, user } from '../support/build';
import { loadNewest, loadRecording } from '../support/load';
import { resultsOf, toolsOf } from '../support/pick';
import { hostAt, scratchHome, writeFile } from '../support/scratch';

const ID = '5f0c2a1e-7b3d-4c8a-9e21-6d4f8b0a1c37';
const VERSION_7_ID = '019a2a1e-7b3d-7c8a-9e21-6d4f8b0a1c37';
const said = (text, more = {}) => ({ type: 'user', message: { role: 'user', parts: [{ text }] }, ...more });
const chain = (...records) =>
  jsonl(
    ...records.map((record, at) => ({ uuid: `${at}`, parentUuid: at ? `${at - 1}` : null, sessionId: ID, ...record })),
  );
const outlineOf = (...records) => outline(read(chain(...records), 'qwen').transcript);
const hello = { transcript: transcriptFrom([user('Hi'), assistant('Hello')], { cwd: undefined }), notes: [] };

test.each(['basic', 'legacy'])('%s has its ranges and exit codes in the common form', async (scenario) => {
  const transcript = await loadRecording(`qwen/${scenario}`);
  expect(toolsOf(transcript).at(-1)).toMatchObject({ name: 'Read', offset: 2, limit: 2 });
  expect(resultsOf(transcript)[1]).toMatchObject({ content: 'expected 12, got 4', exit_code: 1, is_error: true });
  expect(transcript.messages.at(-2).content).toHaveLength(3);
});

test('a compaction leaves its summary and the files that it read again', async () => {
  const lines = outline(await loadRecording('qwen/compacted'));
  expect(lines.slice(0, 8).every((line) => line.includes('(archived)'))).toBe(true);
  expect(lines.slice(8).map((line) => line.slice(0, 25))).toEqual([
    'user (summary): <state_sn',
    'user (injected): Recently',
    'user: What is left to do?',
    'assistant: Make total cou',
  ]);
});

test('rewound turns are a branch, and the last title holds', async () => {
  const { meta, branches } = await loadRecording('qwen/rewound');
  expect(meta.title).toBe('Rounding prices');
  expect(branches.map(outline)).toEqual([['user: Round prices up.', 'assistant: I would use Math.ceil.']]);
});

test('a subagent hangs on its call', async () => {
  const transcript = await loadRecording('qwen/subagent');
  expect(transcript.subagents).toMatchObject([
    { call_id: resultsOf(transcript)[0].tool_use_id, transcript: { meta: { title: 'Explain the cart' } } },
  ]);
});

test('fragments join, and what the agent does not send stays out', () => {
  const systemPayload = { phase: 'result', rawCommand: '/about', outputHistoryItems: [{ type: 'assistant' }] };
  expect(
    outlineOf(
      said('One'),
      said('/about'),
      { type: 'system', subtype: 'slash_command', systemPayload },
      said('Aloud', { subtype: 'realtime_message' }),
      said('Done', { subtype: 'notification' }),
      said('Two', { uuid: '0' }),
      { type: 'system', subtype: 'session_artifact_event', parentUuid: null },
    ),
  ).toEqual(['user: One', 'user: Two', 'user (injected): Done']);
});

test('a version 7 id is replaced', () => {
  const { id, notes } = write(transcriptFrom([user('Hi')], { id: VERSION_7_ID }), 'qwen');
  expect([id[14], codesOf(notes)]).toEqual(['4', ['session_id_changed']]);
});

test('the calls of a step share a record, and neighbouring replies stay apart in it', () => {
  const calls = [call('a', 'Read', { file_path: 'a', offset: 2 }), call('b', 'WebFetch', { url: 'http://a' })];
  const messages = [
    user('Go'),
    assistant('One.'),
    assistant('Two.', ...calls),
    user(result('a', 'A'), result('b', 'B')),
  ];
  const { text } = write(transcriptFrom(messages, { title: 'Title' }), 'qwen');
  expect(recordsOf(text)[1].message.parts).toMatchObject([
    { text: 'One.\n\nTwo.' },
    { functionCall: { name: 'read_file', args: { file_path: '/home/dev/shop/a', offset: 1 } } },
    { functionCall: { name: 'tool_call', args: { name: 'web_fetch' } } },
  ]);
  expect(toolsOf(read(text).transcript)[1]).toMatchObject({ tool_name: 'WebFetch', input: { url: 'http://a' } });
  expect(read(text).transcript.meta.title).toBe('Title');
});

test.each([
  [{}, '{}', '.qwen'],
  [{ QWEN_HOME: '~/own' }, '{}', 'own'],
  [{}, '{ // mine\n"url": "http://a", "advanced": {"runtimeOutputDir": "~/chosen"} }', 'chosen'],
  [{ QWEN_RUNTIME_DIR: '~/run' }, '{"advanced": {"runtimeOutputDir": "~/chosen"}}', 'run'],
])('with %j and the settings %j it saves where it lists', async (env, settings, root) => {
  const host = hostAt(scratchHome(), env);
  writeFile(host.home, '.qwen/settings.json', settings);
  const { path, steps, id } = await planSave(host, hello, 'qwen-code');
  writeFile('/', path, [...steps[0].content].join(''));
  expect(path).toBe(`${host.home}/${root}/projects/${host.cwd.replace(/[^a-z0-9]/gi, '-')}/chats/${id}.jsonl`);
  expect(await listSessions(host)).toMatchObject([{ harness: 'qwen', id, title: 'Hi', cwd: host.cwd }]);
});

test('on Windows the folder is in lower case', async () => {
  const host = { ...hostAt(scratchHome()), platform: 'win32', realPath: async (path) => path };
  expect((await planSave(host, hello, 'qwen', { cwd: 'C:\\Dev\\Shop' })).path).toContain('/projects/c--dev-shop/');
});

test.each([
  [`projects/p/chats/archive/${ID}.jsonl`, chain(said('Hi'))],
  [`projects/p/chats/${VERSION_7_ID}.jsonl`, chain(said('Hi'))],
  [
    'tmp/p/chats/session-a.json',
    JSON.stringify({ sessionId: ID, projectHash: 'p', messages: [{ id: '1', type: 'user', content: 'Hi' }] }, null, 2),
  ],
])('%s is read, but takes a copy to continue', async (path, text) => {
  const host = hostAt(scratchHome());
  writeFile(host.home, `.qwen/${path}`, text);
  writeFile(host.home, `.qwen/projects/p/chats/${ID}.ledger.jsonl`, chain(said('No session')));
  expect(await listSessions(host)).toMatchObject([{ harness: 'qwen', dormant: true }]);
  expect(outline((await loadNewest(host)).transcript)).toEqual(['user: Hi']);
});
