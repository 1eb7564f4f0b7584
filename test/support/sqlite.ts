// What every SQLite engine must do, tried through the built command on OpenCode's database.
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cliEnvironment } from './cli';
import { filesIn, scratchHome, writeFile } from './scratch';

/** Its last prompt is only in the log, in the log's one transaction. */
const RECORDING = 'opencode/interrupted';
const [FIRST_PROMPT, LOGGED_PROMPT] = ['Run the slow build.', 'Stop. Start the dev server.'];
const FRAME_BYTES = 24 + 512;

/** Root may write anywhere, except from a user namespace in which it is nobody. */
const UNPRIVILEGED = process.getuid?.() === 0 ? ['/usr/bin/unshare', '--user'] : [];
const permissionsBind = process.platform !== 'win32' && spawnSync('env', [...UNPRIVILEGED, 'true']).status === 0;

export function homeWithDatabase(recording = RECORDING, ...others: string[]) {
  const home = scratchHome(recording, ...others);
  const path = join(home, '.local/share/opencode/opencode.db');
  return { home, path, log: `${path}-wal`, folder: dirname(path) };
}

export function runIn(runtime: string[], home: string, ...args: string[]) {
  const [program = '', ...rest] = [...runtime, CLI, ...args];
  return spawnSync(program, rest, { cwd: home, env: cliEnvironment(home), encoding: 'utf8', timeout: 60_000 });
}

/** The text of the one session in a database. */
export function sessionText(runtime: string[], home: string, path: string): string {
  const { status, stdout, stderr } = runIn(runtime, home, 'convert', path, '--to', 'simple');
  expect(status, stderr).toBe(0);
  expect(stderr).not.toMatch(/warning/i);
  return stdout;
}

const promptsIn = (text: string) => [FIRST_PROMPT, LOGGED_PROMPT].filter((prompt) => text.includes(prompt));

const DAMAGE: Record<string, (log: string) => void> = {
  'a transaction that was never committed': (log) => truncateSync(log, readFileSync(log).length - FRAME_BYTES),
  'a last frame that is cut short': (log) => truncateSync(log, readFileSync(log).length - 100),
  'a last frame that is torn': (log) => writeFileSync(log, readFileSync(log).fill(7, readFileSync(log).length - 100)),
  'a log that is no log': (log) => writeFileSync(log, 'x'.repeat(5000)),
  'an empty log': (log) => truncateSync(log, 0),
};

/** Declares the tests for one runtime, given as the words that run a script. */
export function testSqliteEngine(runtime: string[], { readsInPlace }: { readsInPlace: boolean }): void {
  test('sees what is only in the log, and leaves the folder as it was', () => {
    const { home, path, folder } = homeWithDatabase();
    const before = filesIn(folder);
    expect(promptsIn(sessionText(runtime, home, path))).toEqual([FIRST_PROMPT, LOGGED_PROMPT]);
    expect(filesIn(folder)).toEqual(before);
  });

  test('leaves nothing beside a database at rest, whatever its name', () => {
    const { home, path, log, folder } = homeWithDatabase();
    const odd = join(folder, 'copy 100% #1?é.db');
    renameSync(path, odd);
    rmSync(log);
    const before = filesIn(folder);
    expect(promptsIn(sessionText(runtime, home, odd))).toEqual([FIRST_PROMPT]);
    expect(filesIn(folder)).toEqual(before);
  });

  test('finds the log of a database that is reached through a link', () => {
    const { home, path } = homeWithDatabase();
    symlinkSync(path, join(home, 'link.db'));
    expect(promptsIn(sessionText(runtime, home, join(home, 'link.db')))).toEqual([FIRST_PROMPT, LOGGED_PROMPT]);
  });

  test.each(Object.keys(DAMAGE))('ignores %s', (damage) => {
    const { home, path, log } = homeWithDatabase();
    DAMAGE[damage]?.(log);
    expect(promptsIn(sessionText(runtime, home, path))).toEqual([FIRST_PROMPT]);
  });

  test('keeps the commits before a torn tail', () => {
    const { home, path, log } = homeWithDatabase();
    appendFileSync(log, readFileSync(log).subarray(32, 32 + FRAME_BYTES * 1.5));
    expect(promptsIn(sessionText(runtime, home, path))).toEqual([FIRST_PROMPT, LOGGED_PROMPT]);
  });

  test.runIf(permissionsBind).each(['a log', 'no log'])('reads in a read-only folder with %s', (state) => {
    const { home, path, log, folder } = homeWithDatabase();
    if (state === 'no log') rmSync(log);
    chmodSync(path, 0o444);
    chmodSync(folder, 0o555);
    onTestFinished(() => chmodSync(folder, 0o755));
    const text = sessionText([...UNPRIVILEGED, ...runtime], home, path);
    expect(promptsIn(text)).toEqual(state === 'a log' ? [FIRST_PROMPT, LOGGED_PROMPT] : [FIRST_PROMPT]);
  });

  test.runIf(permissionsBind)('does not pass off a stale session when it may not read the log', () => {
    const { home, path, log } = homeWithDatabase();
    chmodSync(log, 0);
    const { status, stderr } = runIn([...UNPRIVILEGED, ...runtime], home, 'convert', path, '--to', 'simple');
    expect([status, stderr]).toEqual([1, expect.stringContaining('opencode.db-wal')]);
  });

  test('warns of a damaged database, and lists the other harnesses', () => {
    const { home, path, folder } = homeWithDatabase('opencode/basic', 'pi/basic');
    writeFile(folder, 'opencode.db', readFileSync(path).fill(0xff, 100));
    const { status, stdout, stderr } = runIn(runtime, home, 'list');
    expect([status, stdout, stderr]).toEqual([0, expect.stringMatching(/^pi /m), expect.stringContaining(path)]);
  });

  test(`${readsInPlace ? 'reads' : 'names the cure for'} a database of over 1 GiB`, () => {
    const { home, path } = homeWithDatabase(RECORDING, 'pi/basic');
    truncateSync(path, 2 ** 30 + 512);
    const { status, stdout, stderr } = runIn(runtime, home, 'list');
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^pi /m)]);
    expect(stdout.includes('Slow build')).toBe(readsInPlace);
    expect(stderr.includes('Node 22.13 or later')).toBe(!readsInPlace);
  });
}
