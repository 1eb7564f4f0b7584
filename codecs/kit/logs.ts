import type { Subagent, Transcript } from '../../schemas';
import type { Codec, Fold, ReadContext } from '../codec';
import type { Entry, Host, SessionInfo, Warn } from '../store';
import { foldSource, isIndented } from './documents';
import { forEachFileRecord, forEachLine, readText } from './files';
import { describeLineFile, infoOf, listingContext } from './listing';
import { Notes } from './notes';
import { Source } from './source';
import { isBlank } from './text';
import { withSubagents } from './transcript';

/** Streams a log into a fold. An indented document is read whole, as one record. */
export async function foldFile(host: Host, path: string, fold: Fold, notes: Notes): Promise<Transcript> {
  let first = '';
  await forEachLine(host, path, (line) => {
    first = line;
    return isBlank(line);
  });
  if (isIndented(first)) return foldSource(new Source(await readText(host, path)), fold, notes);
  await forEachFileRecord(host, path, (record, line) => fold.add(record, line), notes);
  return fold.finish();
}

/** Describes a log by its ends, or a `.json` document by all of it. Undefined if it has no messages. */
export async function describeLogOrDocument(host: Host, path: string, codec: Codec): Promise<SessionInfo | undefined> {
  if (!path.endsWith('.json')) return describeLineFile(host, path, codec);
  const stat = await host.stat(path);
  if (!stat?.size) return undefined;
  const transcript = codec.read(new Source(await readText(host, path)), listingContext(stat));
  return transcript.messages.length > 0 ? infoOf(codec.id, transcript, { path }, stat) : undefined;
}

/** The sessions in each subfolder of `parent`. A subfolder that fails is a warning and hides no other. */
export async function describeFolders(
  host: Host,
  parent: string,
  warn: Warn,
  describe: (folder: Entry) => Promise<SessionInfo[]>,
): Promise<SessionInfo[]> {
  const found: SessionInfo[][] = [];
  for (const folder of (await host.list(parent)).filter(({ isFolder }) => isFolder)) {
    await describe(folder).then(
      (sessions) => found.push(sessions),
      (error) => warn(folder.path, error),
    );
  }
  return found.flat();
}

/** Adds the subagents that have files of their own, oldest first. For a move they are only counted. */
export async function withSubagentFiles(
  transcript: Transcript,
  paths: readonly string[],
  { liveOnly, notes, now }: ReadContext,
  read: (path: string, context: ReadContext) => Promise<Subagent>,
): Promise<Transcript> {
  if (liveOnly) {
    notes.add('subagents_left', paths.length);
    return transcript;
  }
  const subagents: Subagent[] = [];
  for (const path of paths) {
    await read(path, { now, notes: new Notes() }).then(
      (subagent) => subagents.push(subagent),
      () => notes.add('side_file'),
    );
  }
  subagents.sort((a, b) => a.transcript.meta.timestamp.localeCompare(b.transcript.meta.timestamp));
  return withSubagents(transcript, subagents);
}
