// Saves into databases that the agents keep open. The built program runs in the pinned Node, which has `node:sqlite`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { assistant, user } from '../support/build';
import { txcript } from '../support/cli';
import { scratchHome } from '../support/scratch';
import { program } from './programs';

const STATE = '.config/Cursor/User/globalStorage/state.vscdb';
const HOLD = `const database = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
  database.exec('PRAGMA journal_mode = WAL;' + process.argv[2]);
  console.log('open');
  process.stdin.on('end', () => database.close()).resume();`;

const query = (path: string, sql: string) =>
  execFileSync('sqlite3', [path, sql], { encoding: 'utf8' }).split('\n').filter(Boolean);

const rowsOf = (path: string) => query(path, '.dump').filter((line) => line.startsWith('INSERT'));

/** A home with a Cursor database that another process has open, after running `sql` on it. */
async function heldOpen(sql: string) {
  const home = scratchHome('cursor_desktop/synthetic');
  const path = join(home, STATE);
  const holder = spawn(program('node'), ['-e', HOLD, path, sql], { env: {} });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  return { home, path, before: rowsOf(path), inode: statSync(path).ino };
}

function save(home: string, harness: string) {
  const messages = [user('Fix the tax.'), assistant('The rate was a percentage.')];
  const input = JSON.stringify({ title: 'Tax rate', cwd: join(home, 'shop'), messages });
  return txcript(home, ['continue', '-', '--with', harness, '--no-resume'], { input, node: program('node') });
}

test('a save into an open Cursor database adds the session, and leaves the rest as it was', async () => {
  const { home, path, before, inode } = await heldOpen("INSERT INTO ItemTable VALUES ('only.in.the.log', x'00ff')");
  const item = (key: string) => JSON.parse(query(path, `SELECT value FROM ItemTable WHERE key = '${key}'`).join(''));
  const lists = ['composer.composerHeaders', 'glass.localAgentProjects.v1', 'glass.localAgentProjectMembership.v1'];
  const [heads, projects, members] = lists.map(item);

  // The second save shares its blobs and its project with the first.
  for (const { status, stderr } of [save(home, 'cursor_desktop'), save(home, 'cursor_desktop')])
    expect(status, stderr).toBe(0);

  const ids = query(path, 'SELECT composerId FROM composerHeaders WHERE rowid > 1 ORDER BY rowid');
  const after = rowsOf(path);
  const isList = (row: string) => lists.some((key) => row.includes(`('${key}'`));
  const isOurs = (row: string) => row.includes("('agentKv:blob:") || ids.some((id) => row.includes(id));
  expect(after.filter((row) => !isList(row) && !isOurs(row))).toEqual(before.filter((row) => !isList(row)));
  const project = item(lists[1] as string).at(-1);
  expect(lists.map(item)).toEqual([
    {
      ...heads,
      allComposers: [...heads.allComposers, ...ids.map((composerId) => expect.objectContaining({ composerId }))],
    },
    [...projects, expect.objectContaining({ name: 'shop' })],
    { ...members, ...Object.fromEntries(ids.map((id) => [id, project.id])) },
  ]);
  expect([ids.length, statSync(path).ino, query(path, 'PRAGMA integrity_check')]).toEqual([2, inode, ['ok']]);
  const back = txcript(home, ['convert', ids[0] as string, '--to', 'simple'], { node: program('node') });
  expect(back.stdout).toContain('The rate was a percentage');
});

test.each([
  ['is locked', 'BEGIN IMMEDIATE', 'locked'],
  ['has another schema', 'ALTER TABLE composerHeaders DROP COLUMN recency', 'not one that txcript knows'],
  [
    'has a list of another shape',
    "UPDATE ItemTable SET value = '7' WHERE key LIKE 'glass%'",
    'not one that txcript knows',
  ],
  [
    'fails at the last statement',
    "CREATE TRIGGER full BEFORE UPDATE ON ItemTable WHEN new.key LIKE '%Membership%' BEGIN SELECT RAISE(FAIL, 'no room'); END",
    'no room',
  ],
])('a save into a Cursor database that %s leaves nothing', async (_name, sql, reason) => {
  const { home, path, before } = await heldOpen(sql);
  const { status, stderr } = save(home, 'cursor_desktop');
  expect([status, stderr]).toEqual([1, expect.stringContaining(`${reason}; nothing was changed`)]);
  expect(rowsOf(path)).toEqual(before);
});

test("a save adds a row to Antigravity's existing index", () => {
  const home = scratchHome();
  expect([save(home, 'antigravity').status, save(home, 'antigravity').status]).toEqual([0, 0]);
  const index = join(home, '.gemini/antigravity-cli/conversation_summaries.db');
  expect(query(index, 'SELECT title FROM conversation_summaries')).toEqual(['Tax rate', 'Tax rate']);
});
