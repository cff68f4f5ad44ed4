import { randomBytes } from 'node:crypto';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { csv, itemTable, startTracegate } from '../support/tracegate.ts';
import { INPUTS, importerOn, workbook, XLSX } from './support.ts';

const app = await startTracegate({}, { demo: false });
const imported = importerOn(app);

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

describe('a list of tests', () => {
  const requirements = 'ID,Requirement\nR-1,One\nR-2,Two';

  test.each([
    ['ID,Test name,Requirement\nT-1,Clamp,"R-1, R-2"', { title: 'Clamp', description: '' }],
    ['Requirement ID,Test case ID,Test description,Requirement\nR-1 and R-2,T-1,Clamp,One', { description: 'Clamp' }],
    ['ID,Title,Verifies,Verifies\nT-1,Clamp,R-1,R-2', { extra: {} }],
  ])('%j keeps its own text, and links the requirements', async (table, expected) => {
    const { again, item, links } = await imported(requirements, INPUTS);
    await again(table, { type: 'verification-test' });
    expect(await item('T-1')).toMatchObject(expected);
    expect(await links('T-1')).toEqual(['T-1 verifies R-1', 'T-1 verifies R-2']);
  });

  test('that only counts its rows does not take the ids of the requirements', async () => {
    expect(await (await imported('No.,SRS ID,Title\n1,R-1,Clamp', { type: 'verification-test' })).numbers()).toEqual([
      '1',
    ]);
  });

  test.each([
    ['R-1: One', ['R-1'], []],
    ['R-1 - 24 hours from 1 to 10 mL', ['R-1'], []],
    ['[R-1] [R-2].', ['R-1', 'R-2'], []],
    ['R-1 R-9', ['R-1'], [/"R-9".*no such item/]],
    ...['R-1 thru R-2', 'R-1..R-2', 'R-1 … R-2', 'R-1 to R-2 (alarms)'].map((cell) => [cell, [], [/is a range/]]),
  ])('the link cell %j names %j', async (cell, numbers, warnings) => {
    const { again, links } = await imported(requirements, INPUTS);
    const report = await again(`ID,Title,Verifies\nT,t,${cell}`, { type: 'verification-test' });
    expect(await links('T')).toEqual(numbers.map((number) => `T verifies ${number}`));
    expect(report.warnings).toEqual(warnings.map((pattern) => expect.stringMatching(pattern)));
  });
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
      /totals were skipped: 4.*no field: "Type", "Revision", "__proto__".*"Nice to have" \(Row 3\)/s,
    );
  });
});

test.each([
  ['a duplicate id', 'id,title\nA,x\nB,y\na,z', INPUTS, /Row 4: It has the id a, as does Row 2/],
  ['no type', 'id,title\nA,x', {}, /What type of item.*--type 'user-need'/s],
  [
    'a mistyped type',
    itemTable(['A', 'risk', 'x', ''], ['B', 'rsik', 'y', '']),
    {},
    /"rsik" in column "type".*--map 'type:rsik=risk'/s,
  ],
  ['no known header', 'a,b\n1,2', INPUTS, /Is row 1 the header.*--header-row '0'.*header is row 1: A "a", B "b"/s],
  [
    'two description columns',
    'id,Description,description\nA,x,y',
    INPUTS,
    /Which column holds the description.*--map 'Description=/s,
  ],
  [
    'a rule that matches nothing',
    'id,title\nA,x',
    { ...INPUTS, map: ['Titel=title'] },
    /matches nothing.*A "id", B "title"/s,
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
