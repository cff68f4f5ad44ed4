import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { compareNumbers } from '../../src/graph/number-order.ts';
import { newItem, newLink } from '../support/mcp.ts';
import { csv, itemTable, linkTable, startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let root;
beforeAll(async () => {
  app = await startTracegate();
  [mcp, root] = [await app.mcp(), await app.administrator()];
});

const gapsOf = async (number, client = mcp) =>
  (await client.call('get_trace_gaps', { limit: 200 })).gaps.filter(({ item }) => item === number);
const rulesBroken = async (number, client) => (await gapsOf(number, client)).map(({ rule }) => rule);

async function edit(number, change, key = 'demo', client = mcp) {
  const { revision, title, description } = await client.call('get_item', { item: number });
  await root.submit(`/p/${key}/items/${number}/edit`, { revision, title, description, ...change({ description }) });
}

describe('gaps', () => {
  test.each([
    ['UN-001', []],
    ['UN-007', ['need-has-input', 'need-has-validation']],
    ['DI-016', ['input-has-output', 'input-has-verification', 'placeholder']],
    ['DI-017', ['input-has-origin', 'input-has-output', 'input-has-verification']],
    ['DI-018', ['input-has-output', 'input-has-verification']],
    ['DO-008', ['output-has-input']],
    ['RI-003', ['risk-has-benefit-risk']],
    ['RI-004', ['risk-has-control', 'risk-has-residual-estimate']],
    ['RI-006', ['risk-has-harm-chain', 'risk-has-estimate']],
    ['RI-007', []],
    ['RC-005', ['control-has-input', 'control-has-verification', 'control-has-effectiveness-test']],
  ])('%s breaks %j', async (number, rules) => {
    expect(await rulesBroken(number)).toEqual(rules);
  });

  test('each suggested action runs on its item', async () => {
    const { gaps } = await mcp.call('get_trace_gaps', { limit: 200 });
    const suggested = gaps.filter(({ actionSlug }) => actionSlug);
    expect(suggested.length).toBeGreaterThan(20);
    for (const { item, actionSlug } of suggested) await mcp.call('get_ai_action_brief', { slug: actionSlug, item });
  });

  test('a pending proposal or an archived item is no coverage', async () => {
    const batch = await mcp.propose([
      newItem('a', 'validation-test', 'Night round.'),
      newLink('a', 'validates', 'UN-007'),
    ]);
    expect(await rulesBroken('UN-007')).toContain('need-has-validation');
    await root.accept(batch, 1);
    expect(await rulesBroken('UN-007')).not.toContain('need-has-validation');
    await root.submit('/p/demo/items/VA-004/archive', { revision: 1, archived: 'true' });
    expect(await rulesBroken('UN-007')).toContain('need-has-validation');
  });
});

test('a link turns suspect when what it relies on changes, and not for spacing or a residual estimate', async () => {
  const suspect = async () =>
    (await mcp.call('get_item', { item: 'RC-001' })).links.find(({ to }) => to === 'RI-001').suspect;
  await edit('RI-001', ({ description }) => ({ description: description.replaceAll(' ', '  \n') }));
  await edit('RI-001', () => ({ 'field.residualProbability': 'remote' }));
  expect([(await mcp.call('get_item', { item: 'RI-001' })).revision, await suspect()]).toEqual([3, false]);
  await edit('RI-001', () => ({ 'field.harm': 'Overdose' }));
  expect([await suspect(), await rulesBroken('RI-001')]).toEqual([true, expect.arrayContaining(['suspect-link'])]);

  const clear = (revision, reason) =>
    root.post('/p/demo/items/RC-001/links/0/clear', {
      from: 'RC-001',
      linkType: 'mitigates',
      to: 'RI-001',
      revision,
      reason,
    });
  expect([(await clear(4, ' ')).status, (await clear(3, 'Read an older text')).status, await suspect()]).toEqual([
    400,
    409,
    true,
  ]);
  await clear(4, 'The clamp still prevents it');
  expect(await suspect()).toBe(false);
});

test('impact follows dependents with their paths, through a cycle', async () => {
  const items = itemTable(['DI', 'design-input', 'i', ''], ['RI', 'risk', 'r', ''], ['RC', 'risk-control', 'c', '']);
  const client = await app.mcp(
    await app.project(
      items,
      linkTable(['RI', 'arises-from', 'DI'], ['RC', 'mitigates', 'RI'], ['DI', 'implements', 'RC']),
    ),
  );
  expect(await client.call('get_impact', { item: 'DI' })).toMatchObject({
    total: 2,
    deeper: false,
    dependents: [{ number: 'RI' }, { number: 'RC', path: ['RI arises-from DI', 'RC mitigates RI'] }],
  });
  expect(await client.call('get_impact', { item: 'DI', depth: 1 })).toMatchObject({ total: 1, deeper: true });
});

describe('search', () => {
  let key;
  let client;
  const found = async (query) => (await client.call('search_items', { query })).items.map(({ number }) => number);
  beforeAll(async () => {
    const rows = [
      ['SRS5.12.2', 'Ventilation alarms', 'The _FlightRouteManager_ shall sound at 60dBA.', ''],
      ['R-10', 'Größe der Tür', 'Насос должен остановиться: 40cmH2O.', ''],
      ['R-9', '', '輸液ポンプは閉塞を検出する。', 'Hardware'],
      ['1674', 'Battery', 'It shall keep 5000 events.', ''],
    ];
    key = await app.project(
      csv([['number', 'title', 'description', 'Section', 'type'], ...rows.map((row) => [...row, 'design-input'])]),
    );
    client = await app.mcp(key);
  });

  test.each([
    ['alarm ventilating', 'SRS5.12.2'],
    ['ventilati', 'SRS5.12.2'],
    ['srs5.12', 'SRS5.12.2'],
    ['route manager', 'SRS5.12.2'],
    ['60 dba', 'SRS5.12.2'],
    ['tur', 'R-10'],
    ['насос', 'R-10'],
    ['閉塞', 'R-9'],
    ['hardware', 'R-9'],
    [' r-9 ', 'R-9'],
    ['1674', '1674'],
    ['5000', '1674'],
    ['H2O', 'R-10'],
    ['cmh2o', 'R-10'],
    ['it shall', '1674'],
  ])('%j finds %s', async (query, number) => {
    expect(await found(query)).toEqual([number]);
  });

  test('finds "shall", though it says nothing about likeness', async () => {
    expect((await found('shall')).sort()).toEqual(['1674', 'SRS5.12.2']);
  });

  test('says when it could only match some of the words', async () => {
    expect(await client.call('search_items', { query: 'battery endurance' })).toMatchObject({
      partial: true,
      items: [{ number: '1674' }],
    });
    expect(await found("%'; --")).toEqual([]);
  });

  test('without a query pages in number order', async () => {
    const first = await client.call('search_items', { limit: 3 });
    const rest = await client.call('search_items', { limit: 3, cursor: first.nextCursor });
    expect([...first.items, ...rest.items].map(({ number }) => number)).toEqual(['1674', 'R-9', 'R-10', 'SRS5.12.2']);
    expect([first.total, rest.nextCursor]).toEqual([4, undefined]);
  });

  test('follows edits and archiving', async () => {
    await edit('1674', () => ({ title: 'Accumulator' }), key, client);
    expect([await found('battery'), await found('accumulator')]).toEqual([[], ['1674']]);
    await root.submit(`/p/${key}/items/1674/archive`, { revision: 2, archived: 'true' });
    expect([await found('accumulator'), (await client.call('search_items')).total]).toEqual([[], 3]);
  });
});

test('number order is a total order', () => {
  const number = fc.stringMatching(/^[aAb.\-019]{1,6}$/);
  const sign = (a, b) => Math.sign(compareNumbers(a, b));
  fc.assert(
    fc.property(number, number, number, (a, b, c) => {
      expect(sign(a, b) + sign(b, a)).toBe(0);
      expect(sign(a, b) === 0).toBe(a === b);
      if (sign(a, b) < 0 && sign(b, c) < 0) expect(sign(a, c)).toBe(-1);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
