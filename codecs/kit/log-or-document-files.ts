import type { Transcript } from '../../schemas';
import type { Codec, Fold } from '../codec';
import type { Host, SessionInfo } from '../store';
import { forEachFileRecord, forEachLine, readText } from './files';
import { describeLineFile, infoOf, listingContext } from './listing';
import { foldSource, isIndented } from './log-or-document';
import type { Notes } from './notes';
import { Source } from './source';
import { isBlank } from './text';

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
