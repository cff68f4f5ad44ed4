import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { inject } from 'vitest';

/** Set TEST_DATABASE_URL to run the suite on a PostgreSQL server where it may create databases. */
export const serverUrl = process.env.TEST_DATABASE_URL;
export const onPostgres = Boolean(serverUrl);

export const scratchDir = () => mkdtempSync(join(inject('scratch'), 'dir-'));

export function scratchFile(name, content) {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
}

export function embeddedDatabase() {
  const dataDir = scratchDir();
  cpSync(join(inject('scratch'), 'blank'), dataDir, { recursive: true });
  return { TRACEGATE_DATA_DIR: dataDir };
}

export async function postgresDatabase(server = serverUrl) {
  const name = `tracegate_${randomUUID().replaceAll('-', '')}`;
  const sql = postgres(server, { max: 1 });
  await sql.unsafe(`create database ${name}`);
  await sql.end();
  return { DATABASE_URL: Object.assign(new URL(server), { pathname: name }).href };
}

/** The settings for an empty database of the kind under test. */
export const emptyDatabase = async () => (onPostgres ? postgresDatabase() : embeddedDatabase());
