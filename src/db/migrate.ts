import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { Refusal } from '../common/errors.ts';
import { packagePath } from '../common/package.ts';
import type { Database } from './database.ts';

const migrations = readMigrationFiles({ migrationsFolder: packagePath('drizzle') });

/** The storage format's version: how many migrations this release has. */
export const FORMAT_VERSION = migrations.length;

/** Applies what is missing in one transaction under a lock, so replicas that start together migrate once. */
export function migrate(db: Database, target = FORMAT_VERSION): Promise<void> {
  return db.exclusively('migrate', async () => {
    await db.orm.execute(sql`create table if not exists migrations (version integer primary key)`);
    const [row] = await db.rows<{ version: number | null }>(sql`select max(version) as version from migrations`);
    const stored = row?.version ?? 0;
    if (stored > FORMAT_VERSION) {
      throw new Refusal(
        'conflict',
        `This database was written by a newer release of Tracegate (format ${stored}; this release reads up to ${FORMAT_VERSION}). Upgrade Tracegate. Nothing was changed.`,
      );
    }
    for (const [step, migration] of migrations.slice(stored, target).entries()) {
      for (const statement of migration.sql) await db.orm.execute(sql.raw(statement));
      await db.orm.execute(sql`insert into migrations values (${stored + step + 1})`);
    }
  });
}
