import { Notes } from '../../codecs/kit/contracts/notes';
import { restoreMarkers } from '../../codecs/kit/model/markers';
import { requestsIn } from '../../codecs/kit/model/requests';
import type { Wanted } from '../../codecs/kit/stores/log-search';
import { decodeText } from '../../codecs/kit/values/text';
import type { JsonObject, Message } from '../../schemas';
import type { System } from './harness-table';
import type { LoadedSession } from './load';
import { LogChain } from './log-chain';

/** Mostly enough for the first request, after an agent's set-up notes. */
const OPENING_RECORDS = 60;
/** A log that runs for longer with no request is one that an agent drives. */
const MOST_BEFORE_REQUEST = 30_000;
/** Enough for a call's result, after the events around it. */
const RECORDS_AFTER_CALL = 4;
/** Longer than any id or path. */
const LONGEST_WHOLE = 1000;
/** Enough for the tags by which a reader tells one kind of text from another. */
const KEPT_AT_EACH_END = 150;
/** Enough for a record's type and ids. */
const LINE_START_BYTES = 128;

/** A session's logs, of which only some records are to be read. */
export interface Excerpted {
  logs: LogChain;
  now: string;
}

/** Undefined if the session's harness has no reader for a part of a log. */
export async function excerptsOf(host: System, loaded: LoadedSession): Promise<Excerpted | undefined> {
  const harness = await host.harnesses.named(loaded.from);
  if (!harness.excerpts?.fold && !harness.codec.fold) return undefined;
  return { logs: await LogChain.of(host, harness, loaded), now: loaded.transcript.meta.timestamp };
}

/** One reading of some of a log's records. */
class Excerpt {
  readonly notes = new Notes();
  readonly reader;
  /** Where each line starts. One that was skipped is counted too, since a record may name a line by its number. */
  readonly #starts: number[] = [];

  constructor(
    private readonly source: Excerpted,
    private readonly hasGap = false,
  ) {
    const { excerpts, codec } = source.logs.harness;
    const context = { notes: this.notes, now: source.now, partial: true };
    this.reader = excerpts?.fold?.(context) ?? codec.fold?.(context);
  }

  /** Gives the number of its line. */
  add(record: JsonObject, at: number): number {
    const line = this.#starts.push(at);
    if (this.hasGap && this.source.logs.harness.excerpts?.countsFromStart?.(record))
      this.notes.at('broken_chain', line);
    else this.reader?.add(record, line);
    return line;
  }

  /** Gives each record of a stretch to `add`, for as long as that asks for more. */
  read(start: number, end: number, add: Wanted['add'], standIn?: Wanted['standIn']) {
    const skips = (text: string) => Boolean(this.reader?.skips?.(text) && this.#starts.push(start));
    return this.source.logs.recall({ words: [], skips, add, standIn }, start, end, true);
  }

  /** With records missing, any message may seem to be on a branch, or on several. */
  all(): Message[] {
    const { messages = [], branches = [] } = this.reader?.finish() ?? {};
    const found = [messages, ...branches.map((branch) => branch.messages)].flat();
    const distinct = new Map(found.map((message) => [message.content[0], message]));
    return this.placed([...distinct.values()]).sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  placed(messages: Message[]): Message[] {
    const originOf = ({ line = 0 }: Message) => this.source.logs.originAt(this.#starts[line - 1] ?? 0);
    return restoreMarkers(messages).map((message) => ({ ...message, origin: originOf(message) }));
  }
}

/** The first request that a log's first records leave, and whether a later rewind may yet take it back. */
async function requestAfter(source: Excerpted, count: number) {
  const { logs } = source;
  const end = logs.size;
  const [excerpt, records, lines] = [new Excerpt(source), [] as JsonObject[], [] as number[]];
  let last = 0;
  await excerpt.read(0, end, (record, at) => {
    last = at;
    lines.push(excerpt.add(record, at));
    return records.push(record) < count;
  });
  const turns = excerpt.placed(excerpt.reader?.finish().messages ?? []);
  const requests = [...requestsIn(turns)].map(({ index }) => turns[index] as Message);
  const [request] = requests;
  if (records.length < count) return { request, isSure: true };
  if (!request) return { isSure: count >= MOST_BEFORE_REQUEST };
  const index = lines.indexOf(request.line ?? 0);
  const rewinds = logs.harness.excerpts?.rewinds?.(records, index, requests.length);
  // The next records may show that it was a command, which the agent answered itself.
  let isSure = index < count - RECORDS_AFTER_CALL;
  function add(record: JsonObject): void {
    if (rewinds?.mayUndo(record)) isSure = false;
  }
  await logs.recallOnce({ words: rewinds?.words ?? [], add }, await logs.lineAfter(last, end), end);
  return { request, isSure };
}

/** The first request that no rewind took back. It reads as far as it takes to be sure of that. */
export async function firstRequest(source: Excerpted): Promise<Message | undefined> {
  for (let count = OPENING_RECORDS; ; count *= 8) {
    const { request, isSure } = await requestAfter(source, count);
    if (isSure) return request;
  }
}

/** Gives the records of a stretch that hold some words, with the few after each, and those that hold `others` alone. */
async function eachWith(
  source: Excerpted,
  { words, others = [] }: { words: readonly string[]; others?: readonly string[] },
  start: number,
  end: number,
  take: (record: JsonObject, at: number, text: string, followsGap: boolean) => void,
): Promise<void> {
  let wanted = 0;
  function add(record: JsonObject, at: number, text: string): boolean {
    take(record, at, text, wanted <= 0);
    wanted = words.some((word) => text.includes(word)) ? RECORDS_AFTER_CALL : wanted - 1;
    return wanted > 0;
  }
  const { skips } = new Excerpt(source).reader ?? {};
  await source.logs.recallOnce({ words: others.concat(words), skips, add }, start, end);
}

/** What `pick` keeps of the turns around the lines of a stretch that hold some words. Any may have been rewound. */
export async function turnsWith(
  source: Excerpted,
  words: readonly string[],
  start: number,
  end: number,
  pick: (run: Message[]) => Message[],
): Promise<Message[]> {
  const edits = source.logs.harness.store?.logs?.onlyAppended?.references;
  const picked: Message[][] = [];
  let run: Excerpt | undefined;
  await eachWith(source, { words }, start, end, (record, at, text, followsGap) => {
    // One reader for all would join replies that lie far apart.
    if (followsGap) {
      picked.push(pick(run?.all() ?? []));
      run = new Excerpt(source, true);
    }
    // An edit may have been rewound, and would hide what it changes.
    if (!(edits && text.match(edits))) run?.add(record, at);
  });
  return picked.flat().concat(pick(run?.all() ?? []));
}

/** On one line, what is left of a list is not taken for all of it. */
const endsOf = (text: string) => (text.slice(0, KEPT_AT_EACH_END) + text.slice(-KEPT_AT_EACH_END)).replace(/\s/g, ' ');

/** It is parsed anew, since a slice of a string keeps all of that in memory. */
const withoutBulk = (record: JsonObject): JsonObject =>
  JSON.parse(
    JSON.stringify(record, (_, value) =>
      typeof value === 'string' && value.length > LONGEST_WHOLE ? endsOf(value) : value,
    ),
  );

/**
 * The end of the main history, as far back as the lines from the last compaction before a place prove it. The turns
 * around some words are whole. The others may lack their long texts, and without `withTurns` may be missing.
 */
export async function historyFrom(source: Excerpted, place: number, words: readonly string[], withTurns = false) {
  const { logs } = source;
  const start = (await logs.lastCompaction(place)) ?? 0;
  const excerpt = new Excerpt(source, start > 0);
  const { outline: others, placeholder } = logs.harness.excerpts ?? {};
  if (others) await eachWith(source, { words, others }, start, logs.size, (record, at) => excerpt.add(record, at));
  else {
    const whole = new Set<number>();
    await eachWith(source, { words }, start, logs.size, (_, at) => whole.add(at));
    await excerpt.read(
      start,
      logs.size,
      (record, at, text) =>
        excerpt.add(whole.has(at) || text.length <= LONGEST_WHOLE ? record : withoutBulk(record), at),
      (line, at) =>
        withTurns || whole.has(at) ? undefined : placeholder?.(decodeText(line.subarray(0, LINE_START_BYTES))),
    );
  }
  const { messages = [] } = excerpt.reader?.finish() ?? {};
  // A reader only guesses at a parent that it has not seen.
  const breaks = excerpt.notes.list().flatMap(({ code, line = Infinity }) => (code === 'broken_chain' ? line : []));
  const lastBreak = start > 0 ? Math.max(0, ...breaks) : 0;
  return excerpt.placed(messages.filter(({ line = lastBreak }) => line >= lastBreak));
}
