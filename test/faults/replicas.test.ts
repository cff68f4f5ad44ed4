import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { postgresDatabase } from '../support/databases.ts';
import { connect, newItem, rewrite, rpc, toolCall } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { oauthClient } from '../support/oauth.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { freePort, mustRun } from '../support/processes.ts';
import { startProxy } from '../support/proxy.ts';
import { visitor } from '../support/web.ts';
import { installation, Ledger, serve, until } from './support.ts';

let database;
let api;
beforeAll(async () => {
  [database, api] = [await startPostgres(), await startMessagesApi()];
});
afterAll(() => database.remove());

const job = (item) => ({ actionSlug: 'analyze-risks', sourceItemNumber: item });

test('while PostgreSQL restarts under load the errors are clear, and then it recovers by itself', async () => {
  const site = await installation(await postgresDatabase(database.url));
  const [ledger, errors] = [new Ledger(site), new Set()];
  let writing = true;
  const writers = [1, 2, 3, 4].map(async () => {
    while (writing) await ledger.write().catch(({ message }) => sleep(20, errors.add(message)));
  });
  for (let round = 0; round < 3; round++) {
    const before = ledger.accepted.size;
    await until(() => expect(ledger.accepted.size).toBeGreaterThan(before + 10));
    await database.control('stop');
    expect([
      (await fetch(`${site.server.url}/readyz`)).status,
      (await fetch(`${site.server.url}/healthz`)).status,
    ]).toEqual([503, 200]);
    await database.control('start');
  }
  const before = ledger.accepted.size;
  await until(() => expect(ledger.accepted.size).toBeGreaterThan(before + 10));
  writing = false;
  await Promise.all(writers);
  expect(errors.size).toBeGreaterThan(0);
  expect([...errors].filter((message) => !message.includes('The database cannot be reached'))).toEqual([]);
  await ledger.expectIntact(site.env);
});

describe('two replicas started together behind a round-robin proxy', () => {
  let env;
  let url;
  let replicas;
  let root;
  const targets = [];
  const tokenFor = (...more) =>
    mustRun(env, 'token', 'create', '--project', 'demo', '--scopes', 'read,generate', ...more);
  const onEach = async (token) => Promise.all(targets.map((target) => connect(target, token)));

  beforeAll(async () => {
    url = await startProxy(targets);
    env = { ...(await postgresDatabase(database.url)), ...api.env, PUBLIC_URL: url, TRACEGATE_RUN_RATE_LIMIT: '6' };
    const ports = [await freePort(), await freePort()];
    targets.push(...ports.map((port) => `http://127.0.0.1:${port}`));
    replicas = await Promise.all(ports.map((port) => serve({ ...env, PORT: String(port) })));
    root = visitor(url);
    await root.setUp(replicas[0]);
  });

  test('migrate once, with one sample project and one signing key', async () => {
    expect(await mustRun(env, 'project', 'list')).toMatch(/^demo\t[^\n]+$/);
    expect((await (await fetch(`${url}/api/auth/jwks`)).json()).keys).toHaveLength(1);
  });

  test('share OAuth, and a revocation holds on both at once', async () => {
    const client = await oauthClient(url);
    const { access_token } = await client.refresh(await client.connect(root));
    const statuses = () =>
      Promise.all(targets.map(async (target) => (await rpc(target, access_token, toolCall('get_project'))).status));
    expect(await statuses()).toEqual([200, 200]);
    await root.submit('/account/revoke', { id: (await mustRun(env, 'token', 'list')).split('\t')[0] });
    expect(await statuses()).toEqual([401, 401]);
  });

  test('give fresh briefs and search results', async () => {
    const clients = await onEach(await tokenFor());
    for (const word of ['quartz', 'zircon']) {
      await root.accept(await clients[0].propose([rewrite('DI-001', { title: word })]), 0);
      const briefs = [];
      for (const client of clients) {
        expect((await client.call('search_items', { query: word })).items).toMatchObject([{ number: 'DI-001' }]);
        const { brief, briefId } = await client.call('get_ai_action_brief', {
          slug: 'link-existing-inputs',
          item: 'UN-001',
        });
        briefs.push(brief.replaceAll(briefId, ''));
      }
      expect(briefs).toEqual([expect.stringContaining(word), briefs[0]]);
    }
  });

  test('apply a proposal once, and number items distinctly, when 20 accepts reach both at once', async () => {
    const [client] = await onEach(await tokenFor());
    const twenty = Array.from({ length: 20 }, (_, n) => n);
    const batch = await client.propose([...twenty, 20].map((n) => newItem(`n${n}`, 'design-output', `Output ${n}`)));
    const accepting = async (positions) =>
      (await Promise.all(positions.map((position) => root.accept(batch, position)))).map(({ status }) => status).sort();
    expect(await accepting(Array(20).fill(20))).toEqual([303, ...Array(19).fill(409)]);
    expect(await accepting(twenty)).toEqual(Array(20).fill(303));
    const { proposals } = await client.call('get_proposal_batch', { batchId: batch.batchId });
    expect(new Set(proposals.map(({ itemNumber }) => itemNumber)).size).toBe(21);
    await mustRun(env, 'audit', 'verify');
  });

  test('join one run, and share the limit on runs', async () => {
    const token = await tokenFor('--user', 'root@example.com');
    const release = api.hold();
    const joined = Promise.all((await onEach(token)).map((client) => client.call('run_ai_action', job('DI-014'))));
    await until(() => expect(api.requests).toHaveLength(1));
    const sql = postgres(env.DATABASE_URL);
    await until(async () => expect(await sql`select from runs where wanted_until > now()`).toHaveLength(1));
    await sql.end();
    release(replies.answer([]));
    expect([new Set((await joined).map(({ batchId }) => batchId)).size, api.requests.length]).toEqual([1, 1]);
    const statuses = [];
    for (let n = 1; n <= 6; n++)
      statuses.push(
        await rpc(url, token, toolCall('run_ai_action', job(`DI-00${n}`))).then(
          async (response) => (await response.text()) && response.status,
        ),
      );
    expect(statuses).toEqual([200, 200, 200, 200, 429, 429]);
  });

  test('one killed in mid-run blocks no later run, and one told to stop finishes its call', async () => {
    const [doomed, survivor] = await onEach(await tokenFor());
    const release = api.hold();
    doomed.call('run_ai_action', job('DI-015')).catch(() => {});
    await until(() => expect(api.requests).toHaveLength(1));
    await replicas[0].stop('SIGKILL');
    const later = survivor.call('run_ai_action', job('DI-015'));
    await until(() => expect(api.requests).toHaveLength(2));
    const stopping = replicas[1].stop('SIGTERM');
    await until(() => expect(fetch(`${targets[1]}/readyz`)).rejects.toThrow());
    release(replies.answer([]));
    expect([(await later).sourceItemNumber, (await stopping).code]).toEqual(['DI-015', 0]);
  });
});
