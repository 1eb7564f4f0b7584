import { basename } from 'pathe';
import type { Fold } from '../../codecs/kit/contracts/codec';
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

/** One reading of some of a log's records. */
export class Excerpt {
  readonly #notes = new Notes();
  readonly #starts: number[] = [];
  readonly #log: LogSearch;
  readonly #reader: Fold | undefined;

  constructor(
    host: Host,
    private readonly path: string,
    private readonly harness: Harness,
    now: string,
  ) {
    this.#log = new LogSearch(host, path);
    this.#reader = harness.codec.fold?.({ notes: this.#notes, now, partial: true });
  }

  /** The opening, and the turns around the lines of a stretch that hold some words. Any of them may have been rewound. */
  async sample(words: readonly string[], start: number, end: number): Promise<Message[]> {
    const edits = this.harness.store?.logs?.onlyAppended?.references;
    let wanted = 0;
    const add = (record: JsonObject, at: number) => {
      const text = JSON.stringify(record);
      // An edit may have been rewound, and would hide what it changes.
      this.#add(edits && text.match(edits) ? {} : record, at);
      wanted = words.some((word) => text.includes(word)) ? RECORDS_AFTER_CALL : wanted - 1;
      return wanted > 0;
    };
    await this.#log.recallOnce({ words, skips: this.#reader?.skips, add }, await this.#open(start, end, add), end);
    const { messages = [], branches = [] } = this.#reader?.finish() ?? {};
    // With most records missing, any of them may seem to be on a branch, or on several.
    const found = [messages, ...branches.map((branch) => branch.messages)].flat();
    const distinct = new Map(found.map((message) => [message.content[0], message]));
    return this.#placed([...distinct.values()]).sort((a, b) => startOf(a) - startOf(b));
  }

  /** The end of the main history, as far back as the lines from the last compaction before a place prove it. */
  async ending(place: number, end: number): Promise<Message[]> {
    const { checkpoint } = this.harness.codec;
    const isCompaction = (record: JsonObject) =>
      checkpoint?.is(record) || checkpoint?.isEncrypted?.(record) || undefined;
    const least = Math.max(0, place - BETWEEN_SUMMARIES);
    const last = checkpoint && (await this.#log.last([checkpoint.word], isCompaction, least, place));
    const start = last?.at ?? (least > 0 ? place : 0);
    const add = (record: JsonObject, at: number) => this.#add(record, at);
    // The opening stands for the turns that a rewind by a count of them may reach.
    const rest = await this.#open(start, end, (record, at) => !add(record, at));
    await this.#log.recall({ words: [], skips: this.#reader?.skips, add }, rest, end, true);
    const { messages = [] } = this.#reader?.finish() ?? {};
    // A reader only guesses at a parent that it has not seen.
    const breaks = this.#notes.list().flatMap(({ code, line = 0 }) => (code === 'broken_chain' ? line : []));
    const lastBreak = Math.max(0, ...breaks);
    // What stands before every request may be what such a rewind had too few turns to reach.
    const turns = messages.some(isRequest) ? messages.slice(messages.findIndex(isRequest)) : [];
    const proved = this.#placed(turns.filter(({ line = lastBreak }) => line >= lastBreak));
    return proved.filter((message) => startOf(message) >= start);
  }

  /** Reads the first records, and any more that `take` asks for. Gives the first unread line from `start` on. */
  async #open(start: number, end: number, take: (record: JsonObject, at: number) => boolean): Promise<number> {
    const add = (record: JsonObject, at: number) => take(record, at) || this.#starts.length < OPENING_RECORDS;
    await this.#log.recall({ words: [], skips: this.#reader?.skips, add }, 0, end);
    return this.#log.lineAfter(Math.max(this.#starts.at(-1) ?? 0, start - 1), end);
  }

  #add(record: JsonObject, at: number): true {
    this.#reader?.add(record, this.#starts.push(at));
    return true;
  }

  #placed(messages: Message[]): Message[] {
    const part = basename(this.path);
    const placed = (one: Message) => ({ ...one, origin: { part, start: this.#starts[(one.line ?? 0) - 1] } });
    return restoreMarkers(messages).map(placed);
  }
}
