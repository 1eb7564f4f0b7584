import { basename } from 'pathe';
import type { LogPart } from '../../codecs/kit/contracts/excerpts';
import type { Harness } from '../../codecs/kit/contracts/harness';
import type { Host } from '../../codecs/kit/contracts/host';
import { chunksBetween, isSeekable, within } from '../../codecs/kit/stores/chunks';
import { contentChunks, isZstd } from '../../codecs/kit/stores/files';
import { LogSearch } from '../../codecs/kit/stores/log-search';
import type { JsonObject, Message, MessageOrigin } from '../../schemas';
import type { LoadedSession } from './load';

const USUAL_LINE_BYTES = 1024 * 1024;

interface Link {
  path: string;
  /** Where it starts in the chain. */
  start: number;
  size: number;
  isCompressed: boolean;
}

async function contentSize(host: Host, path: string): Promise<number> {
  let size = 0;
  for await (const { length } of contentChunks(host, path)) size += length;
  return size;
}

/** The logs that a session's history runs through, searched as one. A place is a count of their inflated bytes. */
export class LogChain extends LogSearch {
  static async of(host: Host, harness: Harness, { parts }: LoadedSession): Promise<LogChain> {
    const logs: LogPart[] = (await harness.excerpts?.logs?.(host, parts)) ?? parts.map((path) => ({ path }));
    const links: Link[] = [];
    let start = 0;
    for (const { path, end = Infinity } of logs) {
      const isCompressed = isZstd(await host.read(path, 0, 4));
      const whole = isCompressed ? await contentSize(host, path) : ((await host.stat(path))?.size ?? 0);
      links.push({ path, start, size: Math.min(end, whole), isCompressed });
      start += Math.min(end, whole);
    }
    return new LogChain(host, harness, links, start);
  }

  private constructor(
    host: Host,
    readonly harness: Harness,
    private readonly links: readonly Link[],
    readonly size: number,
  ) {
    super(host, links.at(-1)?.path ?? '');
    this.isSeekable = links.every(({ path, isCompressed }) => isSeekable(path) && !isCompressed);
  }

  /** Undefined for a message that was read from another file. */
  placeOf({ part, start }: Partial<MessageOrigin> = {}): number | undefined {
    const link = this.links.find(({ path }) => basename(path) === part);
    return link && start !== undefined ? link.start + start : undefined;
  }

  originAt(place: number): MessageOrigin {
    const { path = '', start = 0 } = this.links.findLast((link) => link.start <= place) ?? {};
    return { part: basename(path), start: place - start };
  }

  /** Where a line starts soon after a place. Undefined inside a very long one. */
  async lineNear(place: number): Promise<number | undefined> {
    const start = await this.lineAfter(place, place + USUAL_LINE_BYTES);
    return start < place + USUAL_LINE_BYTES ? start : undefined;
  }

  /** Where the last compaction before a place is, whether or not its summary can be read. */
  async lastCompaction(end: number): Promise<number | undefined> {
    const { checkpoint } = this.harness.codec;
    const pick = (record: JsonObject) => checkpoint?.is(record) || checkpoint?.isEncrypted?.(record) || undefined;
    return checkpoint && (await this.last([checkpoint.word], pick, 0, end))?.at;
  }

  /** Where the summary that some live turns start from is, or else the compaction that made it. */
  async archiveEnd(live: readonly Message[]): Promise<number> {
    const first = live.findLast(({ summary }) => summary) ?? live[0];
    return this.placeOf(first?.origin) ?? (await this.lastCompaction(this.size)) ?? 0;
  }

  protected override async *bytes(from: number, until: number, into: Uint8Array) {
    for (const { path, start, size, isCompressed } of this.links) {
      const [first, last] = [Math.max(0, from - start), Math.min(size, until - start)];
      if (first >= last) continue;
      yield* isCompressed
        ? within(contentChunks(this.host, path), first, last)
        : chunksBetween(this.host, path, first, last, into);
    }
  }
}
