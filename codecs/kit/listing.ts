import type { JsonObject, Transcript } from '../../schemas';
import type { Codec, Fold, ReadContext } from '../codec';
import type { Entry, FileStat, Host, Location, SessionInfo, Warn } from '../store';
import { firstPrompt } from './blocks';
import { TxcriptError } from './errors';
import { forEachLine } from './files';
import { defined } from './json';
import { lineReader, parseRecords } from './jsonl';
import { Notes } from './notes';
import { maskSecrets } from './secrets';
import { decodeText, oneLine } from './text';

const END_BYTES = 64 * 1024;
const GLANCE_BYTES = 16 * 1024;

/** Describes each item; one that fails is a warning and hides no other. Undefined means "not a session". */
export async function describeEach<Item extends { path: string }>(
  items: Iterable<Item>,
  warn: Warn,
  describe: (item: Item) => Promise<SessionInfo | undefined>,
): Promise<SessionInfo[]> {
  const sessions: SessionInfo[] = [];
  for (const item of items) {
    try {
      const session = await describe(item);
      if (session) sessions.push(session);
    } catch (error) {
      warn(item.path, error);
    }
  }
  return sessions;
}

/** The files in each subfolder of `parent`. A subfolder that cannot be read is a warning. */
export async function filesInSubfolders(host: Host, parent: string, warn: Warn): Promise<Entry[]> {
  const files: Entry[][] = [];
  for (const { path, isFolder } of await host.list(parent)) {
    try {
      if (isFolder) files.push((await host.list(path)).filter((entry) => !entry.isFolder));
    } catch (error) {
      warn(path, error);
    }
  }
  return files.flat();
}

/** The context for reading a session only to describe it. */
export const listingContext = ({ modified }: FileStat): ReadContext => ({
  notes: new Notes(),
  now: new Date(modified).toISOString(),
  partial: true,
});

const latest = (a: string, b = a) => (Date.parse(b) > Date.parse(a) ? b : a);

/** The listing of a session that has been read. */
export const infoOf = (
  harness: string,
  { meta, messages }: Transcript,
  location: Location,
  stat: FileStat,
): SessionInfo =>
  defined({
    harness,
    id: meta.id,
    ...location,
    timestamp: meta.timestamp,
    updated: latest(meta.timestamp, messages.at(-1)?.timestamp),
    modified: stat.modified,
    // Masked before it is cut, since the cut could hide a secret from the patterns.
    title: meta.title ? oneLine(maskSecrets(meta.title), 200) : firstPrompt(messages, maskSecrets),
    cwd: meta.cwd,
    git_branch: meta.git_branch,
    model: meta.model,
    size: stat.size,
  });

/** The records on the whole lines that make up the first `length` characters or so. */
export async function headRecords(host: Host, path: string, length: number, notes = new Notes()) {
  const records: JsonObject[] = [];
  const read = lineReader((record) => records.push(record), notes);
  let seen = 0;
  await forEachLine(host, path, (line) => {
    read(line);
    seen += line.length + 1;
    return seen < length;
  });
  return { records, seen, isWhole: seen < length };
}

/** The records that end near the start of a file, or else its first. A long record that follows them is not read. */
async function firstRecords(host: Host, path: string): Promise<JsonObject[]> {
  const start = path.endsWith('.zst') ? new Uint8Array() : await host.read(path, 0, GLANCE_BYTES);
  const records = parseRecords(decodeText(start.subarray(0, start.lastIndexOf(0x0a) + 1)));
  return records.length > 0 ? records : (await headRecords(host, path, 2)).records;
}

async function tailRecords(host: Host, path: string, from: number, size: number): Promise<JsonObject[]> {
  if (path.endsWith('.zst')) return [];
  const text = decodeText(await host.read(path, Math.max(from - 2, size - END_BYTES), size));
  return parseRecords(text.slice(text.indexOf('\n') + 1 || text.length));
}

function foldRecords(fold: Fold, records: readonly JsonObject[]): Transcript {
  for (const [index, record] of records.entries()) fold.add(record, index + 1);
  return fold.finish();
}

/**
 * Describes a file of a line format by folding only its two ends, with the head grown until it holds a prompt.
 * Undefined if it has no messages, or if `isListed` turns its first records down.
 */
export async function describeLineFile(
  host: Host,
  path: string,
  codec: Codec,
  isListed: (head: JsonObject[]) => boolean = () => true,
): Promise<SessionInfo | undefined> {
  const stat = await host.stat(path);
  if (!stat?.size) return undefined;
  const describe = () => describeEnds(host, path, stat, codec, isListed);
  const seemsListed = async () => isListed(await firstRecords(host, path));
  return host.describeFile ? host.describeFile({ harness: codec.id, path, stat, describe, seemsListed }) : describe();
}

async function describeEnds(
  host: Host,
  path: string,
  stat: FileStat,
  codec: Codec,
  isListed: (head: JsonObject[]) => boolean,
): Promise<SessionInfo | undefined> {
  if (!codec.fold) return undefined;
  for (let length = END_BYTES; ; length *= 8) {
    const context = listingContext(stat);
    const { records, seen, isWhole } = await headRecords(host, path, length, context.notes);
    if (isWhole && records.length === 0 && context.notes.list().length > 0) {
      throw new TxcriptError('malformed', `not a ${codec.name} session`);
    }
    if (!isListed(records)) return undefined;
    const start = foldRecords(codec.fold(context), records);
    const prompt = firstPrompt(start.messages, maskSecrets);
    if (!isWhole && prompt === undefined && length < END_BYTES * 512) continue;
    if (isWhole && start.messages.length === 0 && !context.notes.has('partial_history')) return undefined;
    const tail = isWhole ? [] : await tailRecords(host, path, seen, stat.size);
    const { meta, messages } = tail.length > 0 ? foldRecords(codec.fold(context), records.concat(tail)) : start;
    const session = infoOf(codec.id, { meta: { ...meta, title: meta.title ?? prompt }, messages }, { path }, stat);
    // A last line longer than the tail hides the time of the last message.
    return isWhole || tail.length > 0 ? session : { ...session, updated: context.now };
  }
}
