// Flushing to disk, also on Windows, which flushes only what is open for writing and so no directory at all.
import fs from 'node:fs';

const isRefused = (error: unknown) => ['EPERM', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

function flushOpened(path: string, flags: 'r' | 'r+'): void {
  const fd = fs.openSync(path, flags);
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export function flushPath(path: string): void {
  const isDirectory = fs.statSync(path).isDirectory();
  try {
    flushOpened(path, isDirectory ? 'r' : 'r+');
  } catch (error) {
    // PostgreSQL passes over directories on such systems too.
    if (!isDirectory || !isRefused(error)) throw error;
  }
}

/** Flushes an open file, through a handle of its own if that one is read-only. */
export function flushHandle(fd: number, pathOf: () => string): void {
  try {
    fs.fsyncSync(fd);
  } catch (error) {
    if (!isRefused(error)) throw error;
    flushPath(pathOf());
  }
}
