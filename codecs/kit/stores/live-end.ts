import type { Checkpoint, Recall } from '../contracts/codec';
import { ArchiveNeeded } from '../contracts/errors';
import type { Host } from '../contracts/host';
import { isZstd } from './files';
import { LogSearch } from './log-search';

// A log is read from a little before its last checkpoint. What lies earlier is only searched for the few records that
// outlast a compaction. The reader then either shows that it had enough, or asks for more.

const MIB = 1024 * 1024;
/** The share of `searched` that each of the two ends has. */
const END_SHARE = 1 / 16;
export const LONGEST_LOOK_BACK = 16 * MIB;
/** More than lies between two summaries. */
export const BETWEEN_SUMMARIES = 128 * MIB;

/** How much of a log is looked at besides its live end, in bytes. */
export interface Reach {
  /** What is read before the checkpoint, since a compaction may keep the turns just before it. */
  lookBack: number;
  /** The rest is searched whole up to this length, and otherwise only at its two ends. */
  searched: number;
  /** A log with less than this to skip is read whole, which gives exact counts and line numbers. */
  leastSkipped: number;
  /** The turns before encrypted summaries are read back to the first such summary that is this far from the end. */
  standIn: number;
}

export const USUAL_REACH: Reach = {
  lookBack: 256 * 1024,
  searched: 64 * MIB,
  leastSkipped: 2 * MIB,
  standIn: 32 * MIB,
};

/** Thrown when the state that a reader wants may lie between the two ends that were searched. */
export class StateNeeded extends Error {}

/** How far to reach after a reading has failed. Undefined if only a full read is left to try. */
export function widerReach(reach: Reach, error: unknown): Reach | undefined {
  if (error instanceof StateNeeded) return { ...reach, searched: Infinity };
  const canWiden = error instanceof ArchiveNeeded && reach.lookBack < LONGEST_LOOK_BACK;
  return canWiden ? { ...reach, lookBack: LONGEST_LOOK_BACK } : undefined;
}

/** The stretch of a log that is to be read. */
export interface LiveEnd {
  start: number;
  end: number;
  /** Whether all that lies before it was searched. */
  isAllSearched: boolean;
}

/** Finds the live end of a log, and recalls the state before it. Undefined if the log is to be read whole. */
export async function skipArchive(
  host: Host,
  path: string,
  recall: Recall,
  { checkpoint, lookBack, searched, leastSkipped, standIn }: Reach & { checkpoint: Checkpoint },
  signal?: AbortSignal,
): Promise<LiveEnd | undefined> {
  const { size = 0 } = (await host.stat(path)) ?? {};
  if (size <= leastSkipped + lookBack || isZstd(await host.read(path, 0, 4))) return undefined;
  const log = new LogSearch(host, path, signal);
  const last = await log.last(
    [checkpoint.word],
    (record, at) => checkpoint.is(record) || (size - at >= standIn && checkpoint.isEncrypted?.(record)) || undefined,
    leastSkipped + lookBack,
    size,
  );
  if (!last) return undefined;
  const start = await log.lineAfter(last.at - lookBack - 1, size);
  const isAllSearched = start <= searched;
  const end = Math.ceil(searched * END_SHARE);
  const openingEnd = isAllSearched ? start : await log.lineAfter(end, start);
  await log.recall(recall, 0, openingEnd);
  if (!isAllSearched) {
    const middleEnd = await log.lineAfter(start - end, start);
    const words = recall.unrepeated ?? [];
    await log.recallOnce({ words, add: (record) => recall.add(record) }, openingEnd, middleEnd);
    await log.recall(recall, middleEnd, start);
  }
  return { start, end: size, isAllSearched };
}
