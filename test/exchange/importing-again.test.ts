import { describe, expect, test } from 'vitest';
import { linkTable, startTracegate } from '../support/tracegate.ts';
import { INPUTS, importerOn } from './support.ts';

const app = await startTracegate({}, { demo: false });
const imported = importerOn(app);
const root = await app.administrator();

describe('importing again', () => {
  const first = 'id,title,description,derives-from\nDI-007,Parent,Old,\nDI-1,Child,Kept,DI-007';

  test('revises what changed, leaves the rest, and numbers new rows past every id', async () => {
    const { again, item, numbers } = await imported(first, INPUTS);
    expect((await again(first, INPUTS)).items).toEqual({ created: 0, updated: 0, unchanged: 2 });
    const second = 'id,description\n,Unnumbered\nDI-007,New\nDI-008,Later';
    expect((await again(second, { ...INPUTS, dryRun: true })).items).toEqual({ created: 2, updated: 1, unchanged: 0 });
    expect((await item('DI-007')).revision).toBe(1);
    await again(second, INPUTS);
    expect(await item('DI-007')).toMatchObject({
      title: 'Parent',
      description: 'New',
      revision: 2,
      links: [{ suspect: true }],
    });
    expect(await numbers()).toEqual(['DI-1', 'DI-007', 'DI-008', 'DI-009']);
  });

  test.each([
    ['ids', 'id', {}],
    ['keys', 'title', { key: 'title' }],
  ])('tells apart long %s that differ only at their ends', async (_case, column, options) => {
    const file = `${column},description\n${'x'.repeat(100)}1,One\n${'x'.repeat(100)}2,Two`;
    const { again } = await imported(file, { ...INPUTS, ...options });
    expect((await again(file, { ...INPUTS, ...options })).items).toEqual({ created: 0, updated: 0, unchanged: 2 });
  });

  test('makes no duplicates of rows without ids, and --key follows a row whose text changes', async () => {
    const file = 'Title,Description\nSame,Twice\nSame,Twice\nOther,Once';
    const { again, numbers } = await imported(file, INPUTS);
    expect((await again(file, INPUTS)).items).toMatchObject({ created: 0, unchanged: 3 });
    expect((await again('Title,Description\nOther,Reworded', { ...INPUTS, key: 'title' })).items).toMatchObject({
      created: 0,
      updated: 1,
    });
    expect(await numbers()).toHaveLength(3);
    await expect(again(file, { ...INPUTS, key: 'Title' })).rejects.toThrow(/Row 3.*Row 2/);
  });

  test('does not bring back a link that someone removed', async () => {
    const { key, again, item } = await imported(first, INPUTS);
    await root.submit(`/p/${key}/items/DI-1/links/0/remove`, { from: 'DI-1', linkType: 'derives-from', to: 'DI-007' });
    expect((await again(linkTable(['DI-1', 'derives-from', 'DI-007']))).warnings).toEqual([
      expect.stringContaining('was removed in Tracegate'),
    ]);
    expect((await item('DI-1')).linkCount).toBe(0);
  });

  test("never changes an item's type, and --prefix keeps colliding files apart", async () => {
    const { again, item } = await imported(first, INPUTS);
    await expect(again('id,title\nDI-1,A risk', { type: 'risk' })).rejects.toThrow(
      /type never changes.*--prefix 'RI-'/s,
    );
    await again(first, { ...INPUTS, prefix: 'HW-' });
    expect((await item('HW-DI-1')).links).toMatchObject([{ to: 'HW-DI-007' }]);
  });

  test('a number that --prefix makes ambiguous is not guessed', async () => {
    const { again, links } = await imported('id,title\n1,Need\n2,Need too', { type: 'user-need' });
    const [file, options] = ['id,title,parent\n1,Input,2\n2,Input too,', { ...INPUTS, prefix: 'DI-' }];
    expect((await again(file, options)).warnings.join()).toMatch(/Which type of item.*--map 'parent=user-need'/s);
    expect(await links('DI-1')).toEqual([]);
    await again(file, { ...options, map: ['parent=user-need'] });
    expect(await links('DI-1')).toEqual(['DI-1 derives-from 2']);
  });

  test('a running number beside an id is not the id', async () => {
    const table = (...ids) =>
      ['No.,SRS ID,Requirement', ...ids.map((id, at) => `${at + 1},${id},Shall ${id}`)].join('\n');
    const { again, item } = await imported(table('S-1', 'S-2'), INPUTS);
    expect((await again(table('S-9', 'S-1', 'S-2'), INPUTS)).items.created).toBe(1);
    expect((await item('S-1')).description).toBe('Shall S-1');
  });

  test('rows with one title keep their items when a row is inserted, or a column changes throughout', async () => {
    const table = (month, ...owners) =>
      ['Title,Owner,Exported', ...owners.map((owner) => `Inspect,${owner},${month}`)].join('\n');
    const { again, item } = await imported(table('May', 'Lab', 'Plant'), INPUTS);
    expect((await again(table('June', 'Plant', 'Lab'), INPUTS)).items.updated).toBe(2);
    expect((await again(table('June', '', 'Lab', 'Plant'), INPUTS)).items).toEqual({
      created: 1,
      updated: 0,
      unchanged: 2,
    });
    expect((await item('DI-001')).extra).toEqual({ Owner: 'Lab', Exported: 'June' });
  });

  test('a header in other letter case is the same attribute', async () => {
    const { again, item } = await imported('ID,Title,Owner,Category\nA,a,Lab,Electrical', INPUTS);
    await again('ID,Title,owner,category\nA,a,Plant,safety', INPUTS);
    expect((await item('A')).extra).toEqual({ Owner: 'Plant' });
  });

  test('a link that its column no longer lists stays, and is reported', async () => {
    const { again, links } = await imported(first, INPUTS);
    expect((await again('id,title\nDI-1,Child', INPUTS)).warnings).toEqual([]);
    expect((await again('id,title,derives-from\nDI-1,Child,', INPUTS)).warnings).toEqual([
      expect.stringMatching(/leaves out.*DI-1 derives-from DI-007/),
    ]);
    expect(await links('DI-1')).toHaveLength(1);
  });
});
