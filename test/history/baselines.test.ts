import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import readExcelFile from 'read-excel-file/node';
import { beforeAll, describe, expect, test } from 'vitest';
import { privateGraph } from '../../src/graph/store.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { storedGraph } from '../support/round-trip.ts';
import { csv, itemTable, startTracegate } from '../support/tracegate.ts';
import { formsIn } from '../support/web.ts';

const app = await startTracegate();
const [root, mcp] = [await app.administrator(), await app.mcp()];
const NAME = 'Review 1/2';
const AT = `/p/demo/at/${encodeURIComponent(NAME)}`;
const baseline = (name, project = 'demo') => app.command('baseline create', { name, project });

let then;
beforeAll(async () => {
  then = await storedGraph(app, 'demo');
  await (await root.open('/p/demo/history', /Create the baseline/))({ name: NAME, note: 'For the first review' });
  await root.submit('/p/demo/items/DI-002/edit', { title: 'Accuracy', 'field.category': 'safety' });
  await root.submit('/p/demo/items/DI-003/edit', { title: 'For a moment' });
  await root.submit('/p/demo/items/DI-003/edit', { title: then.items['DI-003'].title });
  await root.submit('/p/demo/items/DI-017/archive', { revision: 1, archived: 'true' });
  await root.submit('/p/demo/items/DI-001/links/0/remove', { from: 'DI-001', linkType: 'derives-from', to: 'UN-001' });
  await root.submit('/p/demo/settings/context', { users: 'Midwives' });
  await app.importing('demo', itemTable(['X-1', 'risk', 'Imported', '']));
});

describe('what has changed since a baseline', () => {
  test('is one call, which gives the net difference', async () => {
    const { baselines } = await mcp.call('get_project');
    expect(baselines).toMatchObject([{ name: NAME, by: 'Root', note: 'For the first review' }]);
    const { changes, total } = await mcp.call('get_changes', { since: 'review 1/2' });
    expect([total, changes]).toMatchObject([
      5,
      [
        {
          subject: 'DI-002',
          kind: 'changed',
          before: { title: 'Flow accuracy' },
          after: { title: 'Accuracy', fields: { category: 'safety' } },
        },
        { subject: 'DI-017', kind: 'archived' },
        { subject: 'X-1', kind: 'added', after: { title: 'Imported' } },
        { subject: 'DI-001 derives-from UN-001', kind: 'removed' },
        { subject: 'the template and context', kind: 'changed', after: { Users: 'Midwives' } },
      ],
    ]);
    expect(changes[0].after.description).toBeUndefined();
    expect((await mcp.call('get_changes', { since: NAME, type: 'user-need' })).changes).toMatchObject([
      { kind: 'removed' },
    ]);
  });

  test('is a page with word diffs', async () => {
    const { text, words } = await root.get('/p/demo/history/compare');
    expect(words).toContain('3 items, 1 link and 1 setting differ.');
    expect(text).toMatch(/<del>Flow accuracy<\/del><ins>Accuracy<\/ins>/);
  });

  test.each([
    [{ since: 'Review 9' }, /no point.*The baselines are: "Review 1\/2"/],
    [{ since: '2027-02-30' }, /no point/],
    [{ since: 'now', until: NAME }, /later than the second/],
  ])('%j is refused', async (args, message) => expect(await mcp.failure('get_changes', args)).toMatch(message));

  test('takes in the whole of the last minute or day that is named, however far off', async () => {
    const minute = new Date().toISOString().slice(0, 16);
    for (const until of [minute, '9999-12-31'])
      expect((await mcp.call('get_changes', { since: NAME, until })).total).toBe(5);
    expect((await mcp.call('get_changes', { since: '0000-01-01', until: NAME })).changes).toContainEqual(
      expect.objectContaining({ subject: 'DI-002', after: expect.objectContaining({ title: 'Flow accuracy' }) }),
    );
  });

  test('shows every edit of a long text, and titles as they were then', async () => {
    const text = (first, last) => `${first} ${'word '.repeat(5000)}${last}`;
    const key = await app.project(itemTable(['L', 'risk', 'Then', text('One', '5 mL')]));
    await app.importing(key, itemTable(['L', 'risk', 'Then', text('Two', '50 mL')]));
    await app.importing(key, itemTable(['L', 'risk', 'Today', text('Two', '50 mL')]));
    expect(
      (await (await app.mcp(key)).call('get_changes', { since: 'change 2', until: 'change 3' })).changes,
    ).toMatchObject([{ title: 'Then', after: { description: expect.stringMatching(/^Two .* … .* 50 mL$/) } }]);
  });

  test('also takes dates and times, and pages whatever its size', async () => {
    const long = (middle) => `${'a '.repeat(100_000)}${middle}${' b'.repeat(100_000)}`;
    const key = await app.project(
      itemTable(
        ['L', 'risk', '', long('5 mL')],
        ...Array.from({ length: 300 }, (_, n) => [`R-${n}`, 'risk', 'x'.repeat(300), '']),
      ),
    );
    const [own, time] = [await app.mcp(key), new Date().toISOString()];
    await app.importing(key, itemTable(['L', 'risk', '', long('50 mL')]));
    expect((await own.call('get_changes', { since: time })).changes).toMatchObject([
      { after: { description: expect.stringContaining('a 50 mL b') }, shortened: true },
    ]);
    const subjects = [];
    for (
      let page = {};
      subjects.length === 0 || page.nextCursor;
      subjects.push(...page.changes.map(({ subject }) => subject))
    )
      page = await own.call('get_changes', { since: '2000-01-01', type: 'risk', cursor: page.nextCursor });
    expect([subjects.length, new Set(subjects).size]).toEqual([301, 301]);
    expect((await own.call('get_changes', { since: '2000-01-01', until: '2000-01-02' })).total).toBe(0);
  });
});

describe('a baseline can be read', () => {
  test('as an item', async () => {
    expect(await mcp.call('get_item', { item: 'DI-002', at: NAME })).toMatchObject({
      title: 'Flow accuracy',
      revision: 1,
      at: NAME,
    });
    expect(await mcp.failure('get_item', { item: 'X-1', at: NAME })).toContain('did not exist yet');
  });

  test.each(['/items', '/items/DI-002', '/trace', '/trace/matrix', '/trace/risks'])(
    'as %s, marked, with nothing to press and no way out by mistake',
    async (path) => {
      const page = await root.get(AT + path);
      expect(page.words).toContain(`This is the baseline ${NAME}`);
      expect(page.words).not.toMatch(/X-1|DI-002 Accuracy|to revision 2/);
      expect(formsIn(page).map(({ action }) => action)).toEqual(['/sign-out']);
      expect(page.text.match(/href="\/p\/demo\/(items|trace)[^"]*"/g)).toEqual([`href="/p/demo${path}"`]);
    },
  );

  test.each(['csv', 'xlsx', 'reqif'])(
    'as a %s export, which says so, and undoes nothing when it is imported',
    async (format) => {
      const file = await app.command('export', { project: 'demo', format, baseline: NAME });
      expect(format === 'xlsx' ? JSON.stringify(await readExcelFile(file)) : String(file)).toContain(NAME);
      const copy = await app.project();
      await app.importing(copy, file, { file: `a.${format}` });
      expect(await storedGraph(app, copy)).toEqual(then);
      expect(await app.importing('demo', file, { file: `a.${format}` })).toMatchObject({
        items: { updated: 0 },
        links: { created: 0 },
      });
    },
  );
});

test('its digest is the documented one, and differs with anything in it', async () => {
  const table = (extra, link = '') =>
    csv([
      ['number', 'type', 'title', 'source', 'Owner', 'derives-from'],
      ['B', 'design-input', 'b', '', '', link],
      ['A', 'design-input', 'a', ...extra, ''],
    ]);
  const key = await app.project(table(['ISO', 'Lab'], 'A'));
  const { name, template, context } = (await privateGraph(app.db, (await projectByKey(app.db, key)).id)).project;
  const lines = [
    canonicalize({
      name,
      context,
      template: { ...template, actions: template.actions.toSorted((a, b) => (a.slug < b.slug ? -1 : 1)) },
    }),
    '["A","design-input",1,"a","",[["source","ISO"]],[["Owner","Lab"]],false,[]]',
    '["B","design-input",1,"b","",[],[],false,[["derives-from","A",1,false,null]]]',
  ];
  const digests = [await baseline('1', key)];
  expect(digests[0]).toBe(
    createHash('sha256')
      .update(`${lines.join('\n')}\n`)
      .digest('hex'),
  );
  expect(await baseline('The same', key)).toBe(digests[0]);
  for (const change of [
    () => app.importing(key, table(['ISO', 'Plant'])),
    () => root.submit(`/p/${key}/settings/context`, { users: 'All' }),
  ]) {
    await change();
    digests.push(await baseline(String(digests.length + 1), key));
  }
  expect(new Set(digests).size).toBe(3);
  expect((await app.command('baseline list', { project: key })).split('\n')).toHaveLength(4);
});

test('a name is taken once, and a baseline holds nothing that its maker has not had the chance to see', async () => {
  await expect(baseline('REVIEW 1/2')).rejects.toThrow('never changes');
  await expect(baseline('2027-01-01')).rejects.toThrow('must not read as a date');
  const form = await root.open('/p/demo/history', /Create the baseline/);
  await app.importing('demo', itemTable(['X-2', 'risk', 'Meanwhile', '']));
  const refused = await form({ name: 'Review 2' });
  expect(refused.words).toContain('Command line has changed the project since this page was opened');
  expect((await root.formIn(refused, /Create the baseline/)()).status).toBe(303);
});
