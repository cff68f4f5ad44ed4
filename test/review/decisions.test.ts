import { beforeAll, describe, expect, test } from 'vitest';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { SAMPLE_REQUESTS } from '../support/samples.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let reviewer;
beforeAll(async () => {
  app = await startTracegate();
  [mcp, reviewer] = [await app.mcp(), await app.member('reviewer')];
});

const item = (number) => mcp.call('get_item', { item: number });
const proposals = async ({ batchId }) => (await mcp.call('get_proposal_batch', { batchId })).proposals;
const draft = (text) => [newItem('a', 'design-input', text), newLink('a', 'derives-from', 'UN-008')];

test('accepting a link brings its new item, and says so', async () => {
  const batch = await mcp.propose(draft('The pump shall have no seams.'));
  await reviewer.accept(batch, 1);
  expect((await reviewer.get(batch.reviewLink)).words).toContain('Accepted 1 new item and 1 link. Created DI-019.');
  expect(await proposals(batch)).toMatchObject([{ status: 'accepted', itemNumber: 'DI-019' }, { status: 'accepted' }]);
  expect(await item('di-019')).toMatchObject({
    revision: 1,
    links: [{ from: 'DI-019', linkType: 'derives-from', to: 'UN-008', suspect: false }],
  });
});

test('dismissing an item dismisses its links, and reopening it brings them back', async () => {
  const batch = await mcp.propose(draft('The pump shall be blue.'));
  await reviewer.dismiss(batch, 0, { quickReason: 'Out of scope', reason: 'colour is free' });
  expect(await proposals(batch)).toMatchObject([
    { status: 'dismissed', reason: 'Out of scope: colour is free' },
    { status: 'dismissed' },
  ]);
  await reviewer.reopen(batch, 0);
  expect(await mcp.statuses(batch)).toEqual(['pending', 'pending']);
});

test('an edit merges: what it leaves out stays, and null clears', async () => {
  const before = await item('DI-006');
  await reviewer.accept(await mcp.propose([rewrite('DI-006', { title: 'Loudness', fields: { source: null } })]), 0);
  const { source: _cleared, ...fields } = before.fields;
  expect(await item('DI-006')).toMatchObject({ title: 'Loudness', description: before.description, revision: 2 });
  expect((await item('DI-006')).fields).toEqual(fields);
});

test('editing before accepting keeps both versions', async () => {
  const batch = await mcp.propose(draft('The pump shall be quite smooth.'));
  await reviewer.edit(batch, [0, 1], {
    title: 'Surface',
    description: 'The pump shall be smooth.',
    'field.category': 'usability',
  });
  const [proposal] = await proposals(batch);
  expect(proposal).toMatchObject({ edited: true, descriptor: { description: 'The pump shall be quite smooth.' } });
  expect(await item(proposal.itemNumber)).toMatchObject({
    description: 'The pump shall be smooth.',
    fields: { category: 'usability' },
  });
});

test("only the model's own words are marked as coming from AI", async () => {
  const batch = await mcp.propose([newItem('a', 'user-need', 'As proposed.')]);
  await reviewer.edit(batch, 0, { title: 'Typed by hand', description: 'As proposed.' });
  const { words } = await reviewer.get(`/p/demo/items/${(await proposals(batch))[0].itemNumber}`);
  expect([words.includes('As proposed. AI'), words.includes('Typed by hand AI')]).toEqual([true, false]);
});

test("someone else's decision is reported, not overwritten", async () => {
  const batch = await mcp.propose([rewrite('DI-003', { title: 'KVO' })]);
  await reviewer.dismiss(batch, 0);
  const late = await (await app.member('reviewer')).accept(batch, 0);
  expect([late.status, late.words]).toEqual([409, expect.stringContaining(`already dismissed by ${reviewer.name}`)]);
  expect((await item('DI-003')).revision).toBe(1);
});

describe('a proposal whose item has changed', () => {
  test('is outdated from the revision that its brief showed, and is applied only when confirmed against the new text', async () => {
    const { briefId } = await mcp.call('get_ai_action_brief', { slug: 'improve-requirement', item: 'DI-013' });
    await reviewer.accept(
      await mcp.propose([rewrite('DI-013', { description: 'The enclosure shall withstand bleach.' })]),
      0,
    );
    const batch = await mcp.propose([rewrite('DI-013', { description: 'The enclosure shall withstand alcohol.' })], {
      briefId,
    });
    expect(await proposals(batch)).toMatchObject([{ outdated: true }]);
    expect((await reviewer.get(batch.reviewLink)).words).toContain('Outdated. DI-013 changed');

    const { id } = await item('DI-013');
    for (const form of [{}, { confirmed: `${id}:1` }]) expect((await reviewer.accept(batch, 0, form)).status).toBe(409);
    expect((await item('DI-013')).description).toContain('bleach');
    await reviewer.accept(batch, 0, { confirmed: `${id}:2` });
    expect((await item('DI-013')).description).toContain('alcohol');
  });

  test('is outdated when the subject that an edit was written from changes again', async () => {
    const batch = await mcp.answer('assess-change-impact', 'DI-009', [rewrite('DO-005', { title: 'For 8 h' })]);
    await reviewer.submit('/p/demo/items/DI-009/edit', { revision: 2, description: 'It shall run for 10 h.' });
    expect((await reviewer.accept(batch, 0)).status).toBe(409);
  });

  test("leaves its own batch's link current, whichever is accepted first", async () => {
    const batch = await mcp.propose([
      newItem('a', 'design-input', 'A part.'),
      newLink('a', 'derives-from', 'DI-017'),
      rewrite('DI-017', { fields: { acceptanceCriteria: 'It is seen.' } }),
    ]);
    for (const position of [1, 2]) await reviewer.accept(batch, position);
    expect(await item('DI-017')).toMatchObject({ revision: 2, links: [{ suspect: false }] });
  });

  test('is not outdated by its own batch', async () => {
    const { slug, item: number, descriptors } = SAMPLE_REQUESTS[3];
    const batch = await mcp.answer(slug, number, descriptors);
    for (const position of [4, 0, 3, 2]) expect((await reviewer.accept(batch, position)).status).toBe(303);
    expect(await item(number)).toMatchObject({
      acceptable: { initial: false, residual: true },
      links: [{ suspect: false }, { suspect: false }],
    });
  });

  test('is outdated when the new item at its end was edited after being accepted', async () => {
    const batch = await mcp.propose(draft('The pump shall drain.'));
    await reviewer.accept(batch, 0);
    const [{ itemNumber }] = await proposals(batch);
    await reviewer.submit(`/p/demo/items/${itemNumber}/edit`, { revision: 1, description: 'Something else.' });
    expect((await reviewer.accept(batch, 1)).status).toBe(409);
  });
});

// The embedded database runs one transaction at a time, so these bite only on PostgreSQL.
describe('under contention', () => {
  const outcomes = async (requests) => (await Promise.all(requests)).map(({ status }) => status).sort();
  const inputCount = async () => (await mcp.call('search_items', { type: 'design-input' })).total;

  test('20 accepts of one proposal apply it once', async () => {
    const [batch, before] = [await mcp.propose(draft('The pump shall be one.')), await inputCount()];
    expect(await outcomes(Array.from({ length: 20 }, () => reviewer.accept(batch, 0)))).toEqual([
      303,
      ...Array(19).fill(409),
    ]);
    expect(await inputCount()).toBe(before + 1);
  });

  test('20 accepts of different proposals get distinct numbers', async () => {
    const batch = await mcp.propose(
      Array.from({ length: 20 }, (_, n) => newItem(`n${n}`, 'design-input', `The pump shall count to ${n}.`)),
    );
    expect(await outcomes(Array.from({ length: 20 }, (_, n) => reviewer.accept(batch, n)))).toEqual(
      Array(20).fill(303),
    );
    expect(new Set((await proposals(batch)).map(({ itemNumber }) => itemNumber)).size).toBe(20);
  });

  test.each([
    ['a dismissal', 'dismissed', (batch) => reviewer.dismiss(batch, 0)],
    ['a replacement', 'superseded', ({ batchId }) => mcp.propose([], { replacesBatchId: batchId })],
  ])('an accept racing %s has one winner', async (rival, lost, race) => {
    for (let round = 0; round < 10; round++) {
      const [batch, before] = [
        await mcp.propose([newItem('a', 'design-input', `The pump shall race ${rival} ${round}.`)]),
        await inputCount(),
      ];
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      const [accepted] = await Promise.all([reviewer.accept(batch, 0), pause(round).then(() => race(batch))]);
      const won = accepted.status === 303;
      expect([await mcp.statuses(batch), await inputCount()]).toEqual([
        [won ? 'accepted' : lost],
        before + Number(won),
      ]);
    }
  });
});
