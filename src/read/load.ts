import { malformed } from '../../codecs/kit/contracts/errors';
import type { LoadContext } from '../../codecs/kit/contracts/store';
import { readSessionFile } from '../../codecs/kit/stores/driver';
import { type Reach, USUAL_REACH, widerReach } from '../../codecs/kit/stores/live-end';
import { PartIndex } from '../../codecs/kit/stores/part-index';
import type { Note } from '../../schemas';
import type { System } from './harness-table';
import type { ReadOptions } from './options';
import { afterFailure, finishReading, type ReadResult, readContext } from './read-text';
import type { SessionRef } from './session-ref';

/** A session that has been read, and where it came from. */
export interface LoadedSession extends ReadResult {
  session: SessionRef;
  /** The files that its own history runs through, oldest first. A database is not among them. */
  parts: string[];
}

/** Options of loading a session. */
export interface LoadOptions
  extends Omit<ReadOptions, 'onNote'>,
    Pick<LoadContext, 'signal' | 'onProgress' | 'liveSubagents'> {
  /** Only the live context is wanted, so archived turns, branches and subagents need not be held in memory. */
  liveOnly?: boolean;
  /**
   * The latest turns are what matters. A long log is then read as under `liveOnly`, from its last compaction, and gets
   * the note `earlier_turns_left`. Any other is read whole. `liveOnly` implies this.
   */
  fromEnd?: boolean;
}

/** Whether a reading left out turns that a compaction replaced, counted or not. */
export const leftArchive = (notes: readonly Note[]) =>
  notes.some(({ code }) => code === 'archived_left' || code === 'earlier_turns_left');

/** Whether only the turns since the last compaction were read. */
export const isFromEnd = ({ notes }: Pick<LoadedSession, 'notes'>) =>
  notes.some(({ code }) => code === 'earlier_turns_left');

/** Reads a session with its side files. The source is never changed. `reach` bounds a reading from the end. */
export async function loadSession(
  system: System,
  session: SessionRef,
  options: LoadOptions = {},
  reach: Reach = USUAL_REACH,
): Promise<LoadedSession> {
  const { codec, store } = await system.harnesses.named(session.harness);
  const { liveOnly = false, fromEnd = liveOnly, signal, onProgress, liveSubagents } = options;
  const parts = new PartIndex();
  const context: LoadContext = { ...readContext(options, liveOnly), signal, onProgress, parts, liveSubagents };
  if (fromEnd && codec.checkpoint) context.fromEnd = { ...reach, checkpoint: codec.checkpoint };
  const { path, key } = session;
  try {
    signal?.throwIfAborted();
    const transcript = await (store?.load?.(system, { path, key }, context) ??
      readSessionFile(system, path, codec, context));
    // A store passes over a side file that it cannot read, and so also over one whose reading was cancelled.
    signal?.throwIfAborted();
    const { meta, messages } = transcript;
    if (messages.length === 0 && meta.id === '' && codec.fold)
      throw malformed(codec.id, 'it holds no record of that format');
    if (parts.hasGap) context.notes.add('earlier_turns_left');
    parts.setOrigins(transcript, path);
    const read = finishReading(codec, { ...transcript, meta: { ...meta, id: session.id || meta.id } }, context);
    return { ...read, notes: read.notes.map(parts.withOwnLine), session, parts: parts.paths };
  } catch (error) {
    const wider = parts.hasGap && widerReach(reach, error);
    if (wider) return loadSession(system, session, options, wider);
    return afterFailure(error, () => loadSession(system, session, { ...options, liveOnly: false, fromEnd: false }));
  }
}
