import type { JsonObject } from '../../../schemas';
import type { Fold, ReadContext } from './codec';
import type { Host } from './host';

/** What it takes to search a session's archive, and to read stretches of it, where the whole is too long. */
export interface Excerpts {
  /** The logs that hold the history, oldest first. By default, all of each file that it was read from. */
  logs?(host: Host, parts: readonly string[]): Promise<LogPart[]>;
  /** The reader of those, where it is not the codec's. */
  fold?(context: ReadContext): Fold;
  /** The part of a record that a model may have had in view. Only that is searched for secrets. */
  inView?(record: JsonObject): unknown;
  /** Given a log's first records, which of them is the first request, and how many requests they leave. */
  rewinds?(opening: readonly JsonObject[], request: number, requests: number): Rewinds;
  /** Words of every line that decides which turns stand, so that the rest need not be read to tell. Four bytes or more. */
  outline?: readonly string[];
  /** For a tree, which has no outline. Given the start of a turn's line, the line of a record that only holds its place. */
  placeholder?(start: string): string | undefined;
  /** Whether a record rewinds to a place that it counts from the log's start, which a later stretch cannot follow. */
  countsFromStart?(record: JsonObject): boolean;
}

/** A log, as far as a history runs through it. */
export interface LogPart {
  path: string;
  /** In bytes. By default, its end. */
  end?: number;
}

/** The later records that may take back a session's first request. */
export interface Rewinds {
  /** Their lines hold one of these, each of four bytes or more. */
  words: readonly string[];
  /** It is asked of each in turn. If in doubt it says yes, and more of the log is read. */
  mayUndo(record: JsonObject): boolean;
}
