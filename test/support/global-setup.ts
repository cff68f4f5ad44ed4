import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings } from '../../src/config.ts';
import { openStorage } from '../../src/server/storage.ts';

/** Initialising an embedded database takes seconds, so it is done once and each test file starts from a copy. */
export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'tracegate-test-'));
  const blank = join(scratch, 'blank');
  const storage = await openStorage(readSettings({ TRACEGATE_DATA_DIR: blank }), { onLocked() {} });
  await storage.close();
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
