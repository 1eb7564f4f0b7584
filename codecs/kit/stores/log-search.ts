import type { JsonObject } from '../../../schemas';
import type { Recall } from '../contracts/codec';
import type { Host } from '../contracts/host';
import { parseRecords } from '../formats/jsonl';
import { decodeText } from '../values/text';
import { cancellable, chunksBetween, isSeekable, throughOneBuffer } from './chunks';
import { forEachRawLine, NEWLINE } from './files';
import { wordSearch } from './word-search';

const FIRST_WINDOW = 64 * 1024;

const recordsOn = (line: Uint8Array): JsonObject[] => parseRecords(decodeText(line));

/** Chunks less the run of whole lines in each that `isOfNoUse`, which is much quicker than splitting it. */
async function* withoutRuns(chunks: AsyncIterable<Uint8Array>, isOfNoUse: (run: Uint8Array) => boolean) {
  for await (const chunk of chunks) {
    const [start, end] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    // The zeros that a crash leaves can run on for longer than any line may.
    if (start === 0 && chunk[0] === 0 && chunk.at(-1) === 0) continue;
    yield chunk.subarray(0, start);
    yield chunk.subarray(isOfNoUse(chunk.subarray(start, end)) ? end : start);
  }
}

/** Finds records in a stretch of a log. Only the lines that hold a word are decoded. */
export class LogSearch {
  constructor(
    private readonly host: Host,
    private readonly path: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Where the first line after `from` starts, or else `limit`. */
  async lineAfter(from: number, limit: number): Promise<number> {
    let at = from;
    for await (const chunk of this.#chunks(from, limit)) {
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
      from = isSeekable(this.path) ? Math.max(least, from - window) : least;
      const start = from > 0 ? await this.lineAfter(from, end) : 0;
      let at = start;
      await forEachRawLine(this.#chunks(start, end), (line, lineEnd) => {
        for (const answer of holdsWord(line) ? recordsOn(line).map((record) => pick(record, at)) : [])
          if (answer !== undefined) found = { answer, at };
        at = start + lineEnd;
      });
      end = start;
    }
    return found;
  }

  /** Gives `recall` what it wants of the lines between two places. */
  async recall(recall: Recall, start: number, end: number): Promise<void> {
    const holdsWord = recall.words.length > 0 ? wordSearch(recall.words) : undefined;
    let wantsNext: unknown = start === 0;
    const chunks = withoutRuns(this.#chunks(start, end), (run) => !wantsNext && !holdsWord?.(run));
    await forEachRawLine(chunks, (line) => {
      if (wantsNext || holdsWord?.(line)) for (const record of recordsOn(line)) wantsNext = recall.add(record);
      return Boolean(holdsWord ?? wantsNext);
    });
  }

  #chunks(start: number, end: number) {
    const chunks = throughOneBuffer((into) => chunksBetween(this.host, this.path, start, end, into));
    return cancellable(chunks, this.signal);
  }
}
