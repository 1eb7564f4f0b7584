import { cancellationCheck } from '../../codecs/kit/stores/chunks';
import type { System } from './harness-table';

/** The option of every asynchronous function. */
export interface Cancellable {
  /** Once it is raised, the function rejects with its reason. A save is then whole or not there at all. */
  signal?: AbortSignal;
}

/**
 * Runs work on a system that stops serving once the signal is raised. A listing takes that for a file it cannot
 * read, so the signal is looked at again when the work ends, and `warn` is silent from then on.
 */
export async function untilAborted<Result, Warning>(
  system: System,
  { signal, onWarning }: Cancellable & { onWarning?: (warning: Warning) => void },
  work: (system: System, warn: (warning: Warning) => void) => Promise<Result>,
): Promise<Result> {
  const warn = (warning: Warning) => void (signal?.aborted || onWarning?.(warning));
  if (!signal) return work(system, warn);
  const check = cancellationCheck(signal);
  const heeding: System & Cancellable = {
    ...system,
    signal,
    list: (folder) => check().then(() => system.list(folder)),
    stat: (path) => check().then(() => system.stat(path)),
    read: (...range) => check().then(() => system.read(...range)),
    async *stream(...file) {
      for await (const chunk of system.stream(...file)) yield check().then(() => chunk);
    },
  };
  signal.throwIfAborted();
  return work(heeding, warn).finally(() => signal.throwIfAborted());
}
