import type { AgentFacts } from './agent';
import type { ChildSessions } from './children';
import type { Codec, Continuation, Fold } from './codec';
import type { Excerpts } from './excerpts';
import type { OwnRecords } from './records';
import type { Store } from './store';

/** A format, and for one that is kept on disk, its store. */
export interface Harness<Parts = unknown> {
  codec: Codec<Parts>;
  store?: Store<Parts>;
  agent?: AgentFacts<Parts>;
  children?: ChildSessions<Parts>;
  excerpts?: Excerpts;
  /** Only where the codec's writer heeds `WriteContext.after`. */
  continuation?(): ContinuationFold;
  /** Loads what a return trip needs. Without it, a session that comes back is rewritten like any other. */
  records?(): Promise<OwnRecords<Parts>>;
}

/** Takes the records of a session's logs in order. A session that is one document is one record. */
export interface ContinuationFold extends Pick<Fold, 'add'> {
  /** Undefined if the agent would lose the history once records were added. */
  finish(): Continuation | undefined;
}

/** Checks that a store saves the parts that its codec writes. */
export const defineHarness = <Parts>(harness: Harness<Parts>): Harness => harness;

/** Harnesses by id, each in a module that is loaded only when it is needed. */
export type HarnessModules = Readonly<Record<string, () => Promise<{ default: Harness }>>>;
