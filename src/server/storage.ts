import type { Refusal } from '../common/errors.ts';
import { Database } from '../db/database.ts';
import { lockDataDir } from '../db/directory-lock.ts';
import { GraphStore } from '../graph/store.ts';
import type { Storage } from '../graph/workspace.ts';
import type { Settings } from './settings.ts';

export interface OpenStorage extends Storage {
  close(): Promise<void>;
}

interface Hooks {
  /** The data directory has just become ours. */
  onLocked(): void;
  /** The embedded database has crashed. */
  onStopped?(reason: Refusal): void;
}

/** Opens the database that the settings name, or returns nothing if another process holds the embedded one. */
export async function openStorage(
  settings: Settings,
  { onLocked, onStopped = () => {} }: Hooks,
): Promise<OpenStorage | undefined> {
  const { databaseUrl, dataDir } = settings;
  const release = databaseUrl ? () => {} : lockDataDir(dataDir);
  if (!release) return undefined;
  if (!databaseUrl) onLocked();
  const driver = databaseUrl
    ? await (await import('../db/postgres.ts')).openPostgres(databaseUrl)
    : (await import('../db/embedded.ts')).openEmbedded(dataDir, onStopped);
  const db = new Database(driver);
  return { db, graphs: new GraphStore(db), close: () => driver.close().finally(release) };
}
