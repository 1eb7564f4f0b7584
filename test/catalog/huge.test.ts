import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonl } from '../support/build';
import { ask, claudeLog, compacted, say, used } from '../support/claude-lines';
import { txcript } from '../support/cli';
import { scratchHome, writeFile } from '../support/scratch';

const MIB = 2 ** 20;
const wrote = (name, output = 'Written') => used(name, 'Write', { file_path: `/shop/${name}`, content: 'x' }, output);

/** A home with a log of over 1 GiB, which has a hole between its archive and its summary. */
function homeWith(archive) {
  const home = scratchHome();
  const records = [ask('Start'), ...archive, ...compacted(), ask('Go on'), ...wrote('new.ts'), say('Done')];
  const lines = claudeLog(...records.map((record) => ({ cwd: '/shop', ...record }))).split(/(?<=\n)/);
  const path = writeFile(home, '.claude/projects/-shop/s.jsonl', lines.splice(0, archive.length + 1).join(''));
  for (let size = statSync(path).size + MIB; size < 1030 * MIB; size += MIB) {
    truncateSync(path, size);
    appendFileSync(path, `\n${jsonl({ type: 'mode' })}`);
  }
  appendFileSync(path, lines.join(''));
  return home;
}

const LEFT_OUT = 'the turns before its last summary are left out';

test('the files of a session over 1 GiB are found before its summary too', () => {
  const { stdout, stderr } = txcript(homeWith(wrote('old.ts')), ['find', '/shop/old.ts', '--json']);
  expect(stdout).toContain('s.jsonl');
  expect(stderr).not.toContain(LEFT_OUT);
});

test('where memory cannot hold such a session, its live turns are still found, and each run says so', () => {
  const home = homeWith(Array.from({ length: 800 }, (_, n) => wrote(`old${n}.ts`, 'word '.repeat(20_000))).flat());
  const env = { NODE_OPTIONS: '--max-old-space-size=64' };
  for (const run of ['cold', 'warm']) {
    const { stdout, stderr } = txcript(home, ['find', '/shop/new.ts', '--json'], { env });
    expect(stdout, run).toContain('s.jsonl');
    expect(stderr, run).toContain(LEFT_OUT);
  }
});
