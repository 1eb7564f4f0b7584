import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { TxcriptError } from '../../codecs/kit/contracts/errors';

// V8 aborts the process when its heap is full, so reading stops while there is still room to say why.

/** Passes and writers need nearly as much again as a session takes once it is read. */
const MOST_HELD = 0.55;
/** Past this share, garbage is collected to see how much is really held. */
const SUSPECT = 0.62;
/** A text and its parsed value are both held for a moment, and a character can take two bytes. */
const BYTES_PER_PARSED_BYTE = 3;

/** V8 tells only the limit of the whole heap, which counts the young generation too. */
function oldSpaceLimit(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const megabytes = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ](\d+)/g)].at(-1)?.[1];
  return Math.min(Number(megabytes ?? Infinity) * 2 ** 20, getHeapStatistics().heap_size_limit);
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

/** Throws `too_large` unless there is room to parse `bytes` more, and then to work on all that is held. */
export function ensureRoom(bytes: number): void {
  const limit = oldSpaceLimit();
  // The young generation counts, since one collection may move all of it into the old.
  const share = () => (getHeapStatistics().used_heap_size + bytes * BYTES_PER_PARSED_BYTE) / limit;
  if (share() < SUSPECT) return;
  collectGarbage();
  if (share() < MOST_HELD) return;
  const megabytes = Math.round(limit / 2 ** 20);
  throw new TxcriptError(
    'too_large',
    `the session does not fit in the ${megabytes} MB of memory that Node may use; NODE_OPTIONS=--max-old-space-size=${megabytes * 2} doubles that`,
  );
}
