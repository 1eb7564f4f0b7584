import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderText } from '../../src';
import { ran } from '../support/build';
import { cliCommand, cliEnvironment, fakeProgram, txcript } from '../support/cli';
import { ANY_CONTROL, CONTROLS, everywhere, sample } from '../support/sample';
import { homeWith, RESTORED, txcriptInTerminal } from '../support/sample-cli';
import { scratchHome } from '../support/scratch';
import { GITHUB_TOKEN } from '../support/secrets';

const LONG = { messages: ran('a', 'seq', Array.from({ length: 100_000 }, (_, n) => `line ${n}`).join('\n')) };

test('pipes the projection, and mentions subagents and branches apart', () => {
  const { status, stdout, stderr } = txcript(homeWith(), ['view', 's.json']);
  expect([status, stdout]).toEqual([0, renderText(sample(), { numbered: true })]);
  expect(stderr).toContain('--subagent 1  1 message: Inner request.');
  expect(stderr).toContain('--branch 1  1 message in place of #4: Rewrite it in Rust.');
});

test.each([
  [['s.json#8'], 0, '── #8 ──\n[result 1 error]'],
  [['s.json', '--subagent', '1'], 0, '[user]\nInner request.'],
  [['s.json', '--subagent', 'helper'], 0, 'id=helper'],
  [['s.json', '--branch', '1'], 0, '[user]\nRewrite it in Rust.'],
  [['s.json', '--branch', '2'], 1, 'there is no branch `2`: give a number from 1 to 1'],
  [['s.json#5-99'], 1, 'the session has 11 messages'],
])('view %j', (args, status, text) => {
  const run = txcript(homeWith(), ['view', ...args]);
  expect(run.status).toBe(status);
  expect(status ? run.stderr : run.stdout).toContain(text);
});

test("with no REF, shows this directory's newest session", () => {
  const home = homeWith();
  txcript(home, ['continue', 's.json', '--with', 'pi', '--no-resume']);
  expect(txcript(home, ['view']).stdout).toContain('title=Cart total');
  expect(txcript(home, ['view', '--from', 'codex']).status).toBe(1);
});

test('shows secrets, but no controls', () => {
  const input = JSON.stringify(everywhere(`${CONTROLS} ${GITHUB_TOKEN}`));
  const { stdout, stderr } = txcript(scratchHome(), ['view', '-'], { input });
  expect(stdout).toContain(GITHUB_TOKEN);
  expect(stdout + stderr).not.toMatch(ANY_CONTROL);
});

test('ends quietly when the pipe closes', () => {
  const home = homeWith(LONG);
  const script = ['-c', '"$@" view shop/s.json | /usr/bin/head -1', 'sh', ...cliCommand()];
  const run = spawnSync('/bin/sh', script, { cwd: home, env: cliEnvironment(home), encoding: 'utf8' });
  expect([run.stdout, run.stderr]).toEqual(['[session]\n', '']);
});

test('pages in less, which keeps the terminal through Ctrl-C and can be quit early', () =>
  txcriptInTerminal(homeWith(LONG), ['view', 's.json'], {}, async (terminal) => {
    expect(await terminal.waitFor('$ seq', 'line 3')).not.toMatch(/ESC|line 99/);
    await terminal.press('C-c');
    await terminal.type('/line 500$');
    await terminal.press('Enter');
    expect(await terminal.waitFor('line 510')).not.toContain('status');
    await terminal.press('q');
    expect(await terminal.waitFor('status 0', RESTORED)).not.toMatch(/error|warning/);
  }));

test.each([
  [{}, true],
  [{ NO_COLOR: '1' }, false],
])('gives TXCRIPT_PAGER its words with no shell, and with %j colour is %s', (env, isColoured) => {
  const home = homeWith();
  fakeProgram(home, 'pager', 'cat > paged; echo "got $1"');
  const pagers = { TXCRIPT_PAGER: 'pager "$HOME; x"', PAGER: 'false', ...env };
  return txcriptInTerminal(home, ['view', 's.json'], pagers, async (terminal) => {
    await terminal.waitFor('got $HOME; x', 'status 0');
    const paged = readFileSync(join(home, 'shop/paged'), 'utf8');
    expect(paged.includes('\x1b[32m+sum += p * q;')).toBe(isColoured);
    expect(ANY_CONTROL.test(paged)).toBe(isColoured);
  });
});

test.each([
  [['--no-pager'], false],
  [[], true],
])('prints directly with %j and a missing pager', (flags, warns) =>
  txcriptInTerminal(homeWith(), ['view', 's.json', ...flags], { PAGER: 'absent' }, async (terminal) => {
    const screen = await terminal.waitFor('archived', 'Fixed in', 'status 0');
    expect(screen.includes('the pager `absent` is not installed')).toBe(warns);
  }),
);
