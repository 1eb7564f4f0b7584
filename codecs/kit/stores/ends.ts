import type { JsonObject } from '../../../schemas';
import type { Host } from '../contracts/host';
import { Notes } from '../contracts/notes';
import { lineReader, parseRecords } from '../formats/jsonl';
import { concatBytes } from '../values/bytes';
import { decodeText } from '../values/text';
import { contentChunks, forEachLine, NEWLINE } from './files';
import { LogSearch } from './log-search';

// Ways to learn about a file of a line format without reading all of it.

const GLANCE_BYTES = 4 * 1024;
const HEAD_BYTES = 128 * 1024;
const TAIL_BYTES = 64 * 1024;
const LONGEST_TAIL_BYTES = 256 * TAIL_BYTES;
/** Titles, models and times are on short lines. The long ones are output, and nearly all of the bytes. */
const SHORT_LINE_BYTES = 1500;
const LAST_LINES_KEPT = 3;

/** The records on the whole lines that make up the first `length` characters or so. */
export async function headRecords(host: Host, path: string, length: number): Promise<JsonObject[]> {
  const records: JsonObject[] = [];
  const read = lineReader((record) => records.push(record), new Notes());
  let seen = 0;
  await forEachLine(host, path, (line) => {
    read(line);
    seen += line.length + 1;
    return seen < length;
  });
  return records;
}

/** The records that end near the start of a file, or else its first. A long record that follows them is not read. */
export async function firstRecords(host: Host, path: string): Promise<JsonObject[]> {
  const start = path.endsWith('.zst') ? new Uint8Array() : await host.read(path, 0, GLANCE_BYTES);
  const records = parseRecords(decodeText(start.subarray(0, start.lastIndexOf(NEWLINE) + 1)));
  return records.length > 0 ? records : await headRecords(host, path, 2);
}

function linesIn(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return start < bytes.length ? [...lines, bytes.subarray(start)] : lines;
}

function shortRecords(lines: readonly Uint8Array[], lastKept: number): JsonObject[] {
  const records: JsonObject[] = [];
  const read = lineReader((record) => records.push(record), new Notes());
  for (const [index, line] of lines.entries()) {
    if (line.length <= SHORT_LINE_BYTES || index >= lines.length - lastKept) read(decodeText(line));
  }
  return records;
}

/** The content of a file that is no longer than its two ends together. */
async function wholeIfSmall(host: Host, path: string, size: number): Promise<Uint8Array | undefined> {
  if (size > HEAD_BYTES + TAIL_BYTES) return undefined;
  if (!path.endsWith('.zst')) return host.read(path, 0, size);
  const pieces: Uint8Array[] = [];
  let inflated = 0;
  for await (const piece of contentChunks(host, path)) {
    inflated += piece.length;
    if (inflated > HEAD_BYTES + TAIL_BYTES) return undefined;
    pieces.push(piece);
  }
  return concatBytes(pieces);
}

/** The records after a file's head that hold some words. */
async function recordsWith(words: readonly string[], host: Host, path: string, start: number, size: number) {
  const records: JsonObject[] = [];
  await new LogSearch(host, path).recallOnce({ words, add: (record) => void records.push(record) }, start, size);
  return records;
}

/**
 * The short records near each end of a file, after its first `skipped` lines, and its last few of any length. The tail
 * starts with all records that hold one of the `unrepeated` words, so it may have some twice.
 */
export async function skimEnds(host: Host, path: string, size: number, skipped: number, unrepeated: readonly string[]) {
  const whole = await wholeIfSmall(host, path, size);
  if (whole) return { head: shortRecords(linesIn(whole).slice(skipped), LAST_LINES_KEPT), tail: [], reachesEnd: true };
  if (path.endsWith('.zst')) return { head: [], tail: [], reachesEnd: false };
  const start = await host.read(path, 0, HEAD_BYTES);
  const headEnd = start.lastIndexOf(NEWLINE) + 1;
  const head = shortRecords(linesIn(start.subarray(0, headEnd)).slice(skipped), 0);
  let tail: JsonObject[] = [];
  // Without the last record, only the file's time would be left to go by, and a copy or a restore changes that.
  for (let length = TAIL_BYTES; tail.length === 0 && length <= LONGEST_TAIL_BYTES; length *= 4) {
    const lines = linesIn(await host.read(path, Math.max(0, size - length), size)).slice(1);
    tail = shortRecords(length === TAIL_BYTES ? lines : lines.slice(-1), LAST_LINES_KEPT);
  }
  const between = await recordsWith(unrepeated, host, path, headEnd, size);
  return { head, tail: between.concat(tail), reachesEnd: tail.length > 0 };
}
