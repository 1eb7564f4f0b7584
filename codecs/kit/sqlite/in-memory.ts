import type { Database as SqlJsDatabase, SqlJsStatic } from 'sql.js';
import type { Database, Host, SqlRow, SqlStatement } from '../../store';
import { TxcriptError } from '../errors';
import { databaseError, isInWalMode } from './database';
import { applyWal } from './wal';

const LARGEST_BYTES = 1024 ** 3;
const WAL_HEADER_BYTES = 32;
const MOST_ATTEMPTS = 8;

let engine: Promise<SqlJsStatic> | undefined;

/** sql.js, compiled to plain JavaScript. It is large, so it is loaded only when a database is. */
function loadEngine(): Promise<SqlJsStatic> {
  engine ??= import('sql.js/dist/sql-asm-memory-growth.js').then((module) => module.default());
  return engine;
}

const sameBytes = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, index) => byte === b[index]);

/** A log can vanish at any moment, when its last user closes the database. */
const readLog = (host: Host, path: string, end?: number) =>
  host.read(`${path}-wal`, 0, end).catch(() => new Uint8Array());

/**
 * The database at one moment, without taking a lock. Whatever a checkpoint copies into the file meanwhile is also
 * in the log, which is read second, unless the log was restarted: that shows in its header, and we read again.
 */
async function snapshot(host: Host, path: string): Promise<Uint8Array> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const [before, logBefore] = [await host.stat(path), await readLog(host, path, WAL_HEADER_BYTES)];
    if ((before?.size ?? 0) + ((await host.stat(`${path}-wal`))?.size ?? 0) > LARGEST_BYTES) {
      throw new TxcriptError(
        'too_large',
        `${path} is over 1 GiB, too large to load into memory; Node 22.13 or later reads it in place`,
      );
    }
    const [bytes, log] = [await host.read(path), await readLog(host, path)];
    const sameLog =
      sameBytes(logBefore, log.subarray(0, WAL_HEADER_BYTES)) &&
      sameBytes(logBefore, await readLog(host, path, WAL_HEADER_BYTES));
    if (sameLog && (log.length > 0 || (await host.stat(path))?.modified === before?.modified))
      return applyWal(bytes, log);
  }
  throw databaseError(path, 'it kept changing while it was read');
}

function rowsOf(database: SqlJsDatabase, [sql, ...parameters]: SqlStatement): SqlRow[] {
  const statement = database.prepare(sql, parameters);
  const rows: SqlRow[] = [];
  try {
    while (statement.step()) rows.push(statement.getAsObject());
  } finally {
    statement.free();
  }
  return rows;
}

/** Opens a copy of a database, with its write-ahead log applied, on any runtime. */
export async function openInMemory(host: Host, path: string): Promise<Database> {
  const bytes = await snapshot(host, path);
  // The copy has no log of its own.
  if (isInWalMode(bytes)) bytes.fill(1, 18, 20);
  const database = new (await loadEngine()).Database(bytes);
  return {
    all(...statement) {
      try {
        return rowsOf(database, statement);
      } catch (error) {
        throw databaseError(path, error);
      }
    },
    close: () => database.close(),
  };
}

/** The bytes of a new database. */
export async function buildDatabase(statements: Iterable<SqlStatement>): Promise<Uint8Array> {
  const database = new (await loadEngine()).Database();
  try {
    for (const statement of statements) rowsOf(database, statement);
    return database.export();
  } finally {
    database.close();
  }
}
