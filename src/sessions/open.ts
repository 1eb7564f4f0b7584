import { basename } from 'pathe';
import { CODECS } from '../../codecs';
import type { Codec } from '../../codecs/codec';
import { TxcriptError } from '../../codecs/kit/errors';
import { forEachLine, readText } from '../../codecs/kit/files';
import { Source } from '../../codecs/kit/source';
import type { Host, SessionInfo } from '../../codecs/store';
import { chooseCodec, detectIn } from '../convert/detect';
import { sourceCodec } from '../harnesses';
import { type ListOptions, newestFirst, warnerFor } from './list';
import { storesOf } from './stores';

const SAMPLE_LENGTH = 64 * 1024;
const SAMPLE_LINES = 3;

/** The format of a file of session text. A line format shows in its first lines; only a document is read whole. */
export async function formatOfFile(host: Host, path: string, from: string | undefined): Promise<Codec> {
  const named = sourceCodec(from);
  const lines: string[] = [];
  let length = 0;
  await forEachLine(host, path, (line) => {
    length += line.length + 1;
    return lines.push(line) < SAMPLE_LINES || length < SAMPLE_LENGTH;
  });
  const sample = new Source(lines.join('\n'));
  const isEnough =
    length < SAMPLE_LENGTH || sample.document !== undefined || detectIn(sample, CODECS)?.fold || named?.fold;
  return chooseCodec(isEnough ? sample : new Source(await readText(host, path)), named, CODECS);
}

/** The sessions in a database, a session folder or an export, newest first. Undefined if no store knows the path. */
export async function openContainer(
  host: Host,
  path: string,
  options: ListOptions,
): Promise<SessionInfo[] | undefined> {
  const stat = await host.stat(path);
  if (!stat) throw new TxcriptError('not_found', `no such file: ${path}`);
  const entry = { name: basename(path), path, isFolder: stat.isFolder };
  for (const store of storesOf(sourceCodec(options.from)?.id)) {
    const sessions = await store.open?.(host, entry, warnerFor(options));
    if (sessions) return newestFirst(sessions);
  }
  if (stat.isFolder) throw new TxcriptError('unknown_format', `${path} is a folder, and not one of a session`);
  return undefined;
}
