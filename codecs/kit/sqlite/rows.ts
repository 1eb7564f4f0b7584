import type { JsonObject } from '../../../schemas';
import type { Database, SqlValue } from '../../store';
import { columnsOf, columnText } from './database';

/** Rows as JSON, with those of the `wanted` columns that this version of the table has. Blobs are read as text. */
export function selectPresent(
  database: Database,
  table: string,
  wanted: readonly string[],
  clauses = '',
  ...parameters: SqlValue[]
): JsonObject[] {
  const columns = columnsOf(database, table).filter((name) => wanted.includes(name));
  if (columns.length === 0) return [];
  return database
    .all(`SELECT ${columns.join(', ')} FROM ${table} ${clauses}`, ...parameters)
    .map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([name, value]) => [name, value instanceof Uint8Array ? columnText(value) : value]),
      ),
    );
}
