import { basename } from 'pathe';
import type { Host } from '../../../codecs/kit/contracts/host';
import { interpretCall } from '../../../codecs/kit/model/calls';
import { outcomeOf } from '../../../codecs/kit/model/outcome';
import { matchCalls } from '../../../codecs/kit/model/pairing';
import { requestsIn } from '../../../codecs/kit/model/requests';
import { chunksBetween } from '../../../codecs/kit/stores/chunks';
import { NEWLINE } from '../../../codecs/kit/stores/files';
import { concatBytes } from '../../../codecs/kit/values/bytes';
import { hashOf } from '../../../codecs/kit/values/hash';
import { decodeText } from '../../../codecs/kit/values/text';
import type { Message, Meta, Transcript } from '../../../schemas';
import type { System } from '../../read/harness-table';
import { type LoadedSession, loadSession } from '../../read/load';
import type { SessionRef } from '../../read/session-ref';
import type { Question } from './world';

// A reader's state cannot be kept, since it holds unmasked text. So a log that grew is read from its last turns on,
// and that is believed only if those turns come out as they did from the whole log, and nothing new reaches further back.

/** A smaller log is read whole, which costs little and assumes nothing. */
export const SMALLEST_RESUMED_BYTES = 4 * 1024 * 1024;
const NEEDS_OTHER_FILES = /^(?:subagents_left|side_file)/;
/** A reader may build these from calls that came long before. */
const CUMULATIVE_TOOL = /^(?:Todo|Task[A-Z])/;
const OWN_ID = /"(?:uu)?id": ?"([^"]*)"/g;

/** Where to take up the reading of a log. */
export interface Resumption {
  /** The file, and its size when it was read. */
  identity: number;
  size: number;
  /** Where its header ends, and where to go on: a turn early, for the settings that come before a request. */
  headerEnd: number;
  start: number;
  /** The request from which later lines may change things: its first byte, and its place in the history. */
  anchor: number;
  index: number;
  /** A hash of the messages from there on. */
  ending: number;
  meta: Meta;
}

/** How a session has grown. */
export interface Growth {
  /** The place in the main history from which it was read again. */
  from: number;
  /** The messages from there on, as they were and as they are. */
  before: Transcript;
  after: Transcript;
}

const gapOf = ({ start, headerEnd }: Resumption) => start - headerEnd;

const hashOfMessages = (messages: readonly Message[]) =>
  hashOf(JSON.stringify(messages, (key, value) => (key === 'line' || key === 'origin' ? undefined : value)));

/** The places of the requests before which every call is over. */
function settledRequests(messages: readonly Message[]): number[] {
  const reach = messages.map((_, index) => index);
  for (const { callAt, resultAt = callAt, result } of matchCalls(messages).values())
    reach[callAt] = Math.max(reach[callAt] ?? 0, outcomeOf(result) === 'running' ? messages.length : resultAt);
  for (let index = 1; index < reach.length; index++) reach[index] = Math.max(reach[index] ?? 0, reach[index - 1] ?? 0);
  return Array.from(requestsIn(messages), ({ index }) => index).filter((index) => (reach[index - 1] ?? -1) < index);
}

/** Where to go on after these messages, counted in them. Undefined if they hold no such place. */
function placeIn(messages: readonly Message[], part: string) {
  const [early, index] = settledRequests(messages).slice(-2);
  const [start, anchor] = [early, index].map((at) => messages[at ?? -1]?.origin);
  if (index === undefined || start?.part !== part || start.start === undefined || !anchor?.start) return undefined;
  return { start: start.start, anchor: anchor.start, index, ending: hashOfMessages(messages.slice(index)) };
}

/** For a log that has been read whole. `meta` has to be masked. */
export function resumptionOf(
  { transcript: { messages, branches = [], subagents = [] }, parts, session }: LoadedSession,
  known: Pick<Resumption, 'identity' | 'size' | 'meta'>,
): Resumption | undefined {
  const place = parts.length === 1 ? placeIn(messages, basename(session.path)) : undefined;
  const anchorTime = Date.parse(messages[place?.index ?? -1]?.timestamp ?? '');
  // A subagent can be on disk before the lines that lead to it, so the place of a recent one may yet change.
  if (subagents.some(({ transcript }) => Date.parse(transcript.meta.timestamp) >= anchorTime)) return undefined;
  const threads = [messages, ...branches.map((branch) => branch.messages)];
  const headerEnd = threads.reduce((least, [first]) => Math.min(least, first?.origin?.start ?? 0), known.size);
  return place && { ...known, ...place, headerEnd };
}

/** A host on which a log has lost its middle and ends at `size`, and the session's other files are not there. */
function shortened(host: System, path: string, point: Resumption, size: number, asked: readonly Question[]): System {
  const others = new Set(asked.filter((one) => one[0] === 'f' && one !== `f${path}`).map((one) => one.slice(1)));
  const gap = gapOf(point);
  async function* between(start: number, end: number): AsyncGenerator<Uint8Array> {
    yield* chunksBetween(host, path, start, Math.min(end, point.headerEnd));
    yield* chunksBetween(host, path, Math.max(start, point.headerEnd) + gap, Math.min(size, end + gap));
  }
  const read: Host['read'] = async (_, start = 0, end = size) => {
    const chunks: Uint8Array[] = [];
    for await (const chunk of between(start, end)) chunks.push(chunk);
    return concatBytes(chunks);
  };
  return {
    ...host,
    list: async (folder) => (await host.list(folder)).filter((entry) => !others.has(entry.path)),
    async stat(file) {
      const stat = others.has(file) ? undefined : await host.stat(file);
      return stat && file === path ? { ...stat, size: size - gap } : stat;
    },
    read: (file, start, end) => (file === path ? read : host.read)(file, start, end),
    stream: (file) => (file === path ? between(0, size) : host.stream(file)),
  };
}

/** Whether some last turns can be understood with nothing before them. */
function standAlone(messages: readonly Message[]): boolean {
  const pairings = matchCalls(messages);
  return messages.every(({ content }) =>
    content.every((block) => {
      if (block.type === 'tool_result') return pairings.has(block);
      const call = block.type === 'tool_use' ? interpretCall(block.tool) : undefined;
      return !call || !CUMULATIVE_TOOL.test(call.name === 'Raw' ? call.tool_name : call.name);
    }),
  );
}

/** Whether the new lines of a shortened log name one that was left out. */
async function reachesBack(view: System, { harness, path }: SessionRef, oldBytes: number): Promise<boolean> {
  const references = (await view.harnesses.named(harness)).store?.logs?.onlyAppended?.references;
  if (!references) return false;
  const bytes = await view.read(path);
  // The last old line may have been only half written.
  const added = decodeText(bytes.subarray(bytes.lastIndexOf(NEWLINE, oldBytes - 1) + 1));
  const named = new Set(Array.from(added.matchAll(references), ([, id]) => id));
  const text = named.size > 0 ? decodeText(bytes) : '';
  const own = new Set(Array.from(text.matchAll(OWN_ID), ([, id]) => id));
  return [...named].some((id) => !own.has(id));
}

/** Reads a shortened log, and parts it at the anchor. Undefined if it holds more than plain turns. */
async function readEnding(view: System, session: SessionRef, point: Resumption, signal: AbortSignal | undefined) {
  const { transcript, notes } = await loadSession(view, session, { partial: true, signal });
  const { meta, messages, branches, subagents } = transcript;
  const at = messages.findIndex(({ origin }) => origin?.start === point.anchor - gapOf(point));
  const isRenamed = (['title', 'model'] as const).some((key) => meta[key] && meta[key] !== point.meta[key]);
  const needsMore = branches?.length || subagents?.length || notes.some(({ code }) => NEEDS_OTHER_FILES.test(code));
  if (at < 0 || isRenamed || needsMore || messages.some(({ summary }) => summary)) return undefined;
  const repairs = notes.flatMap(({ kind, code, count }) => (kind === 'repaired' ? `${code} ${count}` : []));
  return { messages: messages.slice(at), rest: `${hashOfMessages(messages.slice(0, at))} ${repairs}` };
}

/** What was added to a log, and where to go on next time. Undefined if only a whole reading can tell. */
export async function readGrowth(
  host: System,
  session: SessionRef & { size: number },
  point: Resumption,
  asked: readonly Question[],
  signal: AbortSignal | undefined,
): Promise<{ growth: Growth; next: Resumption } | undefined> {
  const upTo = (size: number) => shortened(host, session.path, point, size, asked);
  const before = await readEnding(upTo(point.size), session, point, signal);
  if (!before || hashOfMessages(before.messages) !== point.ending) return undefined;
  const after = await readEnding(upTo(session.size), session, point, signal);
  if (after?.rest !== before.rest || !standAlone(after.messages)) return undefined;
  const gap = gapOf(point);
  if (await reachesBack(upTo(session.size), session, point.size - gap)) return undefined;
  const place = placeIn(after.messages, basename(session.path));
  const moved = place && { start: place.start + gap, anchor: place.anchor + gap, index: point.index + place.index };
  const { meta } = point;
  return {
    growth: {
      from: point.index,
      before: { meta, messages: before.messages },
      after: { meta, messages: after.messages },
    },
    next: { ...point, ...moved, size: session.size, ending: place?.ending ?? hashOfMessages(after.messages) },
  };
}
