import { randomBytes } from 'node:crypto';
import { zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { csv, itemTable, linkTable, startTracegate } from '../support/tracegate.ts';

let app;
let root;
beforeAll(async () => {
  app = await startTracegate({}, { demo: false });
  root = await app.administrator();
});

const INPUTS = { type: 'design-input' };

/** A new project with one file imported. */
async function imported(content, options) {
  const key = await app.project();
  const report = await app.importing(key, content, options);
  const mcp = await app.mcp(key);
  return {
    key,
    report,
    warnings: report.warnings.join('\n'),
    again: (...args) => app.importing(key, ...args),
    item: (item) => mcp.call('get_item', { item }),
    numbers: async () => (await mcp.call('search_items')).items.map(({ number }) => number),
  };
}

const workbook = (sheets) =>
  writeExcelFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const XLSX = { file: 'book.xlsx' };

describe('a file as people save it reads like a clean one', () => {
  const text = 'The pump shall deliver 5 µL in the event of the alarm, and stop; “soon” – ±1 °C';
  const table = (separator, header = ['number', 'title', 'description']) =>
    [header, ['R-1', 'Dose', `"${text}"`], ['R-2', 'Größe', 'Plain']].map((row) => row.join(separator)).join('\n');
  const windows1252 = (content) =>
    Buffer.from(content.replace('“', '\x93').replace('”', '\x94').replace('–', '\x96'), 'latin1');

  test.each([
    ['semicolons', table(';')],
    ['tabs', table('\t')],
    ['a byte order mark and CRLF', `\uFEFF${table(',').replaceAll('\n', '\r\n')}\r\n`],
    ['UTF-16', Buffer.from(`\uFEFF${table('\t')}`, 'utf16le')],
    ['Windows-1252', windows1252(table(';'))],
    ['a banner and empty rows', `Pump requirements\nTitle,Draft 3\n\n${table(',').replace('\nR-2', '\n\n,,\nR-2')}`],
    ['a banner above semicolons', `Pump requirements, draft 3\n\n${table(';')}`],
    ['synonyms in other letter case', table(',', [' ID ', 'NAME', 'Requirement'])],
    ['a line break in a header', table(',', ['"Req.\nID"', 'Summary', '"Requirement\ntext"'])],
  ])('with %s', async (_case, content) => {
    const { item, report } = await imported(content, INPUTS);
    expect(report.items.created).toBe(2);
    expect([await item('R-1'), await item('R-2')]).toMatchObject([
      { title: 'Dose', description: text },
      { title: 'Größe' },
    ]);
    expect((await item('R-1')).extra).toEqual({});
  });

  test('with a cover sheet, a change log, one type over two sheets, numeric ids and dates', async () => {
    const header = ['ID', 'Requirement', 'Due', 'Share'];
    const due = { value: new Date('2030-01-02'), type: Date, format: 'dd/mm/yyyy' };
    const { numbers, item, warnings } = await imported(
      await workbook({
        Cover: [
          ['Title', 'Pump'],
          ['Description', 'All requirements'],
        ],
        Changes: [
          ['Revision', 'Date', 'Description'],
          [1, 'May', 'First draft'],
        ],
        Hardware: [['Hardware'], header, [1674, 'It shall stand.', due, 0.1 + 0.2], ['3.10', 'It shall roll.']],
        Software: [header, [3.1, 'It shall boot.']],
      }),
      { ...XLSX, ...INPUTS },
    );
    expect(await numbers()).toEqual(['3.1', '3.10', '1674']);
    expect((await item('1674')).extra).toEqual({ Due: '2030-01-02', Share: '0.3' });
    expect(warnings).toMatch(/Sheet "Cover": skipped[\s\S]*Sheet "Changes": skipped/);
  });

  test('with sheets named for types, and links by the name of a type', async () => {
    const book = await workbook({
      'User needs': [
        ['ID', 'User need'],
        ['N1', 'Breathe'],
      ],
      'Design inputs': [
        ['ID', 'Description', 'User need ID'],
        ['R1', 'Ventilate', 'n1'],
      ],
    });
    expect(await (await imported(book, XLSX)).item('N1')).toMatchObject({
      type: 'user-need',
      description: 'Breathe',
      links: [{ from: 'R1', linkType: 'derives-from' }],
    });
  });

  test('with several links in a cell, in either direction and to later rows', async () => {
    const { item, warnings } = await imported(
      csv([
        ['id', 'type', 'title', 'Derived from', 'Verified by', 'Traces to'],
        ['R 1', 'Design input', 'r', 'N1; N2,N9', 'T1\nT2', ''],
        ['N1', 'user-need', 'n', '', '', ''],
        ['N2', 'UN', 'n', '', '', 'R 1'],
        ['T1', 'VE', 't', '', '', ''],
        ['T2', 'VE', 't', '', '', ''],
      ]),
    );
    expect((await item('R 1')).links.map(({ from, linkType, to }) => `${from} ${linkType} ${to}`)).toEqual([
      'R 1 derives-from N1',
      'R 1 derives-from N2',
      'T1 verifies R 1',
      'T2 verifies R 1',
    ]);
    expect(warnings).toContain('Row 2: the link with "N9" was skipped');
  });
});

describe('a workbook is read as it is shown', () => {
  test('numbers keep their formats, and merged cells their value', async () => {
    const number = (value, format) => ({ value, type: Number, format });
    const rows = [
      ['ID', 'Title', 'Hazard', 'Limit'],
      [number(3.1, '0.00'), 'a', { value: 'Air', rowSpan: 2 }, number(0.95, '0%')],
      [number(7, '"R-"000'), 'b', null, null],
    ];
    const { item } = await imported(await workbook({ Risks: rows }), XLSX);
    expect([await item('3.10'), await item('R-007')]).toMatchObject([
      { extra: { Limit: '95%' } },
      { fields: { hazard: 'Air' } },
    ]);
  });

  test('a sheet named for a type keeps it despite --type, and a numbered change log is no table', async () => {
    const book = await workbook({
      'User needs': [
        ['ID', 'Text'],
        ['N', 'n'],
      ],
      Specs: [
        ['SRS ID', 'Text'],
        ['S', 's'],
      ],
      'Change log': [
        ['No', 'Description'],
        [1, 'First'],
      ],
    });
    const { item, numbers } = await imported(book, { ...XLSX, ...INPUTS });
    expect([await numbers(), (await item('N')).type, (await item('S')).type]).toEqual([
      ['N', 'S'],
      'user-need',
      'design-input',
    ]);
  });

  test('a formula that was never calculated is refused, not read as empty', async () => {
    await expect(
      imported(
        await workbook({
          Risks: [
            ['ID', 'Title'],
            ['A', { type: 'Formula', value: 'A1&A2' }],
          ],
        }),
        XLSX,
      ),
    ).rejects.toThrow('B2 have no saved value');
  });
});

test.each([
  [
    'one row',
    'ID,Hazard,Severity (initial),Severity (residual),Post-mitigation likelihood\nA,Air,serious,minor,remote',
  ],
  [
    'two rows',
    'ID,Hazard,Before mitigation,,After mitigation,\n,,Severity,Likelihood,Severity,Likelihood\nA,Air,serious,,minor,remote',
  ],
])('a hazard table with no title and a header of %s keeps both estimates apart', async (_case, table) => {
  const { title, fields } = await (await imported(table, { type: 'risk' })).item('A');
  expect([title, fields]).toEqual([
    'Air',
    { hazard: 'Air', severity: 'serious', residualSeverity: 'minor', residualProbability: 'remote' },
  ]);
});

test('a test matrix gives tests under their own ids, linked to the requirements that it lists', async () => {
  const { again, item } = await imported(
    'Title:,Pump,Revision:,B\nID,Requirement,From,To\nR-1,One,5,40\nR-2,Two,,',
    INPUTS,
  );
  const { warnings } = await again(
    'Test ID,Requirement ID,Test Description\nT-1,R-1/R-2,Measure\nT-2,N/A,Look\nT-3,R-1 to R-2,Run',
    { type: 'verification-test' },
  );
  expect(await item('T-1')).toMatchObject({
    description: 'Measure',
    links: [{ linkType: 'verifies', to: 'R-1' }, { to: 'R-2' }],
  });
  expect([warnings, (await item('T-3')).linkCount]).toEqual([[expect.stringMatching(/Row 4.*is a range/)], 0]);
});

test('a scale column that no longer converts is refused, rather than leaving the old estimate in force', async () => {
  const { again } = await imported('ID,Title,Severity\nA,a,critical', { type: 'risk' });
  await expect(again('ID,Title,Severity\nA,a,minor\nB,b,TBD', { type: 'risk' })).rejects.toThrow(
    'A has a severity, which would go stale',
  );
  expect((await (await imported('ID,Title,Severity (1-10)\nA,a,5', { type: 'risk' })).item('A')).fields).toEqual({});
});

describe('nothing is dropped silently', () => {
  test('other columns and values stay as extra attributes, and skipped rows are named', async () => {
    const { item, warnings } = await imported(
      'ID,Title,Type,Category,Revision,__proto__\nA,a,Functional,Safety,B,x\nB,b,Legal,Nice to have,C,\nTotal,,,,,',
      INPUTS,
    );
    expect(await item('A')).toMatchObject({
      fields: { category: 'safety' },
      extra: { Type: 'Functional', Revision: 'B' },
    });
    expect(await item('B')).toMatchObject({ fields: {}, extra: { Category: 'Nice to have' } });
    expect(warnings).toMatch(
      /Row 4 was skipped[\s\S]*"Nice to have" \(Row 3\)[\s\S]*no field: "Type", "Revision", "__proto__"/,
    );
  });

  test.each([
    ['ranks', '2,5\nB,b,1,3', {}, { severity: 'minor', probability: 'frequent' }],
    ['labels with ranks', '3 - Serious,Remote (2)', {}, { severity: 'serious', probability: 'remote' }],
    ['a 0–100 likelihood', '5,2\nB,b,3,80', {}, { severity: 'catastrophic' }],
    ['a 1–10 scale', '9,2\nB,b,3,5', {}, {}],
    ['a 1–3 scale', '3,2', {}, {}],
    [
      'mapped values',
      '5,2\nB,b,3,80',
      { map: ['Likelihood:0..10=remote', 'Likelihood:80=frequent'] },
      { severity: 'catastrophic', probability: 'remote' },
    ],
  ])('a scale column of %s is converted whole or not at all', async (_case, rows, options, fields) => {
    const item = await (await imported(`ID,Title,Severity,Likelihood\nA,a,${rows}`, { type: 'risk', ...options })).item(
      'A',
    );
    expect(item.fields).toEqual(fields);
    expect(Object.keys(item.fields).length + Object.keys(item.extra).length).toBe(2);
  });
});

test.each([
  ['a duplicate id', 'id,title\nA,x\nB,y\na,z', INPUTS, /Row 4: It has the id "a" as does Row 2/],
  ['no type', 'id,title\nA,x', {}, /Row 2.*--type.*user-need/],
  [
    'a mistyped type',
    itemTable(['A', 'risk', 'x', ''], ['B', 'rsik', 'y', '']),
    {},
    /Row 3: "rsik" is not an item type/,
  ],
  ['no header', 'a,b\n1,2', INPUTS, /No header row.*--map/],
  ['two description columns', 'id,Description,description\nA,x,y', INPUTS, /could both be the description.*--map/],
  [
    'a rule that matches nothing',
    'id,title\nA,x',
    { ...INPUTS, map: ['Titel=title'] },
    /matches nothing.*"id", "title"/,
  ],
  ['an unquoted separator', 'id,title\nA,x\nB,y,z', INPUTS, /Row 3 has more cells/],
  ['a second table', 'id,title,text\nA,x,y\n\nid,text,title\nB,y,x', INPUTS, /Row 4 begins a second table/],
  ['an unclosed quotation', 'id,title\nA,"x\nB,y', INPUTS, /Row 2 has a quotation mark/],
  ['a link that does not fit', 'id,title,verifies\nA,x,B\nB,y,', INPUTS, /Row 2: A verifies B/],
  ['a cycle', 'id,title,derives-from\nA,x,B\nB,y,A', INPUTS, /Row 3.*cycle/],
  ['an old Excel file', 'x', { file: 'old.xls' }, /Save it as .xlsx/],
  ['a damaged workbook', 'PK not really', XLSX, /damaged/],
  ['too many rows', `id,title\n${'a,b\n'.repeat(500_001)}`, INPUTS, /limit of 500,000 rows/],
])('%s is refused with the cause, and nothing is imported', async (_case, content, options, expected) => {
  const key = await app.project();
  await expect(app.importing(key, content, options)).rejects.toThrow(expected);
  expect((await (await app.mcp(key)).call('search_items')).total).toBe(0);
});

test('an archive that declares too much is refused without being unpacked', async () => {
  const archive = Buffer.from(zipSync({ 'big.reqif': randomBytes(1_000_000) }));
  archive.writeUInt32LE(6e8, archive.lastIndexOf('PK\x01\x02') + 24);
  for (const file of ['bomb.reqifz', 'bomb.xlsx'])
    await expect(app.importing(await app.project(), archive, { file })).rejects.toThrow('unpacks to more than');
});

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

  test('never undoes work done here, unless the row carries the present revision or --overwrite is given', async () => {
    const { key, again, item } = await imported(first, INPUTS);
    await root.submit(`/p/${key}/items/DI-007/edit`, { revision: 1, title: 'Parent', description: 'Edited here' });
    const row = (revision, description) =>
      `number,type,description,revision\nDI-007,design-input,${description},${revision}`;
    await again(row(2, 'Edited here'));
    for (const stale of [first, row(1, 'Theirs')])
      await expect(again(stale, INPUTS)).rejects.toThrow(/undo work.*DI-007.*--overwrite/);
    await again(row(2, 'From an export'));
    await root.submit(`/p/${key}/items/DI-007/edit`, { revision: 3, title: 'Parent', description: 'Edited again' });
    await again(first, { ...INPUTS, overwrite: true });
    expect(await item('DI-007')).toMatchObject({ description: 'Old', revision: 5 });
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
    await expect(again('id,title\nDI-1,A risk', { type: 'risk' })).rejects.toThrow(/type never changes.*--prefix/);
    await again(first, { ...INPUTS, prefix: 'HW-' });
    expect((await item('HW-DI-1')).links).toMatchObject([{ to: 'HW-DI-007' }]);
  });
});
