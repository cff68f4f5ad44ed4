import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { beforeAll, expect, test } from 'vitest';
import { TABLES } from '../../src/db/dump.ts';
import { embeddedDatabase, emptyDatabase, onPostgres, scratchDir, scratchFile } from '../support/databases.ts';
import { connect, rewrite } from '../support/mcp.ts';
import { oauthClient } from '../support/oauth.ts';
import { cli, freePort, mustRun } from '../support/processes.ts';
import { storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

let app;
let before;
const file = join(scratchDir(), 'tracegate.backup');

// The source is always embedded, so that on PostgreSQL this is also the move from one kind to the other.
beforeAll(async () => {
  app = await startTracegate({ ...embeddedDatabase(), PORT: String(await freePort()) });
  const [person, client] = [await app.member('reviewer'), await oauthClient(app.url)];
  const batch = await (await app.mcp()).answer('improve-requirement', 'DI-013', [
    rewrite('DI-013', { title: 'Line\u2028break "and" \\ more\n' }),
  ]);
  before = {
    person,
    client,
    batch,
    token: await app.token(),
    tokens: await client.connect(person),
    graph: await storedGraph(app, 'demo'),
    heads: await app.command('audit verify', {}),
  };
  await mustRun(app.env, 'backup', file);
});

test('a backup taken while the server runs can be read only by its owner, and misses no table', async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const tables = await app.db.rows(
    sql`select tablename from pg_tables where schemaname = 'public' and tablename <> 'migrations'`,
  );
  expect(tables.map(({ tablename }) => tablename).sort()).toEqual(TABLES.toSorted());
});

test('a damaged file is refused, and leaves the database empty', async () => {
  const [env, whole] = [await emptyDatabase(), readFileSync(file)];
  const text = String(gunzipSync(whole));
  const flipped = Buffer.from(whole);
  flipped[2000] ^= 1;
  const damaged = [
    whole.subarray(0, -200),
    flipped,
    'hello',
    gzipSync(text.replace('Flow accuracy', 'Flow accurate')),
    gzipSync(text.slice(0, text.lastIndexOf('\n[') + 1)),
  ];
  for (const content of damaged)
    expect(await cli(env, 'restore', scratchFile('bad', content))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('damaged'),
    });
  expect((await cli(env, 'restore', scratchFile('newer', gzipSync('{"tracegateBackup": 999}\n')))).stderr).toContain(
    'newer release',
  );
  expect(await mustRun(env, 'project', 'list')).toBe('');
  await mustRun(env, 'restore', file);
  expect((await cli(env, 'restore', file)).stderr).toContain('not empty');
});

test('after a restore, tokens, sign-ins, connections and review links work, and the record verifies', async () => {
  const env = await emptyDatabase();
  await app.stop();
  await mustRun(env, 'restore', file);
  const restored = await startTracegate({ ...env, PORT: app.env.PORT });
  expect(await restored.command('audit verify', {})).toBe(before.heads);
  expect(await storedGraph(restored, 'demo')).toEqual(before.graph);
  await restored.browser().submit('/sign-in', { email: before.person.email, password: PASSWORD });
  expect((await before.person.accept(before.batch, 0)).status).toBe(303);
  for (const token of [
    before.token,
    before.tokens.access_token,
    (await before.client.refresh(before.tokens)).access_token,
  ]) {
    expect(await (await connect(restored.url, token)).statuses(before.batch)).toEqual(['accepted']);
  }
  expect((await cli(env, 'restore', file)).stderr).toContain('Stop it first');

  if (!onPostgres) return;
  const [back, again] = [embeddedDatabase(), join(scratchDir(), 'again.backup')];
  await mustRun(env, 'backup', again);
  await mustRun(back, 'restore', again);
  expect(await mustRun(back, 'audit', 'verify')).toBe(await restored.command('audit verify', {}));
});

test('a database from a newer release is refused at start', async () => {
  const newer = await startTracegate({}, { demo: false });
  await newer.db.rows(sql`insert into migrations values (999)`);
  await newer.stop();
  await expect(startTracegate(newer.env)).rejects.toThrow(/newer release.*Upgrade Tracegate/);
});
