import { sql } from 'drizzle-orm';
import { beforeAll, expect, test } from 'vitest';
import { connect, rewrite, rpc, toolCall } from '../support/mcp.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
beforeAll(async () => {
  app = await startTracegate();
  mcp = await app.mcp();
});

const statusWith = async (token, body = toolCall('get_project')) => (await rpc(app.url, token, body)).status;

test('no token or a bad one gets 401 with a challenge', async () => {
  for (const token of [undefined, 'tg_wrong', 'wrong']) {
    const response = await rpc(app.url, token, toolCall('get_project'));
    expect(response.status).toBe(401);
    expect(response.headers.get('www-authenticate')).toContain(
      `resource_metadata="${app.url}/.well-known/oauth-protected-resource/mcp"`,
    );
  }
});

test('a token is prefixed, stored only as a hash, and stops working when revoked or expired', async () => {
  const [revoked, expired] = [
    await app.token('demo', { name: 'To revoke' }),
    await app.token('demo', { name: 'To expire' }),
  ];
  expect(revoked).toMatch(/^tg_[\w-]{43}$/);
  expect(JSON.stringify(await app.db.rows(sql`select * from grants, audit_entries`))).not.toContain(revoked.slice(3));
  expect([await statusWith(revoked), await statusWith(expired)]).toEqual([200, 200]);
  const [id] = (await app.command('token list', {}))
    .split('\n')
    .find((line) => line.includes('To revoke'))
    .split('\t');
  await app.command('token revoke', { id });
  await app.db.rows(sql`update grants set expires_at = now() where name = 'To expire'`);
  expect([await statusWith(revoked), await statusWith(expired)]).toEqual([401, 401]);
});

test('a read token sees only read tools, and gets 403 naming the scope for the others', async () => {
  const token = await app.token('demo', { scopes: 'read' });
  const { client } = await connect(app.url, token);
  const generating = ['get_ai_action_brief', 'run_ai_action', 'propose_item_actions'];
  const listed = (await client.listTools()).tools.map(({ name }) => name);
  expect(listed).toHaveLength(9);
  for (const name of generating) {
    expect(listed).not.toContain(name);
    const response = await rpc(app.url, token, toolCall(name));
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([
      403,
      expect.stringContaining('error="insufficient_scope"'),
    ]);
    expect((await response.json()).error_description).toContain('"generate"');
  }
  const smuggled = [toolCall('get_project'), toolCall('propose_item_actions', { descriptors: [] })].map((call, id) => ({
    jsonrpc: '2.0',
    id,
    ...call,
  }));
  expect(await statusWith(token, JSON.stringify(smuggled))).toBe(403);
});

test("one project's token reaches nothing of another, even by UUID", async () => {
  const outsider = await app.mcp(await app.project(itemTable(['A-1', 'user-need', 'Own', ''])));
  const { id } = await mcp.call('get_item', { item: 'UN-007' });
  const { briefId } = await mcp.call('get_ai_action_brief', { slug: 'derive-design-input', item: id });
  const batch = await mcp.propose([rewrite(id, { title: 'Mine' })]);
  const attempts = [
    ['get_item', { item: id }, 'item_not_found'],
    ['get_item', { item: 'UN-007' }, 'item_not_found'],
    ['get_impact', { item: id }, 'item_not_found'],
    ['get_ai_action_brief', { slug: 'derive-design-input', item: id }, 'item_not_found'],
    ['list_proposal_batches', { item: id }, 'item_not_found'],
    ['propose_item_actions', { descriptors: [rewrite(id, { title: 'Theirs' })] }, 'item_not_found'],
    ['propose_item_actions', { briefId, descriptors: [] }, 'brief_not_found'],
    ['propose_item_actions', { replacesBatchId: batch.batchId, descriptors: [] }, 'batch_not_found'],
    ['get_proposal_batch', { batchId: batch.batchId }, 'batch_not_found'],
  ];
  for (const [tool, args, code] of attempts) expect(await outsider.failure(tool, args)).toContain(code);
  expect((await outsider.call('search_items', { query: id })).total).toBe(0);
  expect((await outsider.call('list_proposal_batches')).total).toBe(0);
  expect(await mcp.statuses(batch)).toEqual(['pending']);
});

test("nobody can replace another person's batch", async () => {
  const batch = await mcp.propose([rewrite('DI-003', { title: 'Mine' })]);
  const colleague = await connect(app.url, await app.token('demo', { user: (await app.member('author')).email }));
  expect(
    await colleague.failure('propose_item_actions', { replacesBatchId: batch.batchId, descriptors: [] }),
  ).toContain('forbidden');
});

test('neither a bearer token nor a cross-site post can decide', async () => {
  const batch = await mcp.propose([rewrite('DI-004', { title: 'Changed' })]);
  const reviewer = await app.member('admin');
  const path = `${batch.reviewLink}/all/accept`;
  const authorization = `Bearer ${await app.token('demo', { user: reviewer.email })}`;
  expect((await app.browser().post(path, { position: 0 }, { origin: app.url, authorization })).status).toBe(401);
  for (const headers of [
    { origin: 'https://elsewhere.example' },
    { origin: 'null' },
    { origin: 'http://localhost:1' },
    { 'sec-fetch-site': 'cross-site' },
    {},
  ]) {
    expect((await reviewer.post(path, { position: 0 }, headers)).status).toBe(403);
  }
  expect((await (await app.member('author')).accept(batch, 0)).status).toBe(403);
  expect(await mcp.statuses(batch)).toEqual(['pending']);
  expect((await reviewer.accept(batch, 0)).status).toBe(303);
});
