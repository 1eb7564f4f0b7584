import { CommanderError } from 'commander';
import { messageOf, TxcriptError } from '../../codecs/kit/contracts/errors';
import { AmbiguousError } from '../catalog/resolve';
import { asLimit } from '../read/read-text';
import { ADVICE } from './advice';
import { buildProgram } from './program';
import { inline, tell } from './terminal';

const USAGE_ERROR = 2;
const IS_NODE_20 = process.versions.v8.startsWith('11.3.') && !process.versions.bun && !process.versions.deno;

async function explain(error: unknown): Promise<void> {
  const advice = error instanceof TxcriptError && ADVICE[error.reason ?? error.code];
  tell(`error: ${inline(messageOf(asLimit(error)))}${advice ? `; ${advice}` : ''}`);
  if (error instanceof AmbiguousError) {
    const { sessionTable } = await import('./session-table');
    for (const row of sessionTable(error.candidates, (id) => id).slice(1)) tell(`  ${row}`);
  }
  if (process.env.TXCRIPT_DEBUG) console.error(error);
}

/** Node 22 and 24 warn that their SQLite is experimental, which is no concern of our users. */
function silenceExperimentalWarnings(): void {
  const listeners = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (warning.name !== 'ExperimentalWarning') for (const listener of listeners) listener(warning);
  });
}

export async function run(args: string[]): Promise<void> {
  silenceExperimentalWarnings();
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // `txcript list | head` closes the pipe early, and that is no failure.
      if (error.code !== 'EPIPE' && stream === process.stdout)
        tell(`error: cannot write the output: ${inline(error.message)}`);
      process.exit(error.code === 'EPIPE' ? 0 : 1);
    });
  }
  try {
    // Standard input with a range, `-#5-12`, would pass for an option.
    const words = args.map((word) => word.replace(/^-(?=#)/, '/dev/stdin'));
    const program = await buildProgram(args[0]);
    // Last, since Node's own modules load more slowly once a flag has changed.
    if (IS_NODE_20) (await import('./tune-compiler')).tuneCompiler();
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) await explain(error);
    process.exitCode = error instanceof CommanderError ? error.exitCode && USAGE_ERROR : 1;
  }
}
