import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fixtures';
import { writeFile } from './scratch';

export const CLI = join(ROOT, 'dist/cli/txcript.js');

// As an ordinary user, so that file permissions hold even when the tests run as root.
const UNSHARE = ['/usr/bin/unshare', '--map-user=1000', '--net'];
const hasNamespaces =
  existsSync(UNSHARE[0] as string) && spawnSync(UNSHARE[0] as string, [...UNSHARE.slice(1), '/bin/true']).status === 0;

export const obeysPermissions = hasNamespaces || process.getuid?.() !== 0;

/** The command line that runs the built program, with no network where the system can arrange that. */
export const cliCommand = (node = process.execPath) => [...(hasNamespaces ? UNSHARE : []), node, CLI];

/** The whole environment of a run. Its PATH holds only what `fakeProgram` put there. */
export const cliEnvironment = (home: string) => ({ HOME: home, PATH: join(home, 'bin'), TZ: 'UTC' });

interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  cwd?: string;
  node?: string;
}

/** Runs the built program in a scratch home, from its folder `shop`. */
export function txcript(
  home: string,
  args: string[],
  { input = '', env, cwd = join(home, 'shop'), node }: RunOptions = {},
) {
  const [program = '', ...start] = cliCommand(node);
  const options = {
    cwd,
    input,
    env: { ...cliEnvironment(home), ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    timeout: 120_000,
  } as const;
  const { status, stdout, stderr } = spawnSync(program, [...start, ...args], options);
  return { status, stdout, stderr };
}

/** Installs a stand-in for an agent's program. By default it prints where it ran and its arguments, one a line. */
export function fakeProgram(home: string, name: string, script = 'printf "%s\\n" "ran in $PWD" "$@"'): void {
  chmodSync(writeFile(home, `bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
}
