import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { embeddedDatabase, scratchDir } from '../support/databases.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { launch } from '../support/processes.ts';
import { installation, Ledger, serve } from './support.ts';

async function ownPostgres() {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  return { DATABASE_URL: postgres.url };
}

test.each([
  ['the embedded database', embeddedDatabase],
  ['PostgreSQL', ownPostgres],
])('twenty kills amid proposals and accepts lose nothing acknowledged, on %s', async (_name, database) => {
  const site = await installation(await database());
  const ledger = new Ledger(site);
  let { server } = site;
  for (let round = 0; round < 20; round++) {
    const before = ledger.accepted.size;
    const writers = Promise.allSettled(
      [1, 2, 3].map(async () => {
        for (;;) await ledger.write();
      }),
    );
    await vi.waitFor(() => expect(ledger.accepted.size).toBeGreaterThan(before), { timeout: 30_000, interval: 5 });
    await sleep(round * 7);
    await server.stop('SIGKILL');
    await writers;
    server = await serve(site.env);
  }
  await ledger.expectIntact(site.env);
  await server.stop();
});

test('a kill during the first start leaves a directory that opens', async () => {
  const env = { PORT: '0', TRACEGATE_DATA_DIR: scratchDir() };
  const first = launch(['serve'], env);
  await vi.waitFor(() => expect(existsSync(join(env.TRACEGATE_DATA_DIR, 'private/db.new/PG_VERSION'))).toBe(true), {
    timeout: 60_000,
    interval: 2,
  });
  first.child.kill('SIGKILL');
  await first.ended;
  expect((await fetch(`${(await serve(env)).url}/readyz`)).status).toBe(200);
});

test('every embedded commit reaches the disk by fsync', async () => {
  const site = await installation(embeddedDatabase());
  const log = join(scratchDir(), 'strace');
  const strace = spawn('strace', ['-f', '-e', 'trace=fsync', '-o', log, '-p', String(site.server.child.pid)]);
  await once(strace.stderr, 'data');
  const ledger = new Ledger(site);
  for (let round = 0; round < 25; round++) await ledger.write();
  strace.kill('SIGINT');
  await once(strace, 'close');
  expect(readFileSync(log, 'utf8').match(/fsync\(/g).length).toBeGreaterThanOrEqual(50);
});

const disk = scratchDir();
const canMount =
  process.getuid() === 0 && spawnSync('sh', ['-c', `mount -t tmpfs tmpfs ${disk} && umount ${disk}`]).status === 0;

test.skipIf(!canMount)('a full disk gives a clear error, and everything is there afterwards', async () => {
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=120m', 'tmpfs', disk]);
  onTestFinished(() => execFileSync('umount', ['-l', disk]));
  cpSync(embeddedDatabase().TRACEGATE_DATA_DIR, disk, { recursive: true });
  const site = await installation({ TRACEGATE_DATA_DIR: disk });
  const ledger = new Ledger(site);
  await ledger.write();
  spawnSync('dd', ['if=/dev/zero', `of=${disk}/filler`, 'bs=64k']);
  const writeUntilRefused = async () => {
    for (let round = 0; round < 200; round++) await ledger.write(Math.random().toString(36).repeat(1000));
  };
  await expect(writeUntilRefused()).rejects.toThrow(/disk is full|full disk/);
  await site.server.stop();
  rmSync(`${disk}/filler`);
  const server = await serve(site.env);
  await ledger.write();
  await ledger.expectIntact(site.env);
  await server.stop();
});
