import type { Host } from '../contracts/host';
import { archivesOn } from '../formats/zip/paths';

const LONGEST_BUSY_MILLISECONDS = 12;
const FIRST_STEP = 64 * 1024;
const LARGEST_STEP = 1024 * 1024;

/** Whether the middle of a file can be read without all that comes before it. A file in a ZIP is inflated from its start. */
export const isSeekable = (path: string) => archivesOn(path).length === 0;

let spare: Uint8Array | undefined;

/** Chunks that are each valid only until the next is asked for. Fresh memory costs ten times as much as reading into it. */
export async function* throughOneBuffer(read: (into: Uint8Array) => AsyncIterable<Uint8Array>) {
  const into = spare ?? new Uint8Array(LARGEST_STEP);
  spare = undefined;
  try {
    yield* read(into);
  } finally {
    spare = into;
  }
}

/** A stretch of a file's bytes. */
export async function* chunksBetween(host: Host, path: string, start: number, end: number, into?: Uint8Array) {
  if (!isSeekable(path)) return yield* within(host.stream(path), start, end);
  for (let at = start, step = FIRST_STEP; at < end; at += step, step = Math.min(step * 2, LARGEST_STEP))
    yield await host.read(path, at, Math.min(end, at + step), into);
}

/** A stretch of some bytes that can only be read from their start. */
export async function* within(chunks: AsyncIterable<Uint8Array>, start: number, end: number) {
  let at = 0;
  for await (const chunk of chunks) {
    if (at >= end) return;
    if (at + chunk.length > start) yield chunk.subarray(Math.max(0, start - at), end - at);
    at += chunk.length;
  }
}

/** Makes a check that heeds a signal. It returns to the event loop now and then, which a host may never do by itself. */
export function cancellationCheck(signal: AbortSignal | undefined): () => Promise<void> {
  let resumed = Date.now();
  return async () => {
    if (signal && Date.now() - resumed > LONGEST_BUSY_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve));
      resumed = Date.now();
    }
    signal?.throwIfAborted();
  };
}

/** Heeds a signal between chunks. */
export async function* cancellable(chunks: AsyncIterable<Uint8Array>, signal: AbortSignal | undefined) {
  const check = cancellationCheck(signal);
  for await (const chunk of chunks) {
    await check();
    yield chunk;
  }
}
