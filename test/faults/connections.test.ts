// The pool has ten connections. Whatever waits must not use them up, or every other call waits too.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql as statement } from 'drizzle-orm';
import postgres from 'postgres';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/db/database.ts';
import { openPostgres } from '../../src/db/postgres.ts';
import { postgresDatabase } from '../support/databases.ts';
import { newItem } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { installation, Ledger, until } from './support.ts';

let database;
let api;
beforeAll(async () => {
  [database, api] = [await startPostgres(), await startMessagesApi()];
});
afterAll(() => database.remove());

/** An installation, with a look at its database from outside. */
async function watched(urlOptions = '') {
  const { DATABASE_URL } = await postgresDatabase(database.url);
  const site = await installation({ DATABASE_URL: DATABASE_URL + urlOptions, ...api.env });
  const sql = postgres(DATABASE_URL);
  onTestFinished(() => sql.end());
  const busy = () =>
    sql`select wait_event_type from pg_stat_activity
        where application_name = 'tracegate' and datname = current_database() and state <> 'idle'`;
  const blocked = async () => (await busy()).filter((row) => row.wait_event_type === 'Lock');
  return { ...site, sql, busy, blocked };
}

test('200 runs in flight hold no database connection, other calls go on, and all finish at once', async () => {
  const site = await watched();
  const { mcp, reviewer } = site;
  const positions = Array.from({ length: 100 }, (_, n) => n);
  await reviewer.accept(
    await mcp.propose(positions.map((n) => newItem(`n${n}`, 'design-input', `Input ${n}`))),
    positions,
  );
  const { items } = await mcp.call('search_items', { type: 'design-input', limit: 100 });
  const release = api.hold();
  const runs = ['analyze-risks', 'verify-design-input'].flatMap((actionSlug) =>
    items.map(({ number }) => mcp.call('run_ai_action', { actionSlug, sourceItemNumber: number })),
  );
  await until(() => expect(api.requests).toHaveLength(200));

  await until(async () => expect(await site.busy()).toHaveLength(0));
  await new Ledger(site).write();
  release(replies.answer([]));
  expect(new Set((await Promise.all(runs)).map(({ batchId }) => batchId)).size).toBe(200);
});

test('a lease renewal that is held up is not joined by the next ones', async () => {
  const { mcp, sql, blocked } = await watched();
  const release = api.hold();
  const run = mcp.call('run_ai_action', { actionSlug: 'analyze-risks', sourceItemNumber: 'DI-014' });
  await until(() => expect(api.requests).toHaveLength(1));
  await sql.begin(async (holder) => {
    await holder`select from runs for update`;
    await until(async () => expect(await blocked()).not.toHaveLength(0));
    // Long enough for two more renewals to fall due.
    await sleep(2500);
    expect(await blocked()).toHaveLength(1);
  });
  release(replies.answer([]));
  expect((await run).sourceItemNumber).toBe('DI-014');
});

test('while a long import holds a project, thirty waiting proposals take one connection and reads go on', async () => {
  const { mcp, sql, blocked } = await watched();
  let proposals;
  await sql.begin(async (holder) => {
    await holder`select from projects for no key update`;
    proposals = Array.from({ length: 30 }, (_, n) => mcp.propose([newItem('a', 'design-input', `Input ${n}`)]));
    await until(async () => expect(await blocked()).not.toHaveLength(0));
    await sleep(1000);
    expect(await blocked()).toHaveLength(1);
    expect((await mcp.call('get_ai_action_brief', { slug: 'analyze-risks', item: 'DI-014' })).brief).toContain(
      'DI-014',
    );
  });
  expect(new Set((await Promise.all(proposals)).map(({ batchId }) => batchId)).size).toBe(30);
});

test('while an import holds the audit record, twenty new tokens take one connection', async () => {
  const { mcp, reviewer, sql, blocked } = await watched();
  let posts;
  await sql.begin(async (holder) => {
    await holder`select pg_advisory_xact_lock(hashtextextended('audit ' || id, 0)) from projects`;
    const form = { project: 'demo', name: 'Token', scopes: 'read', expires: '1d' };
    posts = Array.from({ length: 20 }, () => reviewer.post('/account/tokens', form));
    await until(async () => expect(await blocked()).not.toHaveLength(0));
    await sleep(1000);
    expect(await blocked()).toHaveLength(1);
    await mcp.call('get_project');
  });
  expect((await Promise.all(posts)).map(({ status }) => status)).toEqual(Array(20).fill(303));
});

test("a replica that freezes in mid-write loses the project's lock, and recovers when it thaws", async () => {
  const site = await watched('?idle_in_transaction_session_timeout=3000');
  const { mcp, server, sql, busy, blocked } = site;
  let frozenCall;
  await sql.begin(async (holder) => {
    await holder`select from projects for no key update`;
    frozenCall = mcp.failure('propose_item_actions', { descriptors: [newItem('a', 'design-input', 'Frozen')] });
    await until(async () => expect(await blocked()).toHaveLength(1));
    server.child.kill('SIGSTOP');
  });
  // A newcomer can take a row's lock ahead of a waiter that has not woken yet, so see the frozen replica get it first.
  await until(async () => expect(await busy()).toEqual([{ wait_event_type: 'Client' }]));
  await sql`select from projects for no key update`;
  server.child.kill('SIGCONT');
  expect(await frozenCall).toContain('The database cannot be reached');
  await new Ledger(site).write();
});

test('a write may idle for five minutes, where the operator has set no limit', async () => {
  const db = new Database(await openPostgres(database.url));
  onTestFinished(() => db.driver.close());
  const limit = async () =>
    (await db.rows(statement`select current_setting('idle_in_transaction_session_timeout') as it`))[0].it;
  expect([await db.queued('project', limit), await db.snapshot(limit)]).toEqual(['5min', '0']);
});
