// A backup is gzipped lines of JSON: a header, each table's name followed by its rows, and a digest of all that.
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { VERSION } from '../common/package.ts';
import { lineSafe } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { dropIfUnused, dumpRows, isInUse, loadRows } from '../db/dump.ts';
import { refusalFor } from '../db/failures.ts';
import { FORMAT_VERSION, migrate } from '../db/migrate.ts';
import { parseJson } from '../proposals/answer.ts';

const header = z.object({ tracegateBackup: z.int().min(1) });
const LOAD_BYTES = 1_000_000;

/** Writes one consistent moment of the database, and returns how many rows that was. */
export function writeBackup(db: Database, output: Writable): Promise<number> {
  return db.snapshot(async () => {
    const hash = createHash('sha256');
    let count = 0;
    const hashed = (text: string) => hash.update(text) && text;
    async function* lines(): AsyncGenerator<string> {
      yield hashed(`${JSON.stringify({ tracegateBackup: FORMAT_VERSION, release: VERSION, takenAt: new Date() })}\n`);
      let current = '';
      for await (const { table, rows } of dumpRows(db)) {
        yield hashed(`${table === current ? '' : `"${table}"\n`}${lineSafe(rows.join('\n'))}\n`);
        current = table;
        count += rows.length;
      }
      yield `${JSON.stringify([hash.digest('hex')])}\n`;
    }
    await pipeline(lines(), createGzip({ level: 1 }), output, { end: false });
    return count;
  });
}

const damaged = () =>
  new Refusal('invalid_file', 'This is not a Tracegate backup, or it is damaged or cut short. Nothing was changed.');

async function load(db: Database, lines: AsyncIterable<string>): Promise<number> {
  const hash = createHash('sha256');
  let [table, rows, bytes, count] = ['', [] as string[], 0, 0];
  let state: 'header' | 'rows' | 'complete' = 'header';
  async function flush(): Promise<void> {
    if (rows.length) await loadRows(db, table, rows);
    [count, rows, bytes] = [count + rows.length, [], 0];
  }
  for await (const line of lines) {
    if (state === 'complete') throw damaged();
    if (state === 'header') {
      const format = header.parse(parseJson(line)).tracegateBackup;
      if (format > FORMAT_VERSION)
        throw new Refusal(
          'conflict',
          'This backup was made by a newer release of Tracegate. Upgrade first. Nothing was changed.',
        );
      // The rows go into tables of their own day, and are then migrated like any stored database.
      await migrate(db, format);
      state = 'rows';
    } else if (line.startsWith('{')) {
      bytes += line.length;
      if (rows.push(line) && bytes > LOAD_BYTES) await flush();
    } else {
      await flush();
      if (line.startsWith('"')) table = JSON.parse(line);
      else if (JSON.parse(line)[0] === hash.copy().digest('hex')) state = 'complete';
      else throw damaged();
    }
    hash.update(`${line}\n`);
  }
  if (state !== 'complete') throw damaged();
  return count;
}

/** Fills an empty database from a backup in one transaction, and returns how many rows it held. */
export async function restoreBackup(db: Database, input: Readable): Promise<number> {
  const count = await db.exclusively('migrate', async () => {
    if (await isInUse(db))
      throw new Refusal('conflict', 'A Tracegate server is using this database. Stop it first. Nothing was changed.');
    if (!(await dropIfUnused(db))) {
      throw new Refusal(
        'conflict',
        'This database is not empty. Point DATABASE_URL or TRACEGATE_DATA_DIR at a new one. Nothing was changed.',
      );
    }
    const unzipped = createGunzip();
    const lines = createInterface({ input: unzipped, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
    const [loaded] = await Promise.allSettled([
      load(db, lines).finally(() => unzipped.destroy()),
      pipeline(input, unzipped),
    ]);
    if (loaded.status === 'rejected') throw refusalFor(loaded.reason) ?? damaged();
    await migrate(db);
    return loaded.value;
  });
  await db.driver.tidy();
  return count;
}
