// Runs the real-agent tests with loopback as their only network, where the system allows that.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import '../../scripts/install-agents.mjs';

// The process namespace ends whatever an agent leaves running. The shell stays as its first process, to reap orphans.
const NETWORK = ['--net'];
const PROCESSES = ['--pid', '--fork', '--kill-child', '--mount-proc'];
const START = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit', 'sh'];

const isolation = [[...NETWORK, ...PROCESSES], NETWORK]
  .flatMap((flags) => [flags, ['--map-root-user', ...flags]])
  .map((flags) => ['unshare', ...flags, ...START])
  .find(([command, ...args]) => spawnSync(command, [...args, 'true']).status === 0);
if (!isolation) console.warn('No network namespace is available: the agents run in scratch homes without one.');

const vitest = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url));
const options = ['--project=agents', '--no-file-parallelism', `--maxConcurrency=${availableParallelism()}`];
const [command, ...args] = [
  ...(isolation ?? []),
  process.execPath,
  vitest,
  'run',
  ...options,
  ...process.argv.slice(2),
];
process.exitCode = spawnSync(command, args, { stdio: 'inherit' }).status ?? 1;
