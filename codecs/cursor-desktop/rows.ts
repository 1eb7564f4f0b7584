import type { JsonObject, Meta } from '../../schemas';
import { namedModel } from '../cursor/messages';
import type { TextAround } from '../kit/formats/json-document';
import { columnText } from '../kit/formats/sqlite/database';
import { asObject, asObjects, asString, asText, parseJson } from '../kit/values/json';
import { asTime } from '../kit/values/time';

// Cursor calls a session a composer, and a piece of a message a bubble.

export const BLOB = 'agentKv:blob:';
export const CONTENT = 'composer.content.';
export const bubblePrefix = (id: string) => `bubbleId:${id}:`;

/** The table `cursorDiskKV`, in the database or in session text. */
export interface Rows {
  get(key: string): string | Uint8Array | undefined;
  /** The keys of a composer's bubbles, in row order. */
  bubbleKeys(id: string): string[];
}

/** The JSON object in a cell or in a field; an empty one if it holds none. */
export const objectIn = (value: unknown) =>
  asObject(typeof value === 'string' || value instanceof Uint8Array ? parseJson(columnText(value) ?? '') : value);

const at = (object: JsonObject, ...keys: string[]) => keys.reduce((inner, key) => asObject(inner[key]), object);

const directoryIn = (document: JsonObject) =>
  asText(at(document, 'workspaceIdentifier', 'uri').fsPath) ??
  asText(at(document, 'agentLocation', 'environment', 'uri').fsPath) ??
  asText(asObjects(document.trackedGitRepos)[0]?.repoPath);

/** From a composer's entry in the list of sessions, else from its own document. */
export const metaOf = (head: JsonObject, composer: JsonObject, now: string): Meta => ({
  id: asString(head.composerId ?? composer.composerId) ?? '',
  timestamp: asTime(head.createdAt) ?? asTime(composer.createdAt) ?? now,
  cwd: directoryIn(head) ?? directoryIn(composer),
  title: [head.name, composer.name, head.subtitle, composer.subtitle].map(asText).find(Boolean),
  model: namedModel(asObject(composer.modelConfig).modelName),
});

/** A session's rows. Every cell but a blob is a text. */
export interface ComposerParts {
  header: string;
  created_at: number;
  last_updated_at: number;
  recency: number;
  composer_data: string;
  bubbles: { key: string; value: string | TextAround }[];
  aux: { key: string; value: Uint8Array }[];
}
