import { Decompress } from 'fzstd';
import type { Json } from '../../../schemas';
import { TxcriptError } from '../contracts/errors';
import type { Entry, Host } from '../contracts/host';
import { concatBytes } from '../values/bytes';
import { parseJson } from '../values/json';
import { decodeText } from '../values/text';
import { throughOneBuffer } from './chunks';

export const NEWLINE = 0x0a;
/** V8's longest string. No agent can read a longer line either. */
const LONGEST_TEXT = 536_870_888;
/** Small enough that one slice of even a very compressible file inflates to a modest size. */
const ZSTD_SLICE = 4096;
const BYTES_BETWEEN_CHECKS = 2 * 1024 * 1024;

export const isZstd = (bytes: Uint8Array) =>
  bytes[0] === 0x28 && bytes[1] === 0xb5 && bytes[2] === 0x2f && bytes[3] === 0xfd;

/** A file's bytes, inflated if it is zstd. */
export async function* contentChunks(host: Host, path: string, into?: Uint8Array): AsyncGenerator<Uint8Array> {
  const inflated: Uint8Array[] = [];
  let zstd: Decompress | false | undefined;
  for await (const chunk of host.stream(path, into)) {
    zstd ??= isZstd(chunk) && new Decompress((bytes) => inflated.push(bytes));
    if (!zstd) yield chunk;
    for (let at = 0; zstd && at < chunk.length; at += ZSTD_SLICE) {
      // The inflater keeps what it is given until a block is whole.
      inflate(zstd, new Uint8Array(chunk.subarray(at, at + ZSTD_SLICE)), false);
      yield* inflated.splice(0);
    }
  }
  if (zstd) inflate(zstd, new Uint8Array(), true);
  yield* inflated;
}

function inflate(zstd: Decompress, bytes: Uint8Array, isLast: boolean): void {
  try {
    zstd.push(bytes, isLast);
  } catch (cause) {
    throw new TxcriptError('unreadable', 'the zstd data is damaged or cut short', { cause });
  }
}

/** Gathers the bytes of one text, and refuses it as soon as it is too long for a string. */
function textGatherer(what: string, host: Host | undefined) {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let unchecked = 0;
  return {
    /** Now and then, makes sure that memory has room for the text so far. */
    async checkRoom({ length }: Uint8Array) {
      unchecked += length;
      if (unchecked < BYTES_BETWEEN_CHECKS) return;
      unchecked = 0;
      await host?.ensureRoom?.(size);
    },
    add(piece: Uint8Array) {
      size += piece.length;
      if (size > LONGEST_TEXT) throw new TxcriptError('too_large', `${what} is over the limit of 512 MiB`);
      pieces.push(piece);
    },
    take() {
      const bytes = concatBytes(pieces);
      [pieces, size] = [[], 0];
      return bytes;
    },
  };
}

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Takes a line and where it ends, in bytes. Returning false stops the reading. */
type LineVisitor<Line = string> = (line: Line, end: number) => unknown;

/** A line is valid for as long as its chunk. With a `host`, it stops before what is read can fill the memory. */
export async function forEachRawLine(chunks: Chunks, visit: LineVisitor<Uint8Array>, host?: Host): Promise<void> {
  const line = textGatherer('one line', host);
  let offset = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      start = end + 1;
      if (visit(line.take(), offset + start) === false) return;
    }
    if (start < chunk.length) line.add(new Uint8Array(chunk.subarray(start)));
    offset += chunk.length;
    await line.checkRoom(chunk);
  }
  visit(line.take(), offset);
}

export const forEachLineIn = (chunks: Chunks, visit: LineVisitor, host?: Host) =>
  forEachRawLine(chunks, (line, end) => visit(decodeText(line), end), host);

/** Streams a file's lines, of any number and length. */
export const forEachLine = (host: Host, path: string, visit: LineVisitor) =>
  forEachLineIn(
    throughOneBuffer((into) => contentChunks(host, path, into)),
    visit,
    host,
  );

export async function readFileText(host: Host, path: string): Promise<string> {
  const text = textGatherer('a document that has to be read whole', host);
  for await (const chunk of contentChunks(host, path)) {
    text.add(chunk);
    await text.checkRoom(chunk);
  }
  return decodeText(text.take());
}

/** A side file that may well not exist. */
export const readFileTextIfPresent = async (host: Host, path: string) =>
  (await host.stat(path))?.isFolder === false ? readFileText(host, path) : undefined;

/** Undefined if the file is missing or is not JSON. */
export const readJsonIfPresent = async (host: Host, path: string): Promise<Json | undefined> =>
  parseJson((await readFileTextIfPresent(host, path)) ?? '');

/** The files under a folder, down to `depth` levels of subfolders. */
export async function filesUnder(host: Host, folder: string, depth: number): Promise<Entry[]> {
  const found: Entry[][] = [];
  for (const entry of await host.list(folder)) {
    if (!entry.isFolder) found.push([entry]);
    else if (depth > 0) found.push(await filesUnder(host, entry.path, depth - 1));
  }
  return found.flat();
}

/** Whether a name from a session can be a file name without leaving its folder. */
export const isSafeName = (name: string) => /^[^/\\:\p{Cc}]+$/u.test(name) && name !== '.' && name !== '..';
