import { execFile } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '../../src/common/package.ts';
import { freePort } from './processes.ts';

/** A PostgreSQL server of our own, which may be stopped and started at will. */
export async function startPostgres() {
  const [dir, port] = [mkdtempSync(join(tmpdir(), 'tracegate-postgres-')), await freePort()];
  chmodSync(dir, 0o755);
  const control = (verb) => promisify(execFile)(packagePath('.ci/postgres'), [verb, join(dir, 'data'), String(port)]);
  await control('start');
  const remove = () => control('stop').finally(() => rmSync(dir, { recursive: true }));
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, control, remove };
}
