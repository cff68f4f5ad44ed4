import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package.ts';
import { embeddedDatabase, scratchDir, scratchFile } from '../support/databases.ts';
import { cli } from '../support/processes.ts';
import { installation, Ledger, serve } from './support.ts';

const failing = (FSYNC_FAULT) => ({
  NODE_OPTIONS: `--require "${packagePath('test/support/failing-fsync.cjs')}"`,
  FSYNC_FAULT,
});

test("under Windows' rules for fsync, the database starts, writes, and survives a kill and a stop", async () => {
  const site = await installation({ TRACEGATE_DATA_DIR: scratchDir(), ...failing('windows') });
  const ledger = new Ledger(site);
  await ledger.write();
  expect((await site.server.stop('SIGKILL')).stderr).toContain('injected EPERM');
  const recovered = await serve(site.env);
  await ledger.write();
  expect((await recovered.stop()).code).toBe(0);
  await serve(site.env);
  await ledger.expectIntact(site.env);
});

test('a failure at first start names its cause, and does not blame a disk that has room', async () => {
  const env = { PORT: '0', TRACEGATE_DATA_DIR: scratchDir(), ...failing(scratchFile('broken', '')) };
  const { code, stderr } = await cli(env, 'serve');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/database stopped \(EIO.*check that it can write/)]);
  expect(stderr).not.toMatch(/full/);
});

test('a commit that cannot be flushed stops the server, which keeps everything acknowledged', async () => {
  const broken = join(scratchDir(), 'broken');
  const site = await installation({ ...embeddedDatabase(), ...failing(broken) });
  const ledger = new Ledger(site);
  await ledger.write();
  writeFileSync(broken, '');
  await expect(ledger.write()).rejects.toThrow(/database stopped/);
  const { code, stderr } = await site.server.ended;
  expect([code, stderr]).toEqual([1, expect.stringMatching(/database stopped \(EIO/)]);
  expect(stderr).not.toMatch(/full/);
  rmSync(broken);
  await serve(site.env);
  await ledger.expectIntact(site.env);
});
