import { sql } from 'drizzle-orm';
import { beforeAll, describe, expect, test } from 'vitest';
import { TOOLS } from '../../src/mcp/catalogue.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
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

describe.each(['1.x', '2.x'])('with the %s client', (version) => {
  test.each(SAMPLE_REQUESTS)('$slug on $item works by brief and on the server', async ({ slug, item, descriptors }) => {
    const client = await app.mcp('demo', version);
    const { type } = await client.call('get_item', { item });
    const { actions, serverModel } = await client.call('list_ai_actions', { sourceItemType: type });
    expect(actions.map((action) => action.slug)).toContain(slug);
    expect(serverModel).toBe(true);

    api.reply = replies.answer(descriptors);
    const batches = [
      await client.answer(slug, item, descriptors),
      await client.call('run_ai_action', { actionSlug: slug, sourceItemNumber: item }),
    ];
    for (const batch of batches) {
      expect(batch).toMatchObject({
        descriptorCount: descriptors.length,
        skippedCount: 0,
        actionSlug: slug,
        sourceItemNumber: item,
      });
      expect(batch.reviewLink).toBe(`${app.url}/p/demo/changes/${batch.batchId}`);
      expect(await client.statuses(batch)).toEqual(descriptors.map(() => 'pending'));
    }
  });
});

test('calling every tool leaves the graph as it was', async () => {
  const graph = () =>
    Promise.all(
      ['items', 'links', 'revisions', 'projects'].map((table) =>
        app.db.rows(sql.raw(`select t::text from ${table} t order by 1`)),
      ),
    );
  const before = await graph();
  const { slug, item, descriptors } = SAMPLE_REQUESTS[3];
  api.reply = replies.answer(descriptors);
  const { batchId } = await mcp.propose([rewrite('DI-001', { title: 'Changed' })]);
  const calls = {
    list_ai_actions: {},
    get_ai_action_brief: { slug, item },
    run_ai_action: { actionSlug: slug, sourceItemNumber: item },
    propose_item_actions: {
      descriptors: [...descriptors, { op: 'remove_link', from: 'DI-001', linkType: 'derives-from', to: 'UN-001' }],
    },
    get_item: { item },
    search_items: { query: 'alarm' },
    get_project: {},
    get_trace_gaps: {},
    get_impact: { item },
    get_changes: { since: '2000-01-01' },
    list_proposal_batches: {},
    get_proposal_batch: { batchId },
  };
  expect(Object.keys(calls)).toEqual(TOOLS.map((tool) => tool.listing.name));
  for (const [name, args] of Object.entries(calls)) {
    const { content, structuredContent } = await mcp.raw(name, args);
    const { brief = '', ...facts } = structuredContent;
    expect(content[0].text).toContain(brief);
    expect(content[0].text).toContain(JSON.stringify(facts));
  }
  expect(await graph()).toEqual(before);
});

describe('proposing', () => {
  test('skips what is invalid or beyond the action, and whatever depends on it', async () => {
    const batch = await mcp.answer('derive-design-input', 'UN-007', [
      newLink('good', 'derives-from', 'UN-007'),
      newItem('good', 'design-input', 'The pump shall dim its display.'),
      newItem('bad', 'risk', 'Not this action’s job.'),
      newLink('bad', 'derives-from', 'UN-007'),
      rewrite('DI-001', { title: 'Not allowed either' }),
      newItem('DI-002', 'design-input', 'The ref is a number.'),
      { ...newItem('x', 'design-input', 'No rationale.'), rationale: undefined },
      'not an object',
      newLink('DI-001', 'verifies', 'UN-007'),
    ]);
    expect(batch.descriptorCount).toBe(2);
    expect(batch.skipped.map(({ index, code }) => [index, code])).toEqual([
      [2, 'not_allowed_by_action'],
      [3, 'depends_on_skipped'],
      [4, 'not_allowed_by_action'],
      [5, 'invalid_descriptor'],
      [6, 'invalid_descriptor'],
      [7, 'invalid_descriptor'],
      [8, 'not_allowed_by_action'],
    ]);
  });

  test("holds an answer to the action's number of items", async () => {
    const needs = ['a', 'b', 'c'].map((ref) => newItem(ref, 'user-need', `The nurse needs ${ref}.`));
    expect((await mcp.answer('trace-to-needs', 'DI-017', needs)).skipped).toMatchObject([
      { index: 2, message: expect.stringContaining('at most 2') },
    ]);
  });

  test('a link never falls to another item when its own was skipped, and is not both made and removed', async () => {
    const twice = [
      newItem('a', 'risk', 'First.'),
      newItem('a', 'risk', 'Second.'),
      newLink('a', 'arises-from', 'UN-001'),
    ];
    const both = [
      newLink('DI-001', 'derives-from', 'UN-001'),
      { ...newLink('DI-001', 'derives-from', 'UN-001'), op: 'remove_link' },
    ];
    const { skipped } = await mcp.propose([
      ...twice,
      ...both,
      newItem('b', 'risk', 'x', { fields: { '\ud83d': 'x' } }),
    ]);
    expect(skipped.map(({ index }) => index)).toEqual([1, 2, 3, 5]);
  });

  test('an empty list is a batch of 0 with its summary', async () => {
    const batch = await mcp.answer('analyze-risks', 'DI-012', [], { summary: 'No path to harm.' });
    expect(await mcp.call('get_proposal_batch', { batchId: batch.batchId })).toMatchObject({
      summary: 'No path to harm.',
      proposals: [],
    });
  });

  test('a repeat returns the pending batch, even when the list arrives as a JSON string', async () => {
    const descriptors = [newLink('DI-017', 'derives-from', 'UN-003')];
    const first = await mcp.propose(descriptors);
    expect(first).toMatchObject({ actionSlug: null, sourceItemNumber: null });
    expect((await mcp.propose(JSON.stringify(descriptors))).batchId).toBe(first.batchId);
  });

  test('a replacement supersedes only if it is saved', async () => {
    const first = await mcp.propose([rewrite('DI-002', { title: 'First try' })]);
    await mcp.failure('propose_item_actions', {
      descriptors: [rewrite('DI-999', { title: 'x' })],
      replacesBatchId: first.batchId,
    });
    expect(await mcp.statuses(first)).toEqual(['pending']);
    await mcp.propose([rewrite('DI-002', { title: 'Second try' })], { replacesBatchId: first.batchId });
    expect(await mcp.statuses(first)).toEqual(['superseded']);
  });

  test('batches can be listed by item and status', async () => {
    const { batchId } = await mcp.propose([rewrite('DO-003', { title: 'Sounder' })]);
    expect(await mcp.call('list_proposal_batches', { item: ' do-003 ', status: 'pending' })).toMatchObject({
      total: 1,
      batches: [{ batchId, counts: { pending: 1 } }],
    });
    expect((await mcp.call('list_proposal_batches', { item: 'DO-003', status: 'accepted' })).total).toBe(0);
  });
});
