import { basename } from 'pathe';
import type { Harness } from '../../codecs/kit/contracts/harness';
import type { Host } from '../../codecs/kit/contracts/host';
import { Notes } from '../../codecs/kit/contracts/notes';
import { restoreMarkers } from '../../codecs/kit/model/markers';
import { isRequest } from '../../codecs/kit/model/requests';
import { BETWEEN_SUMMARIES } from '../../codecs/kit/stores/live-end';
import { LogSearch } from '../../codecs/kit/stores/log-search';
import type { JsonObject, Message } from '../../schemas';

/** Enough for the first request, after an agent's set-up notes. */
const OPENING_RECORDS = 60;
/** Enough for a call's result, after the events around it. */
const RECORDS_AFTER_CALL = 4;

export const startOf = (message: Message | undefined) => message?.origin?.start ?? 0;

/** A log of which only some records are to be read. */
export interface Excerpted {
  host: Host;
  path: string;
  harness: Harness;
  now: string;
}

/** One reading of some of a log's records. */
class Excerpt {
  readonly notes = new Notes();
  readonly starts: number[] = [];
  readonly reader;

  constructor(private readonly source: Excerpted) {
    this.reader = source.harness.codec.fold?.({ notes: this.notes, now: source.now, partial: true });
  }

  /** Gives how many it has had. */
  add(record: JsonObject, at: number): number {
    const line = this.starts.push(at);
    this.reader?.add(record, line);
    return line;
  }

  /** Takes the records of a stretch, until it has had `most`. */
  read(start: number, end: number, most = Infinity): Promise<void> {
    const { host, path } = this.source;
    const add = (record: JsonObject, at: number) => this.add(record, at) < most;
    return new LogSearch(host, path).recall({ words: [], skips: this.reader?.skips, add }, start, end, true);
  }

  /** With records missing, any message may seem to be on a branch, or on several. */
  all(): Message[] {
    const { messages = [], branches = [] } = this.reader?.finish() ?? {};
    const found = [messages, ...branches.map((branch) => branch.messages)].flat();
    const distinct = new Map(found.map((message) => [message.content[0], message]));
    return this.placed([...distinct.values()]).sort((a, b) => startOf(a) - startOf(b));
  }

  placed(messages: Message[]): Message[] {
    const part = basename(this.source.path);
    const placed = (one: Message) => ({ ...one, origin: { part, start: this.starts[(one.line ?? 0) - 1] } });
    return restoreMarkers(messages).map(placed);
  }
}

/** A reading that has had a log's first records. */
async function openingOf(source: Excerpted, end: number): Promise<Excerpt> {
  const excerpt = new Excerpt(source);
  await excerpt.read(0, end, OPENING_RECORDS);
  return excerpt;
}

/** The main history as a log's first records leave it. */
export async function firstTurns(source: Excerpted, end: number): Promise<Message[]> {
  const opening = await openingOf(source, end);
  return opening.placed(opening.reader?.finish().messages ?? []);
}

/** The turns around the lines of a stretch that hold some words. Any of them may have been rewound. */
export async function turnsWith(source: Excerpted, words: readonly string[], start: number, end: number) {
  const log = new LogSearch(source.host, source.path);
  const edits = source.harness.store?.logs?.onlyAppended?.references;
  const runs: Excerpt[] = [];
  let wanted = 0;
  function add(record: JsonObject, at: number): boolean {
    const text = JSON.stringify(record);
    // One reader for all would join replies that lie far apart.
    if (wanted <= 0) runs.push(new Excerpt(source));
    // An edit may have been rewound, and would hide what it changes.
    if (!(edits && text.match(edits))) runs.at(-1)?.add(record, at);
    wanted = words.some((word) => text.includes(word)) ? RECORDS_AFTER_CALL : wanted - 1;
    return wanted > 0;
  }
  const { skips } = new Excerpt(source).reader ?? {};
  await log.recallOnce({ words, skips, add }, start > 0 ? await log.lineAfter(start - 1, end) : 0, end);
  return runs.flatMap((run) => run.all());
}

/** The end of the main history, as far back as the lines from the last compaction before a place prove it. */
export async function historyFrom(source: Excerpted, place: number, end: number): Promise<Message[]> {
  const log = new LogSearch(source.host, source.path);
  const { checkpoint } = source.harness.codec;
  const isCompaction = (record: JsonObject) => checkpoint?.is(record) || checkpoint?.isEncrypted?.(record) || undefined;
  const least = Math.max(0, place - BETWEEN_SUMMARIES);
  const last = checkpoint && (await log.last([checkpoint.word], isCompaction, least, place));
  const start = last?.at ?? (least > 0 ? place : 0);
  // The opening stands for the turns that a rewind by a count of them may reach.
  const excerpt = await openingOf(source, start);
  await excerpt.read(start, end);
  const { messages = [] } = excerpt.reader?.finish() ?? {};
  // What stands before every request may be what such a rewind had too few turns to reach.
  const turns = messages.some(isRequest) ? messages.slice(messages.findIndex(isRequest)) : [];
  // A reader only guesses at a parent that it has not seen.
  const breaks = excerpt.notes.list().flatMap(({ code, line = 0 }) => (code === 'broken_chain' ? line : []));
  const lastBreak = Math.max(0, ...breaks);
  const proved = excerpt.placed(turns.filter(({ line = lastBreak }) => line >= lastBreak));
  return proved.filter((message) => startOf(message) >= start);
}
