// Importing again is a three-way merge: against the revision that was exported, or what the file last said.
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const root = await app.administrator();

const MASTER = [
  { number: 'UN-001', type: 'user-need', title: 'Warmth', description: 'The baby stays warm.', userGroup: 'Nurse' },
  { number: 'UN-002', type: 'user-need', title: 'Quiet', description: 'The baby can sleep.', userGroup: 'Baby' },
];

async function project() {
  const key = await app.project(Papa.unparse(MASTER));
  const items = async () => (await storedGraph(app, key)).items;
  const exported = async () => String(await app.command('export', { project: key, format: 'csv' }));
  return {
    key,
    items,
    /** The rows of an export, to be edited. */
    sheet: async () => Papa.parse(await exported(), { header: true, skipEmptyLines: true }).data,
    load: (rows, options) => app.importing(key, Papa.unparse(rows), options),
    edit: (number, { userGroup, ...texts }) =>
      root.submit(`/p/${key}/items/${number}/edit`, { ...texts, ...(userGroup && { 'field.userGroup': userGroup }) }),
    add: (title) => root.submit(`/p/${key}/new-item?type=user-need`, { title }),
  };
}

describe.each([
  ['an export', (site) => site.sheet()],
  ['the file that the items came from', async () => structuredClone(MASTER)],
])('with %s', (_case, sheetOf) => {
  test('an untouched row changes nothing, and edits to different fields merge, time after time', async () => {
    const site = await project();
    const rows = await sheetOf(site);
    await site.edit('UN-001', { title: 'Warmth at birth' });
    await site.edit('UN-002', { title: 'Silence' });
    rows[0].userGroup = 'Midwife';
    const { items, warnings } = await site.load(rows);
    expect([items, warnings]).toEqual([
      { created: 0, updated: 1, unchanged: 1 },
      [expect.stringContaining('that was kept: UN-001, UN-002')],
    ]);
    rows[0].description = 'The baby stays warm all night.';
    await site.load(rows);
    expect(await site.items()).toMatchObject({
      'UN-001': { title: 'Warmth at birth', description: rows[0].description, fields: { userGroup: 'Midwife' } },
      'UN-002': { title: 'Silence' },
    });
  });

  test('an edit that was imported and then reversed here is not made again', async () => {
    const site = await project();
    const rows = await sheetOf(site);
    rows[0].title = 'Heat';
    await site.load(rows);
    await site.edit('UN-001', { title: 'Warmth' });
    expect((await site.load(rows)).items.updated).toBe(0);
  });

  test.each([
    [{ settle: ['UN-001=file'] }, 'Theirs', 'Silence'],
    [{ settle: ['all=tracegate'] }, 'Ours', 'Silence'],
    [{ overwrite: true }, 'Theirs', 'Quiet'],
  ])('a conflict stops with both texts, until %j', async (options, title, untouched) => {
    const site = await project();
    const rows = await sheetOf(site);
    await site.edit('UN-001', { title: 'Ours' });
    await site.edit('UN-002', { title: 'Silence' });
    Object.assign(rows[0], { title: 'Theirs', userGroup: 'Midwife' });
    await expect(site.load(rows)).rejects.toThrow(/Row 2.*UN-001.*Tracegate: Ours\n.*the file: +Theirs.*UN-001=file/s);
    expect((await site.items())['UN-001'].fields.userGroup).toBe('Nurse');
    await site.load(rows, options);
    expect(await site.items()).toMatchObject({
      'UN-001': { title, fields: { userGroup: 'Midwife' } },
      'UN-002': { title: untouched },
    });
  });

  test("a copied row with the next number does not replace a colleague's new item", async () => {
    const site = await project();
    const rows = await sheetOf(site);
    await site.add('Light');
    rows.push({ ...rows[1], number: 'UN-003', title: 'Quiet at night' });
    await expect(site.load(rows)).rejects.toThrow(/Row 4 has the number UN-003.*Light.*Quiet at night/s);
    await site.load(rows, { settle: ['UN-003=new'] });
    expect(await site.items()).toMatchObject({ 'UN-003': { title: 'Light' }, 'UN-004': { title: 'Quiet at night' } });
  });

  test("two people's files that each add a number collide", async () => {
    const site = await project();
    const rows = await sheetOf(site);
    const adding = (title) => [...rows, { number: 'UN-050', type: 'user-need', title }];
    await site.load(adding('The lamp can be dimmed'), { file: 'first.csv' });
    await expect(site.load(adding('The bed can be tilted'), { file: 'second.csv' })).rejects.toThrow(/dimmed.*tilted/s);
    expect((await site.load(adding('The lamp can be dimmed'), { file: 'first.csv' })).items.unchanged).toBe(3);
  });
});

test.each([
  ['its revision raised', (row) => Object.assign(row, { revision: '2' })],
  ['its stamp raised', (row, stamp) => Object.assign(row, { [stamp]: row[stamp].replace('r1', 'r2') })],
  ['its stamp cleared', (row, stamp) => Object.assign(row, { revision: '2', [stamp]: '' })],
  ['no column of stamps', (row, stamp) => delete Object.assign(row, { revision: '2' })[stamp]],
])("a row with %s does not erase a colleague's edit", async (_case, tamper) => {
  const site = await project();
  const [row] = await site.sheet();
  await site.edit('UN-001', { title: 'Ours' });
  tamper(row, Object.keys(row).at(-1));
  expect((await site.load([row])).items.updated).toBe(0);
  await expect(site.load([{ ...row, title: 'Theirs' }])).rejects.toThrow(/Ours.*Theirs/s);
});

test('a file with other columns, or an export, does not make the first file undo anything', async () => {
  const site = await project();
  await site.edit('UN-001', { title: 'Ours' });
  await site.load([{ number: 'UN-001', Owner: 'Lab' }]);
  const rows = await site.sheet();
  rows[0].userGroup = 'Midwife';
  await site.load(rows);
  expect((await site.load(MASTER)).items.updated).toBe(0);
});

test("another project's export updates the items that came from it", async () => {
  const [source, copy] = [await project(), await app.project()];
  const transfer = async () => app.importing(copy, Papa.unparse(await source.sheet()));
  await transfer();
  await source.edit('UN-001', { title: 'Heat' });
  expect((await transfer()).items).toEqual({ created: 0, updated: 1, unchanged: 1 });
});

test('a row inserted into a table that counts its rows does not move texts from item to item', async () => {
  const table = (...texts) => Papa.unparse(texts.map((Description, at) => ({ 'No.': at + 1, Description })));
  const [key, options] = [await app.project(), { type: 'user-need' }];
  await app.importing(key, table('Warm bed', 'Quiet fan'), options);
  await expect(app.importing(key, table('Dim lamp', 'Warm bed', 'Quiet fan'), options)).rejects.toThrow(
    /Row 2 has the number 1.*Row 3 has the number 2.*Quiet fan.*Warm bed/s,
  );
});

test("a copy of the source file does not take back another copy's edit", async () => {
  const site = await project();
  await site.load([{ ...MASTER[0], description: 'The baby stays very warm.' }], { file: 'first.csv' });
  await expect(site.load([{ ...MASTER[0], title: 'Warmth first' }], { file: 'second.csv' })).rejects.toThrow(
    /very warm.*stays warm/s,
  );
});

test('a file that only agrees with an edit does not let the source file take it back', async () => {
  const site = await project();
  await site.edit('UN-001', { title: 'Heat' });
  await site.load([{ number: 'UN-001', title: 'Heat' }], { file: 'short.csv' });
  await expect(site.load(MASTER)).rejects.toThrow(/Heat.*Warmth/s);
});

test("settling a collision applies only what it showed, adds a row once, and gives a row's links to no other item", async () => {
  const site = await project();
  const [{ [Object.keys((await site.sheet())[0]).at(-1)]: _stamp, ...row }] = await site.sheet();
  await site.edit('UN-001', { description: 'Later.' });
  await site.load([{ ...row, title: 'Theirs' }], { settle: ['all=file'] });
  expect((await site.items())['UN-001']).toMatchObject({ title: 'Theirs', description: 'Later.' });

  const other = [
    { number: 'UN-002', type: 'user-need', title: 'Battery life', 'derives-from': '' },
    { number: 'DI-1', type: 'design-input', title: 'Cell', 'derives-from': 'UN-002' },
  ];
  const linksAfter = async (side) =>
    (await site.load(other, { file: 'other.csv', settle: [`UN-002=${side}`] })) &&
    (await storedGraph(app, site.key)).links;
  expect(await linksAfter('tracegate')).toEqual([]);
  expect([await linksAfter('new'), await linksAfter('new')]).toEqual(Array(2).fill(['DI-1 derives-from UN-003']));
});

test('a row that is no longer marked deleted restores its item', async () => {
  const key = await app.project();
  for (const status of ['Approved', 'Deleted', 'Approved']) {
    await app.importing(key, `ID,Title,Status\nA,Lamp,${status}`, { type: 'user-need' });
    expect((await storedGraph(app, key)).items.A.archived).toBe(status === 'Deleted');
  }
});

const CELLS = MASTER.flatMap(({ number }) => ['title', 'description', 'userGroup'].map((part) => [number, part]));
const step = fc.record({
  does: fc.constantFrom('edit here', 'edit here', 'edit a sheet', 'edit a sheet', 'import', 'import', 'export'),
  sheet: fc.nat(2),
  cell: fc.constantFrom(...CELLS),
});

test('edits in the web app and in three spreadsheets are never lost without a conflict being shown', async () => {
  const seen = { merges: 0, conflicts: 0 };
  async function play(steps) {
    const site = await project();
    const present = new Map(
      CELLS.map(([number, part]) => [`${number} ${part}`, MASTER.find((row) => row.number === number)[part]]),
    );
    // `known` is what each sheet's cells held when it was made or last imported. The first is the original file.
    const fresh = async (at) => ({ rows: at ? await site.sheet() : structuredClone(MASTER), known: new Map(present) });
    const sheets = [await fresh(0), await fresh(1), await fresh(2)];
    const cellsOf = (rows) =>
      CELLS.map(([number, part]) => [`${number} ${part}`, rows.find((row) => row.number === number)[part]]);

    for (const [
      at,
      {
        does,
        sheet,
        cell: [number, part],
      },
    ] of steps.entries()) {
      const { rows, known } = sheets[sheet];
      if (does === 'edit here') {
        await site.edit(number, { [part]: `Web ${at}` });
        present.set(`${number} ${part}`, `Web ${at}`);
      } else if (does === 'edit a sheet') rows.find((row) => row.number === number)[part] = `Sheet ${at}`;
      else if (does === 'export' && sheet) sheets[sheet] = await fresh(sheet);
      else {
        const edits = cellsOf(rows).filter(([name, value]) => value !== known.get(name));
        const contested = edits.filter(([name]) => present.get(name) !== known.get(name));
        const refusal = await site.load(rows).then(() => '', String);
        for (const [name, value] of contested)
          expect(refusal).toMatch(new RegExp(`${present.get(name)}\\n.*${value}\\n`));
        // An export that is imported twice still starts from its stamps, so a second edit of one cell may be asked about.
        if (contested.length === 0 && refusal)
          expect(edits.some(([name]) => sheet && known.get(name).startsWith('Sheet'))).toBe(true);
        seen.conflicts += contested.length;
        if (refusal) continue;
        seen.merges += Number(edits.length > 0 && [...known].some(([name, value]) => present.get(name) !== value));
        for (const [name, value] of edits) for (const map of [present, known]) map.set(name, value);
      }
      const items = await site.items();
      const stored = Object.entries(items).map(([number, item]) => ({ number, ...item, ...item.fields }));
      expect(new Map(cellsOf(stored))).toEqual(present);
    }
  }
  const numRuns = Number(process.env.MERGE_RUNS ?? 5);
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 18, maxLength: 24 }), play), {
    seed: 2027,
    numRuns,
    endOnFailure: true,
  });
  expect(Math.min(seen.merges, seen.conflicts)).toBeGreaterThan(1);
}, 600_000);
