import type { Subagent, Transcript } from '../../../schemas';
import type { Codec, Fold } from '../contracts/codec';
import type { Host } from '../contracts/host';
import { Notes } from '../contracts/notes';
import { Source } from '../contracts/source';
import type { LoadContext } from '../contracts/store';
import { lineReader } from '../formats/jsonl';
import { foldSource, isIndented } from '../formats/log-or-document';
import { liveCallIds, withSubagents } from '../model/transcript';
import { decodeText, isBlank } from '../values/text';
import { skipsUndecoded } from './bulk';
import { cancellable, chunksBetween, throughOneBuffer } from './chunks';
import { contentChunks, forEachLine, forEachRawLine, readFileText } from './files';
import { kept } from './following';
import { StateNeeded, skipArchive } from './live-end';
import { PartIndex } from './part-index';

// Every file reaches a reader through here. A store only says which files, and which children.

const DEEPEST_SUBAGENT = 8;

/** Chunks that begin `read` bytes into a file, with progress reported and cancellation heeded between them. */
async function* watched(chunks: AsyncIterable<Uint8Array>, path: string, read: number, context: LoadContext) {
  for await (const chunk of cancellable(chunks, context.signal)) {
    yield chunk;
    read += chunk.length;
    context.onProgress?.({ path, read });
  }
}

/** Gives a reader the records of one log, of any size. A history that runs through several logs is fed each in turn. */
export async function feedLog(host: Host, path: string, fold: Omit<Fold, 'finish'>, context: LoadContext) {
  if (context.following) return context.following.feed(host, path, fold, context);
  const { fromEnd, parts, notes, signal } = context;
  const live = fromEnd && fold.recall && (await skipArchive(host, path, fold.recall, fromEnd, signal));
  const start = live?.start ?? 0;
  const { linesBefore = 0, ends } = parts?.add(path, start) ?? {};
  const read = lineReader((record, line) => fold.add(record, line), notes, fold.skips, linesBefore);
  const chunks = throughOneBuffer((into) =>
    live ? chunksBetween(host, path, start, live.end, into) : contentChunks(host, path, into),
  );
  const visit = (line: Uint8Array, end: number) => {
    ends?.push(start + end);
    read(skipsUndecoded(fold, line) ? '' : decodeText(line));
  };
  await forEachRawLine(watched(chunks, path, start, context), visit, host);
  if (live && !live.isAllSearched && (await fold.recall?.isIncomplete?.())) throw new StateNeeded();
}

async function readDocument(host: Host, path: string, { parts, signal }: LoadContext): Promise<Source> {
  signal?.throwIfAborted();
  parts?.add(path);
  return new Source(await readFileText(host, path));
}

/** Reads a file of session text. A line format is streamed. */
export async function readSessionFile(host: Host, path: string, codec: Codec, context: LoadContext) {
  const fold = kept(context, path, () => codec.fold?.(context));
  if (!fold) return codec.read(await readDocument(host, path, context), context);
  await feedLog(host, path, fold, context);
  return fold.finish();
}

async function isIndentedFile(host: Host, path: string): Promise<boolean> {
  let first = '';
  await forEachLine(host, path, (line) => {
    first = line;
    return isBlank(line);
  });
  return isIndented(first);
}

/** For a line format whose earlier generation was one indented document, which is read as a single record. */
export async function readLogOrDocument(host: Host, path: string, fold: Fold, context: LoadContext) {
  if (await kept(context, `form of ${path}`, () => isIndentedFile(host, path)))
    return foldSource(await readDocument(host, path, context), fold, context.notes);
  await feedLog(host, path, fold, context);
  return fold.finish();
}

/** A subagent that is kept apart from its parent. */
export interface Child {
  /** Its file, or its id in a database. No child is read twice, so a loop among them ends. */
  place: string;
  /** The call that started it, where that is known without reading it. */
  callId?: string;
  /** Undefined if it is not there. */
  load(context: LoadContext): Promise<Subagent | undefined>;
}

function startedByLiveCalls({ messages }: Transcript, children: readonly Child[]): Child[] {
  const calls = children.length > 0 ? liveCallIds(messages) : new Set();
  return children.filter(({ callId }) => callId === undefined || calls.has(callId));
}

/**
 * Adds subagents, oldest first. Under `liveOnly` they may only be counted. `started` is how many the parent's own
 * records speak of, so that any that the store did not find are reported.
 */
export async function withChildren(
  transcript: Transcript,
  children: readonly Child[],
  context: LoadContext,
  started = 0,
): Promise<Transcript> {
  const { notes, liveOnly, depth = 0, visited = new Set(), signal } = context;
  const isWhole = !liveOnly && !context.parts?.hasGap;
  const wanted = isWhole ? children : context.liveSubagents ? startedByLiveCalls(transcript, children) : [];
  const loaded = context.following || depth >= DEEPEST_SUBAGENT ? [] : wanted;
  notes.add('subagents_left', Math.max(started, children.length) - loaded.length);
  const subagents: Subagent[] = [];
  for (const { place, load } of loaded) {
    if (visited.has(place)) continue;
    visited.add(place);
    const parts = new PartIndex();
    const own = { ...context, notes: new Notes(), partial: true, fromEnd: undefined, parts, visited, depth: depth + 1 };
    const child = await load(own).catch(() => signal?.throwIfAborted());
    // One that was read from no file of its own lies in its parent's database.
    if (child && parts.paths.length > 0) parts.setOrigins(child.transcript, place);
    if (child) subagents.push(child);
    else notes.add('side_file');
  }
  subagents.sort((a, b) => a.transcript.meta.timestamp.localeCompare(b.transcript.meta.timestamp));
  return withSubagents(transcript, subagents);
}
