import { basename } from 'pathe';
import type { JsonObject } from '../../schemas';
import { COMPOSER, databaseIn, userFolder } from '../cursor/desktop';
import { TxcriptError } from '../kit/contracts/errors';
import type { Database, Host, SqlStatement } from '../kit/contracts/host';
import type { Outgoing, SavePlan } from '../kit/contracts/store';
import { hasColumns, withDatabase } from '../kit/formats/sqlite/database';
import { buildDatabase } from '../kit/formats/sqlite/in-memory';
import { insertion } from '../kit/formats/sqlite/tables';
import { itemIn } from '../kit/stores/vscode';
import { derivedUuid } from '../kit/values/ids';
import { asObject, asObjects, asString, isObject, parseJson } from '../kit/values/json';
import { HEADS_KEY, KEY_VALUE, workspacesBeside } from './database';
import { type ComposerParts, objectIn } from './rows';
import { workspaceOf } from './write';

const PROJECTS_KEY = 'glass.localAgentProjects.v1';
const MEMBERSHIP_KEY = 'glass.localAgentProjectMembership.v1';

const SCHEMA: SqlStatement[] = [
  ['CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)'],
  ['CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)'],
  [
    `CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, workspaceId TEXT, createdAt INTEGER,
      lastUpdatedAt INTEGER, isArchived INTEGER, isSubagent INTEGER, recency INTEGER, checkpointAt INTEGER, value TEXT)`,
  ],
];

/** Where this version of Cursor lists its sessions. */
interface Lists {
  hasTable: boolean;
  hasKey: boolean;
  /** The sidebar's projects, from the version that has the table on. */
  projects?: JsonObject[];
}

function listsIn(database: Database, path: string): Lists {
  function item(key: string, isFamiliar: (value: unknown) => boolean) {
    const text = itemIn(database, key);
    const value = text === undefined ? undefined : parseJson(text);
    if (text === undefined || isFamiliar(value)) return value;
    const reason = `its entry ${key} is not one that txcript knows`;
    throw new TxcriptError('save_failed', `cannot save to ${path}: ${reason}; nothing was changed`);
  }
  const hasTable = hasColumns(database, 'composerHeaders');
  const heads = item(HEADS_KEY, (value) => Array.isArray(asObject(value).allComposers));
  const projects = item(PROJECTS_KEY, Array.isArray);
  item(MEMBERSHIP_KEY, isObject);
  return {
    hasTable,
    hasKey: heads !== undefined || !hasTable,
    projects: hasTable || projects ? asObjects(projects) : undefined,
  };
}

/** Adds to the JSON under a key inside the transaction, so that what Cursor wrote a moment ago stays. */
const addToItem = (key: string, empty: string, place: string, value: unknown): SqlStatement[] => [
  insertion('ItemTable', { key, value: empty }, 'IGNORE'),
  [
    'UPDATE ItemTable SET value = json_insert(coalesce(CAST(value AS TEXT), ?), ?, json(?)) WHERE key = ?',
    empty,
    place,
    JSON.stringify(value),
    key,
  ],
];

/** The sidebar shows only sessions that belong to a project. */
function joinProject(projects: JsonObject[], head: JsonObject, cwd: string): SqlStatement[] {
  const { composerId, createdAt, lastUpdatedAt, workspaceIdentifier: workspace } = head;
  const found = projects.find((project) => asObject(asObject(project.workspace).uri).fsPath === cwd);
  const id = asString(found?.id) ?? derivedUuid(`${composerId}:project`);
  const project = { id, name: basename(cwd), workspace, createdAt, lastUpdatedAt, isArchived: false };
  return [
    ...(found?.id === id ? [] : addToItem(PROJECTS_KEY, '[]', '$[#]', project)),
    ...addToItem(MEMBERSHIP_KEY, '{}', `$."${composerId}"`, id),
  ];
}

/** The editor spells a drive's letter in lower case. */
const editorPath = (cwd: string) =>
  /^[A-Za-z]:/.test(cwd) ? cwd.charAt(0).toLowerCase() + cwd.slice(1).replaceAll('/', '\\') : cwd;

/** One transaction that only adds the session. The app's database is never made or replaced, except under `--out`. */
export async function planSave(
  host: Host,
  { history: { meta }, parts, root }: Outgoing<ComposerParts>,
): Promise<SavePlan> {
  const path = databaseIn(root ?? userFolder(host));
  const exists = (await host.stat(path)) !== undefined;
  const { hasTable, hasKey, projects }: Lists = exists
    ? await withDatabase(host, path, (database) => listsIn(database, path))
    : { hasTable: true, hasKey: true, projects: [] };
  const cwd = editorPath(meta.cwd);
  const workspaceId = (await workspacesBeside(host, path)).find((known) => editorPath(known.cwd) === cwd)?.id ?? '';
  const placed = (document: string) => ({ ...objectIn(document), workspaceIdentifier: workspaceOf(cwd, workspaceId) });
  const head = placed(parts.header);
  const row = {
    composerId: meta.id,
    workspaceId,
    createdAt: parts.created_at,
    lastUpdatedAt: parts.last_updated_at,
    isArchived: 0,
    isSubagent: 0,
    recency: parts.recency,
    value: JSON.stringify(head),
  };
  const statements = [
    insertion('cursorDiskKV', { key: COMPOSER + meta.id, value: JSON.stringify(placed(parts.composer_data)) }),
    ...parts.bubbles.map(({ key, value }) => insertion('cursorDiskKV', { key, value: `${value}` })),
    // Blobs are named by their content, and shared between sessions.
    ...parts.aux.map((blob) => insertion('cursorDiskKV', blob, 'IGNORE')),
    ...(hasTable ? [insertion('composerHeaders', row)] : []),
    ...(hasKey ? addToItem(HEADS_KEY, '{"allComposers":[]}', '$.allComposers[#]', head) : []),
    ...(projects ? joinProject(projects, head, cwd) : []),
  ];
  if (root && !exists)
    return { path, steps: [{ kind: 'file', path, content: await buildDatabase(SCHEMA.concat(statements)) }] };
  const columns = {
    ItemTable: KEY_VALUE,
    cursorDiskKV: KEY_VALUE,
    ...(hasTable && { composerHeaders: Object.keys(row) }),
  };
  return { path, steps: [{ kind: 'sql', path, columns, statements }] };
}
