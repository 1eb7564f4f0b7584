import type { Fold } from '../contracts/codec';
import { decodeText } from '../values/text';
import { wordSearch } from './word-search';

const START_BYTES = 400;
const HEAD_BYTES = 1600;
const TAIL_BYTES = 8;
/** So that a mark which the head cuts in two is found. */
const OVERLAP = 100;

const searches = new WeakMap<object, ReturnType<typeof wordSearch>>();

/** Whether a reader skips a long line, told without decoding it. Any other line is still to be put to `skips` whole. */
export function skipsUndecoded({ skips, bulk }: Pick<Fold, 'skips' | 'bulk'>, line: Uint8Array): boolean {
  if (!skips || !bulk || line.length < 2 * HEAD_BYTES) return false;
  if (!bulk.start.test(decodeText(line.subarray(0, START_BYTES)))) return false;
  const holdsMark = searches.get(bulk) ?? wordSearch(bulk.marks);
  searches.set(bulk, holdsMark);
  if (holdsMark(line.subarray(HEAD_BYTES - OVERLAP))) return false;
  return skips(decodeText(line.subarray(0, HEAD_BYTES)) + decodeText(line.subarray(-TAIL_BYTES)));
}
