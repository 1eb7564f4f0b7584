// What we write for Cursor and Antigravity, as the system's sqlite3 and protoc see it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveSession } from '../../src/node/save';
import { assistant, call, ran, result, transcriptFrom, user } from '../support/build';
import { hostAt, scratchHome } from '../support/scratch';

const ID = '0c0ffee0-4444-4444-8444-000000000001';
const TIME = 1777629600000;
const transcript = transcriptFrom(
  [
    user('Go on.'),
    ...ran('c1', 'npm test', 'red', { exit_code: 3 }),
    assistant(call('c2', 'Read', { file_path: '/a.js', offset: 2 })),
    user(result('c2', 'old')),
    assistant(call('c3', 'Write', { file_path: '/a.js', content: 'new' })),
    user(result('c3', 'Wrote.')),
    assistant('Green.'),
  ],
  { id: ID, git_branch: 'fix' },
);

const query = (path, sql) => execFileSync('sqlite3', [path, sql], { encoding: 'utf8' }).trim().split('\n');

const decodeRaw = (hex) =>
  execFileSync('protoc', ['--decode_raw'], { input: Buffer.from(hex, 'hex'), encoding: 'utf8' })
    .replace(/\s+/g, ' ')
    .trim();

async function saved(harness) {
  const home = scratchHome();
  const { path } = await saveSession(hostAt(home), { transcript, notes: [] }, harness, { out: join(home, 'out') });
  expect(query(path, 'PRAGMA integrity_check')).toEqual(['ok']);
  return path;
}

/** Checks the graph under a root, whose references are each a tag, a length of 32 and a hash. */
function expectState(root, rows) {
  const blobs = new Map(rows.map((row) => row.toLowerCase().split('|')));
  for (const [id, hex] of blobs) expect(createHash('sha256').update(hex, 'hex').digest('hex')).toBe(id);
  const behind = (hex, tag) => [...hex.matchAll(new RegExp(`${tag}20(\\w{64})`, 'g'))].map(([, id]) => blobs.get(id));
  const [, messages, turns, rest] = /^((?:0a20\w{64})+)((?:4220\w{64})+)(\w+)$/.exec(root);
  expect(decodeRaw(rest)).toBe(`9: "file:///home/dev/shop" 10: 1 19: "fix" 26: ${TIME}`);
  expect(
    behind(messages, '0a')
      .map((hex) => JSON.parse(Buffer.from(hex, 'hex')).role)
      .join(' '),
  ).toBe('user assistant tool assistant tool assistant tool assistant');
  const [, prompt, steps] = /^0a\w{4}(0a20\w{64})((?:1220\w{64})+)$/.exec(behind(turns, '42')[0]);
  expect(decodeRaw(behind(prompt, '0a')[0])).toMatch(new RegExp(`^1: "Go on." 2: "[\\w-]{36}" 4: 1 25: ${TIME}$`));
  const times = `59: ${TIME} 60: ${TIME}`;
  expect(behind(steps, '12').map(decodeRaw)).toEqual([
    `2 { 1 { 1 { 1: "npm test" 4: "c1" } 2 { 2 { 1: "npm test" 3: 3 5: "red" } } } 57: "c1" ${times} }`,
    `2 { 8 { 1 { 1: "/a.js" 2: 2 } 2 { 1 { 1: "old" 4: 1 7: "/a.js" } } } 57: "c2" ${times} }`,
    `2 { 12 { 1 { 1: "/a.js" } 2 { 1 { 1: "/a.js" 3: 1 4: 0 5: "@@ -1,0 +1,1 @@\\n+new\\n" 6: "" 7: "new" 8: "Wrote." } } } 57: "c3" ${times} }`,
    `1 { 1: "Green." 2: ${TIME} }`,
  ]);
}

test("Cursor CLI's store.db", async () => {
  const path = await saved('cursor');
  const header = JSON.parse(Buffer.from(query(path, "SELECT value FROM meta WHERE key = '0'")[0], 'hex'));
  const [root] = query(path, `SELECT lower(hex(data)) FROM blobs WHERE id = '${header.latestRootBlobId}'`);
  expect(query(path, 'PRAGMA user_version')).toEqual(['1']);
  expectState(root, query(path, 'SELECT id, hex(data) FROM blobs'));
});

test("Cursor desktop's state.vscdb", async () => {
  const path = await saved('cursor_desktop');
  const [state] = query(
    path,
    `SELECT value ->> 'conversationState' FROM cursorDiskKV WHERE key = 'composerData:${ID}'`,
  );
  const rows = query(path, "SELECT substr(key, 14), hex(value) FROM cursorDiskKV WHERE key LIKE 'agentKv:blob:%'");
  expectState(Buffer.from(state.slice(1), 'base64').toString('hex'), rows);
});

test("Antigravity's conversation and its index", async () => {
  const path = await saved('antigravity');
  expect(query(join(path, '../../conversation_summaries.db'), 'PRAGMA integrity_check')).toEqual(['ok']);
  expect(query(path, 'PRAGMA user_version; SELECT cascade_id, trajectory_type, source FROM trajectory_meta')).toEqual([
    '1',
    `${ID}|4|17`,
  ]);
  const [uri, time] = ['"file:///home/dev/shop"', `{ 1: ${TIME / 1000} 2: 0 }`];
  expect(decodeRaw(query(path, 'SELECT hex(data) FROM trajectory_metadata_blob')[0])).toBe(
    `1 { 1: ${uri} 2: ${uri} 4: "fix" } 2 ${time} 6: "${ID}" 7: ${uri} 18: "default-cli-project"`,
  );
  expect(query(path, 'SELECT count(*) FROM steps WHERE instr(step_payload, metadata) = 0')).toEqual(['0']);
  const steps = query(path, 'SELECT hex(step_payload) FROM steps ORDER BY idx LIMIT 4').map((hex) =>
    decodeRaw(hex).replace(/[\da-f-]{8}-[\da-f-]{27}/g, 'id'),
  );
  const info = (index) => `12: "id" 20 { 1: "id" 2: ${index} 3: 0 4: "id" } 21: 1`;
  const made = String.raw`{ 1: "c1" 2: "run_command" 3: "{\"CommandLine\":\"npm test\",\"WaitMsBeforeAsync\":2000}" 9: "run_command" }`;
  const args = '1 { 1: "CommandLine" 2: "npm test" } 1 { 1: "WaitMsBeforeAsync" 2: "2000" }';
  expect(steps).toEqual([
    `1: 14 4: 3 5 { 1 ${time} 3: 4 ${info(0)} } 19 { 2: "Go on." 3 { 1: "Go on." } }`,
    `1: 15 4: 3 5 { 1 ${time} 3: 2 ${info(1)} } 20 { 1: "" 6: "bot-id" 7 ${made} 8: "" 12: 10 }`,
    `1: 132 4: 3 5 { 1 ${time} 3: 2 4 ${made} ${info(2)} } 140 { ${args} 2 { 1: "The command exited with code 3.\\nOutput:\\nred" } }`,
    `1: 23 4: 3 5 { 1 ${time} 3: 5 ${info(3)} } 30 { 4: "Go on." 9: 1 12: 3 }`,
  ]);
});
