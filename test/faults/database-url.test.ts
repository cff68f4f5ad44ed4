// What DATABASE_URL may lead to, and what it may hold.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../src/db/postgres.ts';
import { postgresDatabase, scratchDir } from '../support/databases.ts';
import { oauthClient } from '../support/oauth.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { cli, mustRun } from '../support/processes.ts';
import { installation, Ledger } from './support.ts';

let database;
let pooler;
beforeAll(async () => {
  database = await startPostgres();
  pooler = await startPgBouncer(database.url);
});
afterAll(() => {
  pooler.stop();
  return database.remove();
});

const pooled = async () => ({ DATABASE_URL: pooler.before((await postgresDatabase(database.url)).DATABASE_URL) });

test('through PgBouncer in transaction mode: thirty callers at once, sign-in, backup and restore', async () => {
  const site = await installation(await pooled());
  const ledger = new Ledger(site);
  async function work() {
    await site.mcp.call('get_ai_action_brief', { slug: 'analyze-risks', item: 'DI-014' });
    await ledger.write();
  }
  for (let round = 0; round < 2; round++) await Promise.all(Array.from({ length: 30 }, work));
  await ledger.expectIntact(site.env);

  const client = await oauthClient(site.server.url);
  const tokens = await client.connect(site.reviewer);
  expect(await Promise.all([1, 2, 3].map(() => client.refresh(tokens)))).toMatchObject(Array(3).fill({ status: 200 }));

  const [file, copy] = [join(scratchDir(), 'backup'), await pooled()];
  await mustRun(site.env, 'backup', file);
  await mustRun(copy, 'restore', file);
  expect(await mustRun(copy, 'audit', 'verify')).toBe(await mustRun(site.env, 'audit', 'verify'));
}, 120_000);

test('a direct connection keeps its prepared statements, and a pooled one has none', async () => {
  async function prepares(url) {
    const driver = await openPostgres(url);
    onTestFinished(() => driver.close());
    return driver.orm.$client.options.prepare;
  }
  expect([await prepares(database.url), await prepares(pooler.before(database.url))]).toEqual([true, false]);
});

const withPassword = (url) => Object.assign(new URL(url), { password: 'hunter2' }).href;

test.each([
  ['an unknown option', () => `${database.url}?pgbouncer=true`, /has the option "pgbouncer".*Remove it/],
  ['an unknown option, at a pooler', () => `${pooler.before(database.url)}?schema=public`, /has the option "schema"/],
  ['a bad value', () => `${database.url}?target_session_attrs=nonsense`, /DATABASE_URL cannot be used/],
  ['a missing database', () => `${database.url}_missing`, /the server answered: database ".*" does not exist/],
  ['TLS that the server lacks', () => `${database.url}?sslmode=require`, /cannot be reached|connecting failed/],
])('%s gets one line, without the password', async (_case, url, expected) => {
  const { code, stderr } = await cli({ PORT: '0', DATABASE_URL: withPassword(url()) }, 'serve');
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(expected)]]);
  expect(stderr).not.toContain('hunter2');
});
