import type { JsonObject } from '../../../schemas';
import type { Fold } from '../contracts/codec';
import type { Host, Searched } from '../contracts/host';
import { parseRecords } from '../formats/jsonl';
import { hashOf } from '../values/hash';
import { decodeText } from '../values/text';
import { cancellable, chunksBetween, isSeekable, throughOneBuffer } from './chunks';
import { forEachRawLine, NEWLINE } from './files';
import { wordSearch } from './word-search';

const FIRST_WINDOW = 64 * 1024;
/** A shorter stretch is searched in a few milliseconds. */
const SHORTEST_KEPT = 16 * 1024 * 1024;
const ENDING_BYTES = 1024;

/** As a reader's `Recall`, and also given each record's line, and where it starts. */
export interface Wanted {
  words: readonly string[];
  add(record: JsonObject, at: number, text: string): unknown;
  skips?: Fold['skips'];
  /** A text to take in place of a line, which then is not decoded. */
  standIn?(line: Uint8Array, at: number): string | undefined;
}

/** Finds records in a stretch of a log. Only the lines that hold a word are decoded. */
export class LogSearch {
  protected isSeekable: boolean;

  constructor(
    protected readonly host: Host,
    private readonly path: string,
    private readonly signal?: AbortSignal,
  ) {
    this.isSeekable = isSeekable(path);
  }

  /** A stretch's bytes, each chunk of which is valid until the next is asked for. */
  chunks(start: number, end: number): AsyncIterable<Uint8Array> {
    return cancellable(
      throughOneBuffer((into) => this.bytes(start, end, into)),
      this.signal,
    );
  }

  protected bytes(start: number, end: number, into: Uint8Array): AsyncIterable<Uint8Array> {
    return chunksBetween(this.host, this.path, start, end, into);
  }

  /** Where the first line after `from` starts, or else `limit`. */
  async lineAfter(from: number, limit: number): Promise<number> {
    let at = from;
    for await (const chunk of this.chunks(from, limit)) {
      const found = chunk.indexOf(NEWLINE);
      if (found >= 0) return at + found + 1;
      at += chunk.length;
    }
    return limit;
  }

  /** The last answer that `pick` gives, and where its line starts. It looks in ever larger windows, from the end back. */
  async last<Answer>(
    words: readonly string[],
    pick: (record: JsonObject, at: number) => Answer | undefined,
    least: number,
    size: number,
  ) {
    const holdsWord = wordSearch(words);
    let found: { answer: Answer; at: number } | undefined;
    for (let from = size, end = size, window = FIRST_WINDOW; from > least && !found; window *= 2) {
      from = this.isSeekable ? Math.max(least, from - window) : least;
      const start = from > 0 ? await this.lineAfter(from, end) : 0;
      await this.#forEachLine(start, end, holdsWord, (line, at) => {
        for (const answer of parseRecords(decodeText(line)).map((record) => pick(record, at)))
          if (answer !== undefined) found = { answer, at };
      });
      end = start;
    }
    return found;
  }

  /** Gives what is wanted of the lines between two places. The first of a log always is. */
  async recall(wanted: Wanted, start: number, end: number, wantsFirst = start === 0): Promise<void> {
    const holdsWord = wanted.words.length > 0 ? wordSearch(wanted.words) : undefined;
    let wantsNext: unknown = wantsFirst;
    await this.#forEachLine(
      start,
      end,
      (bytes) => wantsNext || holdsWord?.(bytes),
      (line, at) => {
        const text = wanted.standIn?.(line, at) ?? decodeText(line);
        if (!wanted.skips?.(text)) for (const record of parseRecords(text)) wantsNext = wanted.add(record, at, text);
        return Boolean(holdsWord ?? wantsNext);
      },
    );
  }

  /** The same for a search that comes up again and again. Where the host can keep it, no byte is searched twice. */
  async recallOnce(wanted: Wanted, start: number, end: number): Promise<void> {
    const { words, skips } = wanted;
    if (words.length === 0) return;
    const isLong = end - start >= SHORTEST_KEPT && this.isSeekable;
    const kept = isLong && (await this.host.keptSearch?.(this.path, words));
    if (!kept) return this.recall(wanted, start, end, false);
    const known = await this.#widened(words, start, end, kept.earlier);
    // A line that is half written may yet come to hold a word.
    if (known !== kept.earlier && (await this.#lastBytes(known.end)).at(-1) === NEWLINE) kept.keep(known);
    let reached = start - 1;
    const add: Wanted['add'] = (record, at, text) => {
      reached = at;
      return wanted.add(record, at, text);
    };
    for (const at of known.lines)
      if (at > reached && at < end) await this.recall({ words: [], add, skips }, at, end, true);
  }

  /** An earlier search, if it still holds, widened to take in a stretch. */
  async #widened(words: readonly string[], start: number, end: number, earlier?: Searched): Promise<Searched> {
    const endingAt = async (at: number) => hashOf((await this.#lastBytes(at)).join());
    const holds = earlier && earlier.ending === (await endingAt(earlier.end));
    const known = holds ? earlier : { start, end: start, ending: 0, lines: [] };
    if (known.start <= start && known.end >= end) return known;
    const holdsWord = wordSearch(words);
    const lines = [...known.lines];
    const note = (_: unknown, at: number) => lines.push(at);
    await this.#forEachLine(start, known.start, holdsWord, note);
    await this.#forEachLine(known.end, end, holdsWord, note);
    const last = Math.max(end, known.end);
    const inOrder = lines.sort((a, b) => a - b);
    return { start: Math.min(start, known.start), end: last, ending: await endingAt(last), lines: inOrder };
  }

  async #lastBytes(end: number): Promise<number[]> {
    const bytes: number[] = [];
    for await (const chunk of this.chunks(Math.max(0, end - ENDING_BYTES), end)) bytes.push(...chunk);
    return bytes;
  }

  /** Visits the lines that are of use. A chunk's whole lines are tested as one, which is much quicker than splitting it. */
  async #forEachLine(
    start: number,
    end: number,
    isOfUse: (bytes: Uint8Array) => unknown,
    visit: (line: Uint8Array, at: number) => unknown,
  ): Promise<void> {
    let [passedOver, visited] = [0, 0];
    async function* withoutRuns(chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        const [first, last] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
        // The zeros that a crash leaves can run on for longer than any line may.
        const isHole = first === 0 && chunk[0] === 0 && chunk.at(-1) === 0;
        yield chunk.subarray(0, first);
        const next = isHole ? chunk.length : isOfUse(chunk.subarray(first, last)) ? first : last;
        passedOver += next - first;
        yield chunk.subarray(next);
      }
    }
    function visitIfOfUse(line: Uint8Array, lineEnd: number) {
      const at = start + passedOver + visited;
      visited = lineEnd;
      return !isOfUse(line) || visit(line, at);
    }
    await forEachRawLine(withoutRuns(this.chunks(start, end)), visitIfOfUse, this.host);
  }
}
