import { afterAll, expect, test } from 'vitest';
import { latestChange } from '../../src/audit/changes.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { storedGraph } from '../support/round-trip.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';

const app = await startTracegate();
const [root, mcp] = [await app.administrator(), await app.mcp()];
const item = (number, args) => mcp.call('get_item', { item: number, ...args });
const latest = async () => (await latestChange(app.db, (await projectByKey(app.db, 'demo')).id)).number;
const undo = (number, reason = '') => root.post(`/p/demo/history/changes/${number}/undo`, { reason });
afterAll(() => app.command('audit verify', {}));

test('undoing an acceptance archives its item, restores its edit and makes its proposals pending, to be accepted again', async () => {
  const before = await item('DI-005');
  const batch = await mcp.propose([
    newItem('a', 'risk', 'Air collects.'),
    { ...newLink('a', 'arises-from', 'DI-014'), rationale: 'The line can hold air.' },
    rewrite('DI-005', { description: 'It shall stop.' }),
  ]);
  await root.accept(batch, [0, 1, 2]);
  const form = await root.open(batch.reviewLink, /0\/undo$/);
  expect((await form()).status).toBe(303);
  expect(await mcp.statuses(batch)).toEqual(['pending', 'pending', 'pending']);
  expect(await item('RI-008')).toMatchObject({ archived: true, linkCount: 0 });
  expect(await item('DI-005')).toEqual({ ...before, revision: 3 });
  expect((await root.get('/p/demo/items/RI-008')).words).toMatch(
    /reopened the proposal for a new risk.*accepted the proposal for a new risk/s,
  );
  expect((await undo(await latest())).words).toContain('To have them back, accept them');

  expect((await root.accept(batch, [0, 1, 2])).status).toBe(303);
  expect((await item('RI-009')).links).toMatchObject([{ to: 'DI-014', rationale: 'The line can hold air.' }]);
  expect((await root.post(form.action, { ...form.values, _form: '' })).words).toContain('has been undone already');
});

test('a whole import is undone with one recorded change, and the undoing can be undone', async () => {
  const before = await storedGraph(app, 'demo');
  await app.importing(
    'demo',
    `${itemTable(['DI-001', 'design-input', 'Range', 'Any.'], ['N-1', 'user-need', 'New', ''])}`,
    { overwrite: true },
  );
  const [number, imported] = [await latest(), await storedGraph(app, 'demo')];
  await undo(number, 'The wrong file');
  expect(await storedGraph(app, 'demo')).toEqual({
    ...before,
    items: { ...before.items, 'N-1': { ...imported.items['N-1'], archived: true } },
  });
  expect((await root.get('/p/demo/items/DI-001')).words).toContain(`Undoes change ${number}: The wrong file`);
  expect((await undo(number)).words).toContain('undone already');
  await undo(number + 1);
  expect(await storedGraph(app, 'demo')).toEqual(imported);
  expect((await root.get(`/p/demo/history/changes/${number}`)).words).not.toContain('Undone');
});

test('an import that was undone leaves no difference, and does not stand in the way of the right one', async () => {
  const since = `change ${await latest()}`;
  const file = (cells) => `number,type,title,${cells[0]},derives-from\nW-1,design-input,${cells[1]},UN-001`;
  await app.importing('demo', file(['Wrong', 'Misread,x']));
  await undo(await latest());
  expect((await mcp.call('get_changes', { since })).changes).toEqual([]);
  await app.importing('demo', file(['Right', 'Read well,y']));
  const again = await item('W-1');
  expect([again.archived, again.title, again.extra, again.linkCount]).toEqual([
    undefined,
    'Read well',
    { Right: 'y' },
    1,
  ]);
});

test('a link that was removed and made again, or made to a restored item, is later work', async () => {
  const link = (reason) => root.submit('/p/demo/items/DI-007/new-link', { link: 'DI-007 derives-from R-1', reason });
  await app.importing('demo', itemTable(['R-1', 'user-need', 'Restored', '']));
  await root.submit('/p/demo/items/R-1/archive', { revision: 1, archived: 'true' });
  await root.submit('/p/demo/items/R-1/archive', { revision: 2, archived: 'false' });
  const restored = await latest();
  await link('First');
  await root.submit('/p/demo/items/R-1/links/0/remove', { from: 'DI-007', linkType: 'derives-from', to: 'R-1' });
  await link('Second');
  for (const number of [restored, restored + 1])
    expect((await undo(number)).words).toContain('later work builds on it: DI-007 derives-from R-1');
});

test("a model's text that an undoing brings back is marked as a model's", async () => {
  const isMarked = async () => />AI</.test((await root.get('/p/demo/items/DI-008')).text);
  await root.accept(await mcp.propose([rewrite('DI-008', { description: 'It shall beep.' })]), [0]);
  await root.submit('/p/demo/items/DI-008/edit', { description: 'It shall ring.' });
  const byHand = await isMarked();
  await undo(await latest());
  expect([byHand, await isMarked()]).toEqual([false, true]);
});

test('a link that came in as suspect shows its confirmation, and the taking back of that', async () => {
  await app.importing('demo', 'from,linkType,to,suspect\nDI-010,derives-from,UN-002,yes');
  const since = `change ${await latest()}`;
  const link = { from: 'DI-010', linkType: 'derives-from', to: 'UN-002', revision: 1, reason: 'Checked' };
  await root.submit('/p/demo/items/DI-010/links/0/clear', link);
  expect((await mcp.call('get_changes', { since })).changes).toMatchObject([{ subject: 'DI-010 derives-from UN-002' }]);
  await undo(await latest());
  expect((await root.get('/p/demo/items/DI-010')).words).toContain('took back the confirmation');
});

test('a link keeps its identifier from another tool, in a baseline and through an undoing', async () => {
  const reqif = async (project, more) => String(await app.command('export', { project, format: 'reqif', ...more }));
  const source = await app.project('number,type,title,derives-from\nN,user-need,Need,\nD,design-input,Input,N');
  const key = await app.project();
  await app.command(
    'import',
    { file: 'a.reqif', project: key },
    (await reqif(source)).replace(/(<SPEC-RELATION [^>]*?IDENTIFIER=")[^"]+/, '$1THEIRS-1'),
  );
  await app.command('baseline create', { project: key, name: 'B' });
  await root.submit(`/p/${key}/items/D/links/0/remove`, { from: 'D', linkType: 'derives-from', to: 'N' });
  expect(await reqif(key, { baseline: 'B' })).toContain('THEIRS-1');
  await root.post(`/p/${key}/history/changes/3/undo`, {});
  expect(await reqif(key)).toContain('THEIRS-1');
});

test.each([
  [
    'an edit of its item',
    (number) => root.submit(`/p/demo/items/${number}/edit`, { title: 'Later' }),
    /builds on it: M-\d+ \(change \d+, by Root\)/,
  ],
  [
    'a link to its item',
    (number) => app.importing('demo', `from,linkType,to\nDI-004,derives-from,${number}`),
    /builds on it: DI-004 derives-from M-\d+ \(change \d+, by Command line\)/,
  ],
])('%s is named, and stands in the way until it is undone itself', async (name, build, named) => {
  const number = `M-${name.length}${name.charCodeAt(1)}`;
  await app.importing('demo', itemTable([number, 'user-need', 'Made', '']));
  const made = await latest();
  await build(number);
  const refused = await undo(made);
  expect([refused.status, refused.words]).toEqual([409, expect.stringMatching(named)]);
  await undo(made + 1);
  expect([(await undo(made)).status, (await item(number)).archived]).toEqual([303, true]);
});

test("an item's history holds its edits, its links with their reasons, the proposals about it, and fields that are gone", async () => {
  const key = await app.project('number,type,title,userGroup\nN,user-need,Need,Nurses\nD,design-input,Input,');
  const link = { from: 'D', linkType: 'derives-from', to: 'N' };
  await root.submit(`/p/${key}/items/D/new-link`, { link: 'D derives-from N', reason: 'It follows' });
  await root.submit(`/p/${key}/items/N/edit`, { 'field.userGroup': '' });
  await root.submit(`/p/${key}/items/D/links/0/clear`, { ...link, revision: 2, reason: 'Still so' });
  await root.submit(`/p/${key}/items/D/links/0/remove`, { ...link, reason: 'No longer' });
  await root.dismiss(await (await app.mcp(key)).propose([rewrite('N', { title: 'Better' })]), 0, { reason: 'Worse' });
  const template = (await root.get(`/p/${key}/settings/template`)).text;
  await root.applyTemplate(key, template.replace('key: userGroup', 'key: people'));

  const links = 'removed the link D derives-from N.*No longer.*confirmed the link.*Still so.*';
  const added = 'added the link.*It follows';
  expect((await root.get(`/p/${key}/items/N`)).words).toMatch(
    new RegExp(`dismissed the proposal to change N.*Worse.*${links}userGroup Nurses.*${added}.*created N`, 's'),
  );
  await app.command('baseline create', { project: key, name: 'B' });
  await root.submit(`/p/${key}/items/D/new-link`, { link: 'D derives-from N', reason: 'After all' });
  expect((await root.get(`/p/${key}/at/B/items/D`)).words).toMatch(new RegExp(links + added, 's'));
});
