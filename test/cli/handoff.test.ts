import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderHandoff } from '../../src';
import { promptCommand } from '../../src/cli/first-prompt';
import { fakeProgram, txcript } from '../support/cli';
import { sample } from '../support/sample';
import { homeWith } from '../support/sample-cli';
import { hostAt } from '../support/scratch';
import { GITHUB_TOKEN } from '../support/secrets';

const asking = (content) => homeWith({ messages: [{ role: 'user', content }] });
const handoff = (home, ...flags) => txcript(home, ['handoff', 's.json', ...flags]);

test("prints the library's prompt, or writes it", () => {
  const home = homeWith();
  expect(handoff(home).stdout).toBe(renderHandoff(sample()));
  expect(handoff(home, '--mode', 'brief', '--out', 'a.md').stdout).toBe('');
  expect(readFileSync(join(home, 'shop/a.md'), 'utf8')).toBe(renderHandoff(sample(), { mode: 'brief' }));
  expect(handoff(home, '--mode', 'full', '--turns', '2').stderr).toContain('--turns goes with --mode recent');
});

test('masks secrets unless told not to', () => {
  const home = asking(`Use ${GITHUB_TOKEN}`);
  const { stdout, stderr } = handoff(home);
  expect(stdout).not.toContain(GITHUB_TOKEN);
  expect(stderr).toContain('1 secret was masked');
  expect(handoff(home, '--keep-secrets').stdout).toContain(GITHUB_TOKEN);
});

test('copies with the first clipboard program that works', () => {
  const home = homeWith();
  expect(handoff(home, '--copy').stderr).toContain('no clipboard program worked');
  fakeProgram(home, 'wl-copy', 'exit 1');
  fakeProgram(home, 'xclip', '/bin/cat > copied');
  expect(handoff(home, '--copy')).toMatchObject({ status: 0, stdout: '' });
  expect(readFileSync(join(home, 'shop/copied'), 'utf8')).toBe(renderHandoff(sample()));
});

test.each(['claude', 'codex', 'pi'])('starts %s with the prompt as one argument, and passes its status on', (name) => {
  const home = asking('Keep $(touch x), `ls`, $& and {prompt} "as they are".');
  expect(handoff(home, '--to', name).stderr).toContain(`\`${name}\` is not installed`);
  fakeProgram(home, name, 'printf "%s %s" $# "$1"; exit 7');
  expect(handoff(home, '--to', name)).toMatchObject({ status: 7, stdout: `1 ${handoff(home).stdout}` });
});

test('refuses a prompt too long in bytes, and a harness that takes none', () => {
  const home = asking('語'.repeat(16_000));
  fakeProgram(home, 'codex');
  const refused = handoff(home, '--to', 'codex');
  expect(refused).toMatchObject({ status: 1, stdout: '' });
  expect(refused.stderr).toContain('too long for a command line');
  expect(handoff(home, '--to', 'simple').stderr).toMatch(/cannot be started with a prompt \(these can: .*codex/);
});

test('on Windows, a prompt never passes through cmd.exe', async () => {
  const home = homeWith();
  for (const name of ['codex.cmd', 'claude.exe']) fakeProgram(home, name);
  const host = { ...hostAt(home, { PATH: join(home, 'bin') }), platform: 'win32' };
  await expect(promptCommand(host, ['codex', '{prompt}'], 'a')).rejects.toThrow('cmd.exe');
  await expect(promptCommand(host, ['claude', '{prompt}'], 'a'.repeat(33_000))).rejects.toThrow('too long');
  expect(await promptCommand(host, ['claude', '{prompt}'], 'a')).toEqual(['claude', 'a']);
});
