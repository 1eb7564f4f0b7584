import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read, renderHtml, renderMarkdown, write } from '../../src';
import { ran } from '../support/build';
import { txcript } from '../support/cli';
import { sample } from '../support/sample';
import { homeWith } from '../support/sample-cli';
import { scratchHome } from '../support/scratch';
import { GITHUB_TOKEN } from '../support/secrets';

test('Simple is the default, and loses nothing', () => {
  expect(read(txcript(homeWith(), ['export', 's.json']).stdout).transcript).toEqual(sample());
});

test("finds a stored session's subagents", () => {
  const { stdout } = txcript(scratchHome('claude_code/subagent'), ['export', 'subagent review', '--from', 'claude']);
  expect(JSON.parse(stdout).subagents).toHaveLength(2);
});

test.each([
  [['--out', 'a.HTML'], renderHtml(sample())],
  [['--out', 'a.md'], renderMarkdown(sample())],
  [['--out', 'a.md', '--format', 'simple'], write(sample(), 'simple').text],
])('export %j writes a private file', (flags, text) => {
  const home = homeWith();
  expect(txcript(home, ['export', 's.json', ...flags]).stdout).toBe('');
  const path = join(home, 'shop', flags[1]);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual([text, 0o600]);
});

test.each(['simple', 'md', 'html'])('%s is masked unless told not to, and never shortened', (format) => {
  const long = 'word '.repeat(400_000);
  const home = homeWith({ title: GITHUB_TOKEN, messages: ran('a', 'env', `${long}\x1b[31m${GITHUB_TOKEN}`) });
  const { stdout, stderr } = txcript(home, ['export', 's.json', '--format', format]);
  expect([stdout.includes(GITHUB_TOKEN), stdout.includes(long)]).toEqual([false, true]);
  expect(stderr).toContain('2 secrets were masked');
  expect(txcript(home, ['export', 's.json', '--format', format, '--keep-secrets']).stdout).toContain(GITHUB_TOKEN);
});

test.each(['simple', 'html'])('%s takes a range, but not one that cuts a call', (format) => {
  const home = homeWith();
  const { stdout } = txcript(home, ['export', 's.json#7-8', '--format', format]);
  expect([stdout.includes('npm test'), stdout.includes('Fix it')]).toEqual([true, false]);
  const refused = txcript(home, ['export', 's.json#7', '--format', format]);
  expect([refused.status, refused.stdout]).toEqual([1, '']);
  expect(refused.stderr).toContain('nearest valid range is #7-8');
});

test('never writes over its source', () => {
  expect(txcript(homeWith(), ['export', 's.json', '--out', 's.json']).stderr).toContain('names the source itself');
});
