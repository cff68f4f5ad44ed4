import { sql } from 'drizzle-orm';
import { beforeAll, expect, test, vi } from 'vitest';
import { newItem, newLink } from '../support/mcp.ts';
import { csv, startTracegate } from '../support/tracegate.ts';

let app;
let root;
beforeAll(async () => {
  app = await startTracegate({}, { demo: false });
  root = await app.administrator();
});

/** A project with `size` items, half of them linked to one hub, and a batch for every ten. */
async function projectOf(size) {
  const types = ['design-input', 'user-need', 'design-input', 'risk'];
  const rows = Array.from({ length: size }, (_, n) => [`I-${n}`, types[n % 4], `Item ${n}`, n % 2 ? '' : 'I-1']);
  const key = await app.project(csv([['number', 'type', 'title', 'derives-from'], ...rows]));
  const mcp = await app.mcp(key);
  let batch;
  for (let n = 0; n < size / 10; n++)
    batch = await mcp.answer('derive-design-input', 'I-1', [
      newItem('a', 'design-input', `It shall ${n}.`),
      newLink('a', 'derives-from', 'I-1'),
    ]);
  return { key, batch: batch.batchId };
}

/** How many rows the database hands over while `work` runs. */
async function rowsFetched(work) {
  const { session } = app.db.driver.orm;
  const query = session.prepareQuery({ sql: 'select 1', params: [] });
  const spy = vi.spyOn(Object.getPrototypeOf(query), 'execute');
  await work();
  const results = await Promise.all(spy.mock.results.map(({ value }) => value));
  spy.mockRestore();
  return results.reduce((sum, result) => sum + (result.rows ?? result).length, 0);
}

test('every list is paged, and no screen fetches more as the project grows', async () => {
  expect(await rowsFetched(() => app.db.rows(sql`select generate_series(1, 7)`))).toBe(7);
  const projects = [await projectOf(400), await projectOf(1200)];
  const paged = [
    '/changes',
    '/items',
    '/items?q=item',
    '/items/I-1',
    '/trace',
    '/trace/matrix',
    '/trace/risks',
    '/audit',
  ];
  for (const screen of [
    ...paged,
    '',
    '/changes/:batch',
    '/actions/derive-design-input',
    '/actions/derive-design-input/preview?item=I-1',
    '/members',
  ]) {
    const costs = [];
    for (const { key, batch } of projects) {
      let page;
      const fetched = await rowsFetched(async () => {
        page = await root.get(`/p/${key}${screen.replace(':batch', batch)}`);
      });
      expect([screen, page.status, page.text.includes('rel="next"')]).toEqual([screen, 200, paged.includes(screen)]);
      costs.push({ screen, fetched, shown: page.text.split('<tr>').length });
    }
    // A brief reads up to 61 pending proposals, which the smaller project has not reached.
    if (screen.includes('preview')) expect(costs[1].fetched).toBeLessThan(150);
    else expect(costs[1]).toEqual(costs[0]);
  }
}, 120_000);

test('the next page continues where the first ended', async () => {
  const { key } = await projectOf(60);
  expect((await root.get(`/p/${key}/items?page=2`)).words).toMatch(/I-50 .*I-59 .*51–60 of 60/s);
  expect((await root.get(`/p/${key}/items?page=9`)).words).toContain('Past the end');
});
