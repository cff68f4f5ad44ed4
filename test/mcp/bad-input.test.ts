import { beforeAll, describe, expect, test } from 'vitest';
import { newItem, newLink, rewrite, rpc, toolCall } from '../support/mcp.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let token;
beforeAll(async () => {
  app = await startTracegate();
  [mcp, token] = [await app.mcp(), await app.token()];
});

const proposing = (...descriptors) => ['propose_item_actions', { descriptors }];

test.each([
  [
    'an unknown slug',
    ['get_ai_action_brief', { slug: 'derive', item: 'UN-007' }],
    ['action not configured', 'derive-design-input, generate-validation-tests', 'list_ai_actions'],
  ],
  [
    'the wrong item type',
    ['get_ai_action_brief', { slug: 'analyze-risks', item: 'UN-007' }],
    ['runs on a design-input', 'UN-007 is a user-need', 'link-existing-inputs'],
  ],
  ['an unknown item', ['get_item', { item: 'UN-0007' }], ['item_not_found', 'Nearest numbers: UN-007', 'search_items']],
  ['an unknown type', ['search_items', { type: 'requirement' }], ['unknown_type', 'user-need, design-input']],
  [
    'a mixed-up argument',
    ['get_ai_action_brief', { actionSlug: 'analyze-risks', item: 'DI-014' }],
    ['did you mean "slug"'],
  ],
  [
    'the reverse mix-up',
    ['run_ai_action', { slug: 'analyze-risks', item: 'DI-014' }],
    ['did you mean "actionSlug"', 'did you mean "sourceItemNumber"'],
  ],
  ['a bad cursor', ['search_items', { cursor: 'next' }], ['not a cursor']],
  [
    'a run with no key',
    ['run_ai_action', { actionSlug: 'analyze-risks', sourceItemNumber: 'DI-014' }],
    ['no_server_model', 'get_ai_action_brief', 'propose_item_actions'],
  ],
  ['an unknown brief', ['propose_item_actions', { briefId: 'x', descriptors: [] }], ['brief_not_found']],
  ['an unknown link type', proposing(newLink('DI-001', 'traces', 'UN-002')), ['derives-from, satisfies']],
  [
    'a reversed link',
    proposing(newLink('UN-002', 'derives-from', 'DI-001')),
    ['design-input → user-need or design-input', 'swapped: derives-from'],
  ],
  ['a link that exists', proposing(newLink('DI-001', 'derives-from', 'UN-001')), ['no_change']],
  [
    'an illegal value',
    proposing(newItem('a', 'risk', 'x', { fields: { severity: 'high' } })),
    ['negligible, minor, serious, critical, catastrophic'],
  ],
  [
    'a proposed acceptability',
    proposing(rewrite('RI-004', { fields: { acceptable: 'yes' } })),
    ['no field "acceptable"', 'hazard'],
  ],
  ['a field outside "fields"', proposing(newItem('a', 'risk', 'x', { harm: 'y' })), ['go inside "fields"']],
  ['an item with no text', proposing(newItem('a', 'risk', '  ')), ['needs a title or a description']],
  ['a NUL character', proposing(newItem('a', 'risk', 'a\0b')), ['NUL']],
  ['too many descriptors', proposing(...Array(101).fill({})), ['at most 100']],
])('%s gets a clear error, and nothing is saved', async (_case, [tool, args], expected) => {
  const text = await mcp.failure(tool, args);
  for (const part of [...expected, 'Next: ', 'Nothing was saved.']) expect(text).toContain(part);
  expect((await mcp.call('list_proposal_batches')).total).toBe(0);
});

test('a cycle of derivations is refused, though each link alone is fine', async () => {
  const batch = await mcp.propose([
    newLink('DI-001', 'derives-from', 'DI-002'),
    newLink('DI-002', 'derives-from', 'DI-003'),
    newLink('DI-003', 'derives-from', 'DI-001'),
  ]);
  expect(batch.skipped).toMatchObject([{ index: 2, message: expect.stringContaining('cycle') }]);
});

test('half a surrogate pair is stored as a replacement character', async () => {
  const { batchId } = await mcp.propose([newItem('a', 'risk', 'Cut \ud83d')], { summary: '\ud83d\0' });
  expect((await mcp.call('get_proposal_batch', { batchId })).proposals[0].descriptor.description).toBe('Cut \uFFFD');
});

test.each([
  ['malformed JSON', '{"jsonrpc": ', 400, -32700],
  ['an empty body', '', 400, expect.any(Number)],
  ['JSON that is not JSON-RPC', '{"hello": 1}', 400, expect.any(Number)],
  ['null', 'null', 400, expect.any(Number)],
  ['an oversized body', toolCall('search_items', { query: 'x'.repeat(1_100_000) }), 413, -32600],
])('%s gets a JSON-RPC error', async (_case, body, status, code) => {
  const response = await rpc(app.url, token, body);
  expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
});

describe.each([
  ['2025-11-25', {}],
  [
    '2026-07-28',
    { 'io.modelcontextprotocol/protocolVersion': '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} },
  ],
])('on protocol %s', (version, _meta) => {
  const send = ({ headers, ...init }) =>
    rpc(
      app.url,
      token,
      { method: 'tools/list', params: { _meta } },
      { headers: { 'mcp-protocol-version': version, 'mcp-method': 'tools/list', ...headers }, ...init },
    );

  test.each([
    ['a GET', { method: 'GET', body: undefined }, 405],
    ['a foreign origin', { headers: { origin: 'https://other.example' } }, 403],
    ['another content type', { headers: { 'content-type': 'text/plain' } }, 415],
    ['an unknown version', { headers: { 'mcp-protocol-version': '2001-01-01' } }, 400],
    ...(version === '2025-11-25' ? [['too narrow an Accept', { headers: { accept: 'application/json' } }, 406]] : []),
  ])('%s is refused without the code -32000', async (_case, change, status) => {
    expect((await send({})).status).toBe(200);
    const response = await send(change);
    expect(response.status).toBe(status);
    expect((await response.json()).error.code).toBeLessThan(-32000);
  });
});

test('a call over the rate limit gets a code outside the reserved range', async () => {
  const strict = await startTracegate({ TRACEGATE_RATE_LIMIT: '1' });
  const key = await strict.token();
  await rpc(strict.url, key, toolCall('get_project'));
  expect((await (await rpc(strict.url, key, toolCall('get_project'))).json()).error.code).toBe(429);
});

test('an unknown tool names the real ones', async () => {
  await expect(mcp.raw('accept_proposal')).rejects.toThrow(/no tool "accept_proposal".*list_ai_actions/);
});
