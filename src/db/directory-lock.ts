import { chmodSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/**
 * Claims the data directory for this process, and returns the release, or nothing if another process has it.
 * Two processes in one PGlite directory destroy it. The system frees the lock when a process dies.
 */
export function lockDataDir(dataDir: string): (() => void) | undefined {
  // Loaded here because it has no build for musl, where PostgreSQL still works.
  const { tryLock }: { tryLock(fd: number): boolean } = createRequire(import.meta.url)('fs-native-extensions');
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const fd = openSync(join(dataDir, 'lock'), 'a', 0o600);
  if (!tryLock(fd)) return void closeSync(fd);
  mkdirSync(privateDir(dataDir), { recursive: true });
  chmodSync(privateDir(dataDir), 0o700);
  return () => closeSync(fd);
}

/** Holds the database and the control file, closed to other users even where the data directory itself is not. */
export const privateDir = (dataDir: string): string => join(dataDir, 'private');
