import type { Json, JsonObject } from '../../schemas';
import type { Database, SqlRow } from '../kit/contracts/host';
import { Notes } from '../kit/contracts/notes';
import type { SessionInfo, Warn } from '../kit/contracts/store';
import { columnsOf, columnText, hasColumns } from '../kit/formats/sqlite/database';
import { restoreMarkers } from '../kit/model/markers';
import { firstPrompt } from '../kit/model/requests';
import { describeEach } from '../kit/stores/listing';
import { toBase64 } from '../kit/values/bytes';
import { asCount, asObject, asObjects, asText, defined, isObject, parseJson, unwrapJson } from '../kit/values/json';
import { oneLine } from '../kit/values/text';
import { asTime } from '../kit/values/time';
import type { SessionStorage } from './load';
import { readExport, realTitle } from './read';
import type { Dialect } from './tools';
import { FOREIGN_PROVIDER } from './turns';

// The file also holds the user's logins. Nothing here reads a table other than those of sessions and their media,
// and one row of `kv`.

/** Newest first: after an upgrade both are there, and the rows of version 1 are stale. */
const GENERATIONS = [
  {
    dialect: 'v2',
    sessions: 'session_v2',
    messages: 'session_message',
    order: ['seq'],
    parts: 'session_part',
    partOrder: 'ordinal',
  },
  {
    dialect: 'v1',
    sessions: 'session',
    messages: 'message',
    order: ['time_created', 'id'],
    parts: 'part',
    partOrder: 'id',
  },
] as const;
type Generation = (typeof GENERATIONS)[number];

const SESSION_COLUMNS = ['id', 'directory', 'title', 'version', 'model', 'time_created', 'time_updated'];
const RECORD_COLUMNS = ['id', 'call_id', 'type', 'data'];
const MESSAGES_SEARCHED_FOR_A_PROMPT = 6;

const jsonOf = (value: SqlRow[string]) => parseJson(columnText(value) ?? '');

/** The sessions in OpenCode's database. */
export class SessionTables implements SessionStorage {
  readonly #generations: Generation[];
  readonly #columns = new Map<string, string[]>();

  constructor(private readonly database: Database) {
    this.#generations = GENERATIONS.filter(
      ({ sessions, messages }) =>
        hasColumns(database, sessions, ['id', 'project_id', 'parent_id', 'directory']) &&
        hasColumns(database, messages, ['id', 'session_id', 'data']),
    );
  }

  /** The generations whose tables are there. None if the database is not OpenCode's. */
  get dialects(): Dialect[] {
    return this.#generations.map(({ dialect }) => dialect);
  }

  /** Undefined if that generation has no such session. */
  countMessages(id: string, dialect: Dialect): number | undefined {
    const generation = this.#generations.find((one) => one.dialect === dialect && this.#sessionRow(one, id));
    const query = `SELECT count(*) AS count FROM ${generation?.messages} WHERE session_id = ?`;
    return generation && asCount(this.database.all(query, id)[0]?.count);
  }

  /** The agent that a session was last set to, such as `build` or `plan`. */
  lastAgent(id: string): string | undefined {
    const generation = this.#generations.find((one) => this.#sessionRow(one, id));
    if (!generation) return undefined;
    const [row] = this.database.all(
      `SELECT json_extract(data, '$.agent') AS agent FROM ${generation.messages}
       WHERE session_id = ? AND CASE WHEN json_valid(data) THEN agent NOT IN ('compaction', 'summary') END
       ORDER BY ${generation.order.map((column) => `${column} DESC`)} LIMIT 1`,
      id,
    );
    return asText(row?.agent);
  }

  /** A session's last reply, without its parts. Version 2 has the role in a column. */
  lastReply(id: string): JsonObject | undefined {
    const generation = this.#generations.find((one) => this.#sessionRow(one, id));
    if (!generation) return undefined;
    const role =
      generation.dialect === 'v2' ? 'type' : `CASE WHEN json_valid(data) THEN json_extract(data, '$.role') END`;
    const [row] = this.database.all(
      `SELECT data FROM ${generation.messages} WHERE session_id = ? AND ${role} = 'assistant'
       ORDER BY ${generation.order.map((column) => `${column} DESC`)} LIMIT 1`,
      id,
    );
    return row && asObject(jsonOf(row.data));
  }

  /** The catalog of models that version 2 last fetched. */
  modelCatalog(): Json | undefined {
    if (!hasColumns(this.database, 'kv', ['key', 'value'])) return undefined;
    const [row] = this.database.all("SELECT value FROM kv WHERE key = 'models-dev:v2:catalog'");
    return unwrapJson(asObject(jsonOf(row?.value)).body);
  }

  async childrenOf(id: string): Promise<string[]> {
    const rows = this.#generations.flatMap(({ sessions }) =>
      this.database.all(`SELECT id FROM ${sessions} WHERE parent_id = ? ORDER BY time_created`, id),
    );
    return [...new Set(rows.map((row) => String(row.id)))];
  }

  async document(id: string, notes: Notes, limit = -1): Promise<JsonObject | undefined> {
    for (const generation of this.#generations) {
      const row = this.#sessionRow(generation, id);
      if (!row) continue;
      // SQLite compiles a query anew for each limit that is given as a parameter.
      const query = `SELECT ${this.#present(generation.messages, RECORD_COLUMNS)} FROM ${generation.messages}
        WHERE session_id = ? ORDER BY ${generation.order} LIMIT ${limit}`;
      const messages = this.database.all(query, id).flatMap((one) => this.#message(generation, one, notes));
      const [directory, title, version] = [row.directory, row.title, row.version].map(columnText);
      const time = { created: asCount(row.time_created) };
      return { info: { id, directory, title, version, time, revert: jsonOf(row.revert) }, messages };
    }
    return undefined;
  }

  async list(path: string, warn: Warn): Promise<SessionInfo[]> {
    const rows = new Map<unknown, { path: string; row: SqlRow; generation: Generation }>();
    for (const generation of this.#generations) {
      const { sessions } = generation;
      const query = `SELECT ${this.#present(sessions, SESSION_COLUMNS)} FROM ${sessions} WHERE parent_id IS NULL`;
      for (const row of this.database.all(query)) if (!rows.has(row.id)) rows.set(row.id, { path, row, generation });
    }
    return describeEach(rows.values(), warn, ({ row, generation }) => this.#describe(path, row, generation));
  }

  /** Sums over the rows of each session and of its subagents. A session's own time does not follow all of those. */
  revisions(): Map<string, string> {
    const [own, parents] = [new Map<unknown, string>(), new Map<unknown, unknown>()];
    const add = (id: unknown, row: SqlRow) => own.set(id, `${own.get(id) ?? ''}${Object.values(row)};`);
    const sums = (table: string) =>
      `count(*), total(${table}.time_updated % 1000000007), total(length(CAST(${table}.data AS BLOB)))`;
    for (const { sessions, messages, parts } of this.#generations) {
      const columns = this.#present(sessions, [...SESSION_COLUMNS, 'revert', 'parent_id']);
      for (const row of this.database.all(`SELECT ${columns} FROM ${sessions}`)) {
        add(row.id, row);
        if (row.parent_id) parents.set(row.id, row.parent_id);
      }
      const queries = [`SELECT session_id, ${sums('m')} FROM ${messages} m GROUP BY 1`];
      if (this.#has(parts))
        queries.push(
          `SELECT m.session_id, ${sums('p')} FROM ${parts} p JOIN ${messages} m ON m.id = p.message_id GROUP BY 1`,
        );
      for (const query of queries) for (const row of this.database.all(query)) add(row.session_id, row);
    }
    const all = new Map<string, string>();
    for (const [id, revision] of own) {
      const line = new Set([id]);
      for (const member of line) if (parents.has(member)) line.add(parents.get(member));
      for (const member of line) all.set(String(member), (all.get(String(member)) ?? '') + revision);
    }
    return all;
  }

  async #describe(path: string, row: SqlRow, generation: Generation): Promise<SessionInfo | undefined> {
    const id = String(row.id);
    const { messages, order, parts } = generation;
    // A reply that is still streaming changes its own rows, and not the session's.
    const partsChanged = this.#has(parts) ? `(SELECT max(time_updated) FROM ${parts} WHERE message_id = m.id)` : '0';
    const [last] = this.database.all(
      `SELECT time_created, time_updated, ${partsChanged} AS parts_updated FROM ${messages} m
       WHERE session_id = ? ORDER BY ${order.map((column) => `${column} DESC`)} LIMIT 1`,
      id,
    );
    if (!last) return undefined;
    const modified = Math.max(
      ...[row.time_updated, last.time_updated, last.parts_updated].map((at) => asCount(at) ?? 0),
    );
    const timestamp = asTime(row.time_created) ?? new Date(0).toISOString();
    const title = realTitle(row.title) ?? (await this.#firstPrompt(id, timestamp));
    return defined({
      harness: 'opencode',
      id,
      path,
      key: id,
      timestamp,
      updated: asTime(Math.max(Date.parse(timestamp), asCount(last.time_created) ?? 0)) ?? timestamp,
      modified,
      title: title && oneLine(title, 200),
      cwd: asText(row.directory),
      model: asText(asObject(jsonOf(row.model)).id) ?? this.#lastModel(generation, id),
      // Version 2 never sees what version 1 stored after the upgrade.
      dormant: generation !== this.#generations[0] || undefined,
    });
  }

  async #firstPrompt(id: string, now: string): Promise<string | undefined> {
    const notes = new Notes();
    for (let limit = MESSAGES_SEARCHED_FOR_A_PROMPT; ; limit *= 8) {
      const start = await this.document(id, notes, limit);
      const prompt = firstPrompt(restoreMarkers(readExport(start, { notes, now }).messages));
      if (prompt || asObjects(start?.messages).length < limit) return prompt;
    }
  }

  #lastModel({ messages, order }: Generation, id: string): string | undefined {
    const field = (a: string, b: string) => `coalesce(json_extract(data, '$.${a}'), json_extract(data, '$.${b}'))`;
    const [row] = this.database.all(
      `SELECT ${field('modelID', 'model.id')} AS model, ${field('providerID', 'model.providerID')} AS provider
       FROM ${messages} WHERE session_id = ? AND CASE WHEN json_valid(data) THEN model IS NOT NULL END
       ORDER BY ${order.map((column) => `${column} DESC`)} LIMIT 1`,
      id,
    );
    return row?.provider === FOREIGN_PROVIDER ? undefined : asText(row?.model);
  }

  #sessionRow({ sessions }: Generation, id: string): SqlRow | undefined {
    const columns = this.#present(sessions, [...SESSION_COLUMNS, 'revert']);
    return this.database.all(`SELECT ${columns} FROM ${sessions} WHERE id = ?`, id)[0];
  }

  #message({ dialect, parts, partOrder }: Generation, row: SqlRow, notes: Notes): JsonObject[] {
    const query = `SELECT ${this.#present(parts, RECORD_COLUMNS)} FROM ${parts} WHERE message_id = ? ORDER BY ${partOrder}`;
    return recordOf(row, notes).map((record) => {
      const partRows = this.#has(parts) ? this.database.all(query, String(row.id)) : [];
      const stored = partRows.flatMap((part) => recordOf(part, notes));
      if (dialect === 'v1') return { info: record, parts: stored };
      const content = [...stored, ...asObjects(record.content)].map((item) =>
        isObject(item.state)
          ? { ...item, state: { ...item.state, content: this.#withMedia(item.state.content) } }
          : item,
      );
      return { ...record, content, files: this.#withMedia(record.files) };
    });
  }

  /** Version 2 can keep media in a table of their own. */
  #withMedia(files: Json | undefined): JsonObject[] {
    return asObjects(files).map((file) => {
      const hash = typeof file.uri === 'string' && /^media:(\w+)$/.exec(file.uri)?.[1];
      const bytes =
        hash && this.#has('blob') && this.database.all('SELECT data FROM blob WHERE hash = ?', hash)[0]?.data;
      if (!(bytes instanceof Uint8Array)) return file;
      return { ...file, uri: `data:;base64,${toBase64(bytes)}` };
    });
  }

  /** Columns come and go between versions. */
  #present(table: string, wanted: readonly string[]): string[] {
    const columns = this.#columns.get(table) ?? columnsOf(this.database, table);
    this.#columns.set(table, columns);
    return wanted.filter((name) => columns.includes(name));
  }

  #has(table: string): boolean {
    return this.#present(table, ['data']).length > 0;
  }
}

/** A row's JSON, with the fields that are kept in columns put back. */
function recordOf({ id, call_id, type, data }: SqlRow, notes: Notes): JsonObject[] {
  const record = jsonOf(data);
  if (isObject(record)) return [{ id: columnText(id ?? call_id), type: columnText(type), ...record }];
  notes.add('invalid_record');
  return [];
}
