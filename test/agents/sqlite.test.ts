import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { homeWithDatabase, runIn, sessionText, testSqliteEngine } from '../support/sqlite';
import { program } from './programs';

const RUNTIMES = {
  'Node with node:sqlite': { runtime: [program('node')], readsInPlace: true },
  'Node with sql.js': { runtime: [program('node'), '--no-experimental-sqlite'], readsInPlace: false },
  Bun: { runtime: [program('bun')], readsInPlace: true },
  Deno: { runtime: [program('deno'), 'run', '--allow-all'], readsInPlace: true },
};

/** Runs a script in another process, which has the database open as `db`, until it prints a line. */
async function startWriter(home: string, path: string, script: string) {
  const start = `const db = new (require('node:sqlite').DatabaseSync)(process.argv[2], { enableForeignKeyConstraints: false });
    const stamp = (text) => db.prepare("UPDATE part SET data = json_set(data, '$.text', ?) WHERE data ->> 'type' = 'text'").run(text);
    setInterval(() => {}, 1000);`;
  writeFileSync(join(home, 'writer.cjs'), `${start}\n${script}\nconsole.log('ready');`);
  const writer = spawn(program('node'), [join(home, 'writer.cjs'), path], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(writer, 'exit');
  const stop = async () => void (await Promise.all([writer.kill('SIGKILL'), ended]));
  onTestFinished(stop);
  await Promise.race([once(writer.stdout, 'data'), ended.then(() => expect.fail('the writer ended'))]);
  return stop;
}

const stampsIn = (text: string) => [...new Set(text.match(/stamp \w+/g))];

/** A transaction too large for the cache, so that its pages are on the disk before any commit. */
const SPILL = `stamp('stamp committed'); db.exec('PRAGMA cache_size = 1; BEGIN'); stamp('stamp pending ' + 'x'.repeat(50000));`;

describe.each(Object.entries(RUNTIMES))('%s', (_name, { runtime, readsInPlace }) => {
  testSqliteEngine(runtime, { readsInPlace });

  test('sees one whole commit while another process writes and checkpoints', async () => {
    const { home, path } = homeWithDatabase('opencode/basic');
    const keepWriting = `let count = 0;
      const write = () => stamp('stamp ' + ++count + ' ' + 'x'.repeat((count % 7) * 900));
      db.exec('PRAGMA wal_autocheckpoint = 200'); write(); setInterval(write, 3);`;
    await startWriter(home, path, keepWriting);
    const seen = Array.from({ length: 6 }, () => stampsIn(sessionText(runtime, home, path)));
    expect(seen.map((stamps) => stamps.length)).toEqual([1, 1, 1, 1, 1, 1]);
    expect(new Set(seen.flat()).size).toBeGreaterThan(1);
  });

  test('does not see an open transaction, before or after its writer is killed', async () => {
    const { home, path, folder } = homeWithDatabase('opencode/basic');
    const stop = await startWriter(home, path, SPILL);
    const names = readdirSync(folder);
    expect(stampsIn(sessionText(runtime, home, path))).toEqual(['stamp committed']);
    await stop();
    expect(stampsIn(sessionText(runtime, home, path))).toEqual(['stamp committed']);
    expect(readdirSync(folder)).toEqual(names);
  });

  test('warns of a database that is half written in place, and lists the other harnesses', async () => {
    const { home, path } = homeWithDatabase('opencode/basic', 'pi/basic');
    await startWriter(home, path, `db.exec('PRAGMA journal_mode = DELETE'); ${SPILL}`);
    const { status, stdout, stderr } = runIn(runtime, home, 'list');
    expect([status, stdout, stderr]).toEqual([0, expect.stringMatching(/^pi /m), expect.stringContaining('locked')]);
  });
});
