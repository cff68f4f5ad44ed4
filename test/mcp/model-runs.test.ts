import { sql } from 'drizzle-orm';
import { beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { onPostgres } from '../support/databases.ts';
import { newItem, newLink, rpc, toolCall } from '../support/mcp.ts';
import { API_KEY, replies, startMessagesApi } from '../support/messages-api.ts';
import { SAMPLE_REQUESTS } from '../support/samples.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let api;
let mcp;
beforeAll(async () => {
  api = await startMessagesApi();
  app = await startTracegate(api.env);
  mcp = await app.mcp();
});
beforeEach(() => {
  api.requests = [];
});

const job = { actionSlug: 'analyze-risks', sourceItemNumber: 'DI-014' };
const good = replies.answer(SAMPLE_REQUESTS[1].descriptors);
const batchCount = async (client = mcp) => (await client.call('list_proposal_batches')).total;
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/** Starts a run, and resolves once the server has reported progress on it. */
async function started(client) {
  const cancel = new AbortController();
  let result;
  await new Promise((onprogress) => {
    result = client.call('run_ai_action', job, { signal: cancel.signal, onprogress }).catch((error) => error);
  });
  return { result, cancel: () => cancel.abort() };
}

test("a run streams the same task and data as a client's brief, with cached instructions", async () => {
  const { brief, briefId } = await mcp.call('get_ai_action_brief', {
    slug: job.actionSlug,
    item: job.sourceItemNumber,
  });
  api.reply = good;
  await mcp.call('run_ai_action', job);
  const [{ path, headers, body }] = api.requests;
  expect([path, headers.authorization]).toEqual(['/v1/messages', `Bearer ${API_KEY}`]);
  expect(body).toMatchObject({
    model: 'claude-sonnet-5-6',
    stream: true,
    system: [{ cache_control: { type: 'ephemeral' } }],
    output_config: { format: { type: 'json_schema' } },
  });
  const text = body.system[0].text + body.messages[0].content;
  const sent = text.replaceAll(/project-data-([\w-]+)/.exec(text)[1], briefId);
  for (const part of [/## Task.*## What you may propose/s, /## Project data.*<\/project-data-/s])
    expect(part.exec(sent)[0]).toBe(part.exec(brief)[0]);
});

test('fields may come as a list, and invalid descriptors are skipped', async () => {
  const fields = [
    { name: 'severity', value: 'Serious' },
    { name: 'harm', value: null },
  ];
  api.reply = replies.answer([
    newItem('a', 'risk', 'A bubble passes.', { fields, from: '' }),
    newLink('a', 'arises-from', 'DI-999'),
  ]);
  const batch = await mcp.call('run_ai_action', job);
  expect(batch).toMatchObject({ descriptorCount: 1, skipped: [{ index: 1, code: 'item_not_found' }] });
  expect(
    (await mcp.call('get_proposal_batch', { batchId: batch.batchId })).proposals[0].descriptor.fields.severity,
  ).toBe('serious');
});

test.each([
  ['a refusal', replies.text('I cannot help.', 'refusal'), /model_refused/],
  ['truncation', replies.text('{"summary": "", "descriptors": []}', 'max_tokens'), /model_truncated/],
  ['malformed JSON', replies.text('{"summary": "x", "descriptors": [{"op": "a", : 1}]}'), /model_malformed/],
  ['only invalid descriptors', replies.answer([{ op: 'delete' }]), /no_valid_descriptors/],
  ['a 401', replies.status(401, 'authentication_error'), /model_auth.*ANTHROPIC_API_KEY/],
  ['a 404', replies.status(404, 'not_found_error'), /404.*TRACEGATE_MODEL/],
  ['a 429 with a long wait', replies.status(429, 'rate_limit_error', { 'retry-after': '90' }), /rate limit.*90 s/],
  ['a 529', replies.status(529, 'overloaded_error'), /overloaded/],
  ['an overload in mid-stream', replies.overloadedMidway(), /overloaded/],
  ['a stream broken midway', replies.partly((res) => res.destroy()), /stream broke/],
  ['a stream that ends early', replies.partly((res) => res.end()), /stream broke/],
])('%s is reported, and nothing is saved', async (_case, reply, expected) => {
  const before = await batchCount();
  api.reply = reply;
  const text = await mcp.failure('run_ai_action', job);
  expect(text).toMatch(expected);
  expect(text).toContain('Nothing was saved.');
  expect(text + app.logged.join('')).not.toContain(API_KEY);
  expect(await batchCount()).toBe(before);
});

test.each([
  ['a 500', replies.status(500, 'api_error'), /failed on its side \(500\)/],
  ['a 500 in mid-stream', replies.failingMidway('api_error'), /failed on its side/],
  ["a gateway's error page", (res) => res.writeHead(502, { 'retry-after-ms': '5' }).end('<html>'), /its side \(502\)/],
  ['an empty balance', replies.badRequest('Your credit balance is too low to access the API.'), /model_billing/],
  ['a 402', replies.status(402, 'billing_error'), /model_billing/],
])('%s does not blame the settings', async (_case, reply, expected) => {
  api.reply = reply;
  const text = await mcp.failure('run_ai_action', job);
  expect(text).toMatch(expected);
  expect(text).not.toMatch(/ANTHROPIC_|TRACEGATE_/);
});

test('an answer that missed the schema is asked for once more, and no more', async () => {
  const missed = replies.text('{"summary": "Discard me", "descriptors": []}', 'schema_enforcement_failed');
  api.reply = replies.inTurn(missed, replies.answer([], 'Second try'));
  expect((await mcp.call('run_ai_action', job)).summary).toBe('Second try');
  expect(api.requests.map(({ body }) => body)).toEqual([api.requests[0].body, api.requests[0].body]);

  const before = await batchCount();
  api.reply = missed;
  expect(await mcp.failure('run_ai_action', job)).toMatch(/model_malformed.*Twice/);
  expect([api.requests.length, await batchCount()]).toEqual([4, before]);
});

test.each([
  ['claude-sonnet-5-6', ['low', 'low']],
  ['claude-haiku-4-5', [undefined, undefined]],
  // Not known to refuse it, so it is asked once.
  ['claude-opus-4-1', ['low', undefined, undefined]],
])('two runs on %s are sent with the efforts %j', async (TRACEGATE_MODEL, efforts) => {
  const client = await (await startTracegate({ ...api.env, TRACEGATE_MODEL })).mcp();
  api.reply = good;
  await client.call('run_ai_action', job);
  await client.call('run_ai_action', job);
  expect(api.requests.map(({ body }) => body.output_config.effort)).toEqual(efforts);
});

test('a stalled stream is abandoned at the deadline', async () => {
  const hurried = await (await startTracegate({ ...api.env, TRACEGATE_RUN_TIMEOUT_MS: '4000' })).mcp();
  await hurried.call('get_ai_action_brief', { slug: job.actionSlug, item: job.sourceItemNumber });
  api.reply = replies.partly(() => {});
  expect(await hurried.failure('run_ai_action', job)).toMatch(/model_timeout.*4 s/);
  await until(() => expect(api.requests[0].abandoned).toBe(true));
  expect(await batchCount(hurried)).toBe(0);
});

/** Asks for a run, and drops the connection once the model has been asked. */
async function startAndDrop(args) {
  const dropped = new AbortController();
  rpc(app.url, await app.token(), toolCall('run_ai_action', args), { signal: dropped.signal })
    .then((response) => response.text())
    .catch(() => {});
  await until(() => expect(api.requests).toHaveLength(1));
  const linesBefore = app.logged.length;
  dropped.abort();
  await until(() => expect(app.logged.slice(linesBefore).join('')).toContain('"path":"/mcp"'));
}

test('a run whose caller left is not handed out again once its batch is dismissed', async () => {
  const [release, reviewer] = [api.hold(), await app.member('reviewer')];
  const other = { ...job, sourceItemNumber: 'DI-005' };
  await startAndDrop(other);
  release(replies.answer([newItem('a', 'risk', 'It leaks.')]));
  await until(async () => expect(await app.db.rows(sql`select 1 from runs where outcome is null`)).toHaveLength(0));
  const [saved] = (await mcp.call('list_proposal_batches')).batches;
  await reviewer.dismiss(saved, 0);
  expect((await mcp.call('run_ai_action', other)).batchId).not.toBe(saved.batchId);
});

describe.each([
  ['one server', () => app],
  ...(onPostgres ? [['two replicas', () => startTracegate({ ...app.env, PUBLIC_URL: app.url })]] : []),
])('on %s', (_setting, startOther) => {
  let other;
  let isReplica;
  beforeAll(async () => {
    const server = await startOther();
    [other, isReplica] = [await server.mcp(), server !== app];
  });
  const joined = () =>
    isReplica &&
    until(async () =>
      expect(await app.db.rows(sql`select 1 from runs where outcome is null and wanted_until > now()`)).toHaveLength(1),
    );

  test('a repeated call joins the first: one model call, one batch', async () => {
    const [release, before] = [api.hold(), await batchCount()];
    const first = await started(mcp);
    await until(() => expect(api.requests).toHaveLength(1));
    const second = await started(other);
    await joined();
    release(good);
    expect((await second.result).batchId).toBe((await first.result).batchId);
    expect([api.requests.length, await batchCount()]).toEqual([1, before + 1]);
  });

  test('the model call goes on while anyone waits, and stops when the last one cancels', async () => {
    const before = await batchCount();
    api.hold();
    const first = await started(mcp);
    await until(() => expect(api.requests).toHaveLength(1));
    const second = await started(other);
    await joined();
    first.cancel();
    await new Promise((resolve) => setTimeout(resolve, 1200));
    expect(api.requests[0].abandoned).toBe(false);
    second.cancel();
    await until(() => expect(api.requests[0].abandoned).toBe(true));
    await until(async () => expect(await app.db.rows(sql`select 1 from runs where lease is not null`)).toHaveLength(0));
    expect(await batchCount()).toBe(before);
  });

  test("a 2025 client's dropped connection loses nothing, and its repeat gets that batch", async () => {
    const [release, before] = [api.hold(), await batchCount()];
    await startAndDrop(job);
    release(good);
    await until(async () => expect(await app.db.rows(sql`select 1 from runs where outcome is null`)).toHaveLength(0));
    expect(await batchCount()).toBe(before + 1);
    const [saved] = (await mcp.call('list_proposal_batches')).batches;
    expect((await other.call('run_ai_action', job)).batchId).toBe(saved.batchId);
    expect(api.requests).toHaveLength(1);
    expect((await other.call('run_ai_action', job)).batchId).not.toBe(saved.batchId);
  });
});
