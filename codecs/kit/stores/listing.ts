import type { JsonObject, Transcript } from '../../../schemas';
import type { Codec, Fold, ReadContext } from '../contracts/codec';
import { TxcriptError } from '../contracts/errors';
import type { Entry, FileStat, Host } from '../contracts/host';
import { Notes } from '../contracts/notes';
import type { Location, Log, SessionInfo, Warn } from '../contracts/store';
import { lineReader } from '../formats/jsonl';
import { restoreMarkers } from '../model/markers';
import { firstPrompt } from '../model/requests';
import { maskSecrets } from '../secrets';
import { defined } from '../values/json';
import { oneLine } from '../values/text';
import { firstRecords, skimEnds } from './ends';
import { forEachLine } from './files';
import { filesIn, foldersIn } from './folders';

/** How far into a file a listing looks for the first prompt. */
const LONGEST_OPENING = 32 * 1024 * 1024;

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
      if (isFolder) files.push(await filesIn(host, path));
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
    title: meta.title ? oneLine(maskSecrets(meta.title), 200) : firstPrompt(restoreMarkers(messages), maskSecrets),
    cwd: meta.cwd,
    git_branch: meta.git_branch,
    model: meta.model,
    size: stat.size,
  });

/** Undefined if the file is missing or empty. */
export async function logAt(host: Host, path: string): Promise<Log | undefined> {
  const stat = await host.stat(path);
  return stat?.size ? { path, stat } : undefined;
}

/**
 * Describes a file of a line format by folding only its two ends, with the head grown until it holds a prompt.
 * Undefined if it has no messages, or if `isListed` turns its first records down.
 */
export async function describeLog(
  host: Host,
  { path, stat, describeWhole }: Log,
  codec: Codec,
  isListed?: (head: JsonObject[]) => boolean,
): Promise<SessionInfo | undefined> {
  const isWholeWanted = describeWhole && (!isListed || isListed(await firstRecords(host, path)));
  return (isWholeWanted && (await describeWhole())) || describeEnds(host, path, stat, codec, isListed);
}

/** Describes the log at a path, if there is one. A listing has `describe` for this, which can be cached. */
export async function describeLogAt(host: Host, path: string, codec: Codec): Promise<SessionInfo | undefined> {
  const log = await logAt(host, path);
  return log && describeLog(host, log, codec);
}

function foldRecords(fold: Fold, records: readonly JsonObject[]): Transcript {
  for (const [index, record] of records.entries()) fold.add(record, index + 1);
  const { meta, messages } = fold.finish();
  return { meta, messages: restoreMarkers(messages) };
}

/** Reads until `isEnough`, which is asked each time that the number of records has doubled. */
async function readOpening(host: Host, path: string, notes: Notes, isEnough: (records: JsonObject[]) => boolean) {
  const records: JsonObject[] = [];
  const read = lineReader((record) => records.push(record), notes);
  let [lines, length, nextCheck] = [0, 0, 2];
  await forEachLine(host, path, (line) => {
    read(line);
    lines++;
    length += line.length;
    if (records.length < nextCheck) return length < LONGEST_OPENING;
    nextCheck *= 2;
    return !isEnough(records);
  });
  return { records, lines };
}

async function describeEnds(
  host: Host,
  path: string,
  stat: FileStat,
  { id, name, fold }: Codec,
  isListed: (head: JsonObject[]) => boolean = () => true,
): Promise<SessionInfo | undefined> {
  if (!fold) return undefined;
  const context = listingContext(stat);
  const promptIn = (records: JsonObject[]) => {
    const { messages } = foldRecords(fold(context), records);
    // Only what follows a slash command tells whether it was a request.
    const endsInCommand = messages.at(-1)?.content[0]?.type === 'tool_use';
    return firstPrompt(endsInCommand ? messages.slice(0, -1) : messages, maskSecrets);
  };
  let opening: string | undefined;
  const { records, lines } = await readOpening(host, path, context.notes, (soFar) => {
    opening = promptIn(soFar);
    return opening !== undefined || !isListed(soFar);
  });
  if (records.length === 0 && context.notes.has('damaged_line'))
    throw new TxcriptError('malformed', `not a ${name} session`);
  if (!isListed(records)) return undefined;

  const reader = fold(context);
  const { head, tail, reachesEnd } = await skimEnds(host, path, stat.size, lines, reader.recall?.unrepeated ?? []);
  const { meta, messages } = foldRecords(reader, records.concat(head, tail));
  if (messages.length === 0 && opening === undefined && !context.notes.has('partial_history')) return undefined;
  // The file's first prompt may have been taken back, and a prompt in the tail is not the first.
  const early = messages.filter(({ line = 0 }) => line <= records.length + head.length);
  const title = meta.title ?? firstPrompt(early, maskSecrets) ?? opening;
  const session = infoOf(id, { meta: { ...meta, title }, messages }, { path }, stat);
  return reachesEnd ? session : { ...session, updated: context.now };
}

/** The sessions in each subfolder of `parent`. A subfolder that fails is a warning and hides no other. */
export async function describeFolders(
  host: Host,
  parent: string,
  warn: Warn,
  describe: (folder: Entry) => Promise<SessionInfo[]>,
): Promise<SessionInfo[]> {
  const found: SessionInfo[][] = [];
  for (const folder of await foldersIn(host, parent)) {
    await describe(folder).then(
      (sessions) => found.push(sessions),
      (error) => warn(folder.path, error),
    );
  }
  return found.flat();
}
