import { expect, test } from 'vitest';
import { read, write } from '../../src';
import { listSessions } from '../../src/sessions/list';
import { planSave } from '../../src/sessions/plan';
import { assistant, call, jsonl, outline, recordsOf, result, transcriptFrom, user } from '../support/build';
import { fixtureText } from '../support/fixtures';
import { hostAt, scratchHome, writeFile } from '../support/scratch';

const header = { type: 'session', version: 3, id: 's', cwd: '/home/dev/shop' };
const prompt = (id, parentId, content) => ({ type: 'message', id, parentId, message: { role: 'user', content } });
const outlineOf = (...records) => outline(read(jsonl(...records), 'pi').transcript);
const hello = { transcript: transcriptFrom([user('Hi'), assistant('Hello')], { cwd: undefined }), notes: [] };

test('output that the user hid stays hidden, even in the common model', () => {
  const { transcript } = read(fixtureText('pi', 'tools'));
  expect(JSON.stringify(transcript)).not.toContain('not for the model');
  expect(outline(transcript)[0]).toBe(
    'user (injected): [The user ran a shell command]\n$ git log --oneline; exit 3\nfe733f4 init\n[Exit code 3]',
  );
});

test('tools get their common names and units', () => {
  const tools = read(fixtureText('pi', 'tools')).transcript.messages.flatMap(({ content }) =>
    content.flatMap(({ tool }) => tool ?? []),
  );
  expect(tools.map(({ name, tool_name }) => tool_name ?? name)).toEqual([
    'LS',
    'Read',
    'Read',
    'MultiEdit',
    'Bash',
    'Bash',
    'Glob',
  ]);
  expect(tools[5]).toEqual({ name: 'Bash', command: 'sleep 5', timeout_ms: 1000 });
});

test('abandoned branches are kept apart, with their fork point', () => {
  const { branches } = read(fixtureText('pi', 'branched', 'edeaf.jsonl')).transcript;
  expect(branches.map((branch) => [branch.fork_at, outline(branch)[0]])).toEqual([
    [2, 'user: Use percentages.'],
    [2, 'user: Use gift cards.'],
  ]);
});

test('the last context edit of an entry rewrites or removes it', () => {
  const edit = (id, parentId, targetId, replacement) => ({ type: 'context_edit', id, parentId, targetId, replacement });
  const records = [
    header,
    prompt('1', null, 'a'),
    prompt('2', '1', 'b'),
    edit('3', '2', '1', null),
    edit('4', '3', '2', null),
    edit('5', '4', '2', { content: 'c' }),
  ];
  expect(outlineOf(...records)).toEqual(['user: c']);
});

test('version 1 is read in file order, and keeps turns by index', () => {
  const said = (content) => ({ type: 'message', message: { role: 'user', content } });
  const records = [
    { ...header, version: undefined },
    said('a'),
    said('b'),
    { type: 'compaction', summary: 'sum', firstKeptEntryIndex: 2 },
    said('c'),
  ];
  expect(outlineOf(...records)).toEqual(['user (archived): a', 'user (summary): sum', 'user: b', 'user: c']);
});

test('a written reply has the usage and stop reason that pi needs, and the title is on the chain', () => {
  const reply = { ...assistant(call('a', 'Bash', { command: 'ls', timeout_ms: 1500 })), stop_reason: 'aborted' };
  const records = recordsOf(
    write(transcriptFrom([user('Go.'), reply, user(result('a', 'x'))], { title: 'T' }), 'pi').text,
  );
  expect(records[2].message).toMatchObject({
    stopReason: 'toolUse',
    usage: { cost: { total: 0 } },
    content: [{ name: 'bash', arguments: { timeout: 1.5 } }],
  });
  expect(records.at(-1)).toMatchObject({ type: 'session_info', name: 'T', parentId: records.at(-2).id });
});

test("a saved session names the user's own model", async () => {
  const home = scratchHome();
  writeFile(home, '.pi/agent/settings.json', JSON.stringify({ defaultProvider: 'mine', defaultModel: 'small' }));
  const { steps } = await planSave(hostAt(home), hello, 'pi');
  expect(recordsOf([...steps[0].content].join(''))[2].message).toMatchObject({ provider: 'mine', model: 'small' });
});

test.each([
  ['pi', { PI_CODING_AGENT_SESSION_DIR: '~/flat' }, /\/flat\/[^/]+\.jsonl$/],
  ['pi', { PI_CODING_AGENT_DIR: '~/own' }, /\/own\/sessions\/--[^/]+-shop--\/[^/]+$/],
  ['campfire', {}, /\/\.campfire\/agent\/sessions\/--/],
  [
    'campfire',
    { CAMPFIRE_CODING_AGENT_SESSION_DIR: '~/camp', PI_CODING_AGENT_SESSION_DIR: '~/flat' },
    /\/camp\/[^/]+$/,
  ],
])('%s with %j saves where it lists', async (harness, env, place) => {
  const host = hostAt(scratchHome(), env);
  const { path, steps } = await planSave(host, hello, harness);
  writeFile('/', path, [...steps[0].content].join(''));
  expect(path).toMatch(place);
  expect(await listSessions(host)).toMatchObject([{ harness, path, title: 'Hi' }]);
});
