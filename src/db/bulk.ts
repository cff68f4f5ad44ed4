import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import { chunks } from '../common/paging.ts';
import type { Database } from './database.ts';

const ROWS_PER_STATEMENT = 2000;

/** Writes whole rows as a JSON recordset: twice as fast as VALUES, and free of the parameter limit. */
export async function writeRows<Table extends PgTable>(
  db: Database,
  table: Table,
  rows: Iterable<Table['$inferSelect']>,
  replaceOn?: PgColumn[],
): Promise<void> {
  const columns = Object.entries(getTableColumns(table));
  const shape = sql.raw(columns.map(([key, column]) => `"${key}" ${column.getSQLType()}`).join(', '));
  const set: Record<string, SQL> = {};
  for (const [key, column] of columns) {
    if (!replaceOn?.includes(column)) set[key] = sql`excluded.${sql.identifier(toSnakeCase(key))}`;
  }
  for (const chunk of chunks(rows, ROWS_PER_STATEMENT)) {
    const recordset = sql`select * from json_to_recordset(${JSON.stringify(chunk)}::text::json) as r(${shape})`;
    const insert = db.orm.insert(table as PgTable).select(recordset);
    await (replaceOn ? insert.onConflictDoUpdate({ target: replaceOn, set }) : insert);
  }
}
