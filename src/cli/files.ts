import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, type WriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Refusal } from '../common/errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission was denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
};

const cannot = (verb: string, path: string) => (error: { code?: string; message?: string }) => {
  throw new Refusal('invalid_file', `Cannot ${verb} ${path}: ${CAUSES[error.code ?? ''] ?? error.message}.`);
};

export async function openInput(path: string): Promise<Readable> {
  const file = await open(path).catch(cannot('read', path));
  if (!(await file.stat()).isDirectory()) return file.createReadStream();
  await file.close();
  return cannot('read', path)({ code: 'EISDIR' });
}

/** Gives the file its name only once it is complete and on disk, so a failure never leaves half of one. */
export async function writeAtomically(
  path: string,
  mode: number,
  write: (stream: WriteStream) => Promise<void>,
): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const stream = createWriteStream(partial, { mode, flags: 'wx', flush: true });
  try {
    await once(stream, 'open').catch(cannot('write', path));
    await Promise.all([write(stream).then(() => stream.end()), finished(stream).catch(cannot('write', path))]);
    await rename(partial, path).catch(cannot('write', path));
  } finally {
    stream.destroy();
    await rm(partial, { force: true });
  }
}
