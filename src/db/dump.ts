// Every table's rows as JSON, out of one database and into another of either kind.
import { getTableName, is, sql } from 'drizzle-orm';
import { getTableConfig, PgTable } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';
import * as audit from './schema/audit.ts';
import * as auth from './schema/auth.ts';
import * as forms from './schema/forms.ts';
import * as graph from './schema/graph.ts';
import * as identity from './schema/identity.ts';
import * as projects from './schema/projects.ts';
import * as proposals from './schema/proposals.ts';
import * as uploads from './schema/uploads.ts';

/** Each table comes after those that it refers to. */
function inDependencyOrder(): string[] {
  const ordered = new Set<string>();
  function add(table: PgTable): void {
    for (const key of getTableConfig(table).foreignKeys) add(key.reference().foreignTable);
    ordered.add(getTableName(table));
  }
  for (const value of Object.values({
    ...audit,
    ...auth,
    ...forms,
    ...graph,
    ...identity,
    ...projects,
    ...proposals,
    ...uploads,
  })) {
    if (is(value, PgTable)) add(value);
  }
  return [...ordered];
}

export const TABLES = inDependencyOrder();

/** Work in progress, which means nothing after a restore. */
const PASSING = [proposals.runs, identity.rateLimits, uploads.uploads, forms.sentForms].map((table): string =>
  getTableName(table),
);

/** Few enough that even the longest items make a small read. */
const ROWS_PER_READ = 200;

/** Yields rows, a stretch at a time, each as JSON text. The caller holds a snapshot open. */
export async function* dumpRows(db: Database): AsyncGenerator<{ table: string; rows: string[] }> {
  for (const table of TABLES.filter((name) => !PASSING.includes(name))) {
    await db.rows(
      sql`declare dump no scroll cursor for select row_to_json(t)::text as json from ${sql.identifier(table)} t`,
    );
    for (;;) {
      const rows = await db.rows<{ json: string }>(sql.raw(`fetch ${ROWS_PER_READ} from dump`));
      if (rows.length === 0) break;
      yield { table, rows: rows.map(({ json }) => json) };
    }
    await db.rows(sql`close dump`);
  }
}

export async function loadRows(db: Database, table: string, rows: string[]): Promise<void> {
  const name = sql.identifier(table);
  await db.rows(
    sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${`[${rows.join(',')}]`}::text::json)`,
  );
}

/** Whether another Tracegate process is connected to this PostgreSQL database. */
export async function isInUse(db: Database): Promise<boolean> {
  const others = sql`select 1 from pg_stat_activity where datname = current_database() and application_name = 'tracegate' and pid <> pg_backend_pid()`;
  return (await db.rows(others)).length > 0;
}

/** Drops the tables of a database that was only ever started. Returns false, leaving them, if it holds anything. */
export async function dropIfUnused(db: Database): Promise<boolean> {
  const [found] = await db.rows<{ name: string | null }>(sql`select to_regclass('migrations')::text as name`);
  if (!found?.name) return true;
  if ((await db.orm.$count(projects.projects)) + (await db.orm.$count(auth.user)) > 0) return false;
  await db.rows(
    sql`drop table if exists migrations, ${sql.join(
      TABLES.map((table) => sql.identifier(table)),
      sql`, `,
    )}`,
  );
  return true;
}
