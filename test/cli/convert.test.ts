import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../src';
import { ran, user } from '../support/build';
import { cliCommand, cliEnvironment, txcript } from '../support/cli';
import { fixtureFile, fixtureText } from '../support/fixtures';
import { scratchHome, writeFile } from '../support/scratch';
import { GITHUB_TOKEN } from '../support/secrets';

const CLAUDE = fixtureText('claude_code', 'basic');

test("prints the library's text, and the report apart", () => {
  const { status, stdout, stderr } = txcript(scratchHome(), ['convert', '-', '--to', 'codex'], { input: CLAUDE });
  expect([status, stdout]).toEqual([0, convert(CLAUDE, 'claude_code', 'codex')]);
  expect(stderr).toMatch(/^claude_code → codex\n {2}kept: 16 messages, 7 tool calls\n/);
  expect(stderr).not.toContain('skipped');
});

test('names the line of what it could not read', () => {
  const { stderr } = txcript(scratchHome(), ['convert', '-', '--to', 'pi', '--verbose'], {
    input: `${CLAUDE}{"type":"us`,
  });
  expect(stderr).toContain(`unreadable: 1 damaged line could not be read (line ${CLAUDE.split('\n').length})`);
  expect(stderr).toContain('skipped: ');
});

test.each(['pi', 'codex'])('finds the rest of a fork beside it, for %s', (to) => {
  const { stdout } = txcript(scratchHome(), ['convert', fixtureFile('codex', 'forked', 'bde5.jsonl'), '--to', to]);
  expect(stdout).toContain('Which currency do we use?');
});

test('within one harness gives the same bytes, unless there is a secret to mask', () => {
  const home = scratchHome();
  const run = (input, ...flags) => txcript(home, ['convert', '-', '--to', 'claude', ...flags], { input }).stdout;
  const leaky = `${CLAUDE}{"type":"queue-operation","content":"${GITHUB_TOKEN}"}\n`;
  expect(run(`\ufeff${CLAUDE}`)).toBe(`\ufeff${CLAUDE}`);
  expect(run(leaky)).not.toContain(GITHUB_TOKEN);
  expect(run(leaky, '--keep-secrets')).toBe(leaky);
});

test('--out writes a private file, but never over the source', () => {
  const home = scratchHome();
  const source = writeFile(home, 'shop/in.jsonl', CLAUDE);
  expect(txcript(home, ['convert', 'in.jsonl', '--to', 'pi', '--out', 'out.jsonl'])).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(statSync(join(home, 'shop/out.jsonl')).mode & 0o777).toBe(0o600);
  expect(txcript(home, ['convert', 'in.jsonl', '--to', 'pi', '--out', './in.jsonl']).status).toBe(1);
  expect(readFileSync(source, 'utf8')).toBe(CLAUDE);
});

test('reads from a pipe with a path, and ends quietly when its own pipe is closed', () => {
  const home = scratchHome();
  writeFile(home, 'big.json', JSON.stringify({ messages: [user('Go.'), ...ran('a', 'ls', 'x'.repeat(5e6))] }));
  const script = '"$@" convert <(/bin/cat "$HOME/big.json") --to pi | /usr/bin/head -c 17';
  const { stdout, stderr } = spawnSync('/bin/bash', ['-c', script, 'bash', ...cliCommand()], {
    env: cliEnvironment(home),
    encoding: 'utf8',
  });
  expect([stdout, stderr]).toEqual(['{"type":"session"', '']);
});

test.each([
  ['', [], /the input is empty/],
  [CLAUDE, ['--from', 'pi'], /looks like a claude_code session/],
  ['just words', [], /no session format/],
  ['just words', ['--from', 'codex'], /malformed codex transcript/],
  ['{"messages":[]}', [], /holds no messages/],
  [Buffer.from(`\ufeff${CLAUDE}`, 'utf16le'), [], /UTF-16/],
  [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0xf9]), [], /zstd/],
])('bad input %# fails in one line, with no output', (input, flags, message) => {
  const { status, stdout, stderr } = txcript(scratchHome(), ['convert', '-', '--to', 'codex', ...flags], { input });
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(/^error: [^\n]+\n$/)]);
  expect(stderr).toMatch(message);
});

test('a usage error exits 2, and help and the version exit 0', () => {
  const statuses = [['convert', 'x'], ['nope'], ['convert', '--help'], ['--version']].map(
    (args) => txcript(scratchHome(), args).status,
  );
  expect(statuses).toEqual([2, 2, 0, 0]);
});
