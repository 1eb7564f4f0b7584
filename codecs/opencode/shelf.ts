import type { JsonObject, Subagent, Transcript } from '../../schemas';
import type { ReadContext } from '../codec';
import { defined } from '../kit/json';
import type { Notes } from '../kit/notes';
import { withSubagents } from '../kit/transcript';
import { readExport } from './read';

const DEEPEST_SUBAGENT = 8;

/** A place that holds sessions: a database, or the JSON files of early versions. */
export interface Shelf {
  /** A session as an export document, or its first `limit` messages. Undefined if it is not there. */
  document(id: string, notes: Notes, limit?: number): Promise<JsonObject | undefined>;
  childrenOf(id: string): Promise<string[]>;
}

/** Reads a session with its subagents, which are sessions of their own. */
export async function readFromShelf(
  shelf: Shelf,
  id: string,
  context: ReadContext,
  ancestors: readonly string[] = [],
): Promise<Transcript | undefined> {
  const document = await shelf.document(id, context.notes);
  if (!document) return undefined;
  const childCalls = new Map<string, string>();
  const transcript = readExport(document, context, childCalls);
  const children = (await shelf.childrenOf(id)).filter((child) => child !== id && !ancestors.includes(child));
  if (context.liveOnly || ancestors.length >= DEEPEST_SUBAGENT) {
    context.notes.add('subagents_left', children.length);
    return transcript;
  }
  const subagents: Subagent[] = [];
  for (const child of children) {
    const read = await readFromShelf(shelf, child, context, [...ancestors, id]);
    if (read) subagents.push(defined({ call_id: childCalls.get(child), transcript: read }));
  }
  return withSubagents(transcript, subagents);
}
