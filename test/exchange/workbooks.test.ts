import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { startTracegate } from '../support/tracegate.ts';
import { INPUTS, importerOn, workbook, XLSX } from './support.ts';

const app = await startTracegate({}, { demo: false });
const imported = importerOn(app);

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

  test('a number that its format cannot show is kept as it is stored', async () => {
    const rows = [
      ['ID', 'Title', 'Limit'],
      ['A', 'a', { value: 12.5, type: Number, format: '0 "a" [b' }],
    ];
    expect((await (await imported(await workbook({ Risks: rows }), XLSX)).item('A')).extra).toEqual({ Limit: '12.5' });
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

  test('struck-out and raised digits do not run into a number, and rounding and hidden rows are reported', async () => {
    const rows = [
      ['ID', 'Title', 'Share'],
      ['A', 'RICH', { value: 0.025, type: Number, format: '0%' }],
    ];
    const run = (text, font = '') => `<r><rPr>${font}</rPr><t xml:space="preserve">${text}</t></r>`;
    const rich = [
      run('Within '),
      run('10', '<strike/>'),
      run('5 µs, 10', '<strike val="0"/>'),
      run('6', '<vertAlign val="superscript"/>'),
      run(' times'),
    ];
    const parts = Object.entries(unzipSync(await workbook({ Inputs: rows }))).map(([name, part]) => [
      name,
      strToU8(
        strFromU8(part)
          .replace(/<t[^<>]*>RICH<\/t>/, rich.join(''))
          .replace('<row r="2"', '<row r="2" hidden="1"'),
      ),
    ]);
    const { item, warnings } = await imported(zipSync(Object.fromEntries(parts)), { ...XLSX, ...INPUTS });
    expect((await item('A')).title).toBe('Within [deleted: 10]5 µs, 10^6 times');
    expect(warnings).toMatch(/fewer decimals than are stored, in C2[\s\S]*hidden rows were read like any other: 2/);
  });

  test('rows under one merged id are one item', async () => {
    const [id, title] = ['T-1', 'Alarm'].map((value) => ({ value, rowSpan: 2 }));
    const rows = [
      ['ID', 'Title', 'Steps'],
      [id, title, 'Clamp'],
      [null, null, 'Release'],
      ['T-2', 'Battery', 'Unplug'],
    ];
    const { item, numbers } = await imported(await workbook({ 'Verification tests': rows }), XLSX);
    expect(await numbers()).toEqual(['T-1', 'T-2']);
    expect(await item('T-1')).toMatchObject({ title: 'Alarm', fields: { steps: '1. Clamp\n2. Release' } });
  });

  test('a merged cell of links joins no rows, and a merged id over two estimates gives two risks', async () => {
    const merged = { value: 'R-1', rowSpan: 2 };
    const tests = [
      ['Requirement ID', 'Test ID', 'Title'],
      [merged, 'T-1', 'a'],
      [null, 'T-2', 'b'],
    ];
    expect(await (await imported(await workbook({ 'Verification tests': tests }), XLSX)).numbers()).toEqual([
      'T-1',
      'T-2',
    ]);
    const risks = [
      ['ID', 'Hazard', 'Severity'],
      [merged, 'Air', 'minor'],
      [null, 'Air', 'critical'],
    ];
    const { item } = await imported(await workbook({ Risks: risks }), XLSX);
    expect([await item('R-1'), await item('RI-001')]).toMatchObject([
      { fields: { severity: 'minor' } },
      { fields: { severity: 'critical' }, extra: { ID: 'R-1' } },
    ]);
  });

  test('a row whose text is struck out is archived', async () => {
    const struck = { value: 'It shall hum.', textDecoration: { strikethrough: true } };
    const rows = [
      ['ID', 'Description'],
      ['R-1', struck],
      ['R-2', 'It shall warm.'],
    ];
    const { item, numbers } = await imported(await workbook({ Inputs: rows }), { ...XLSX, ...INPUTS });
    expect([await numbers(), (await item('R-1')).archived]).toEqual([['R-2'], true]);
  });

  test('sheets that each count from 1 are kept apart, and linked by the type that a header names', async () => {
    const book = await workbook({
      'User needs': [
        ['ID', 'Description'],
        [1, 'Warmth'],
        [2, 'Quiet'],
      ],
      'Design inputs': [
        ['ID', 'Description', 'Need ID'],
        [1, 'It shall be quiet.', 2],
        [2, 'It shall warm.', 1],
      ],
    });
    const { links, again } = await imported(book, XLSX);
    expect(await links('DI-1')).toEqual(['DI-1 derives-from UN-2']);
    expect((await again(book, XLSX)).items.unchanged).toBe(4);
    expect((await again(book, { ...XLSX, sheet: 'Design inputs' })).items).toMatchObject({ created: 0, unchanged: 2 });
  });

  test('a sheet is front matter only if its whole name says so', async () => {
    const names = [
      'Alarm history',
      'Battery cover',
      'Instructions for use',
      '1. Revision History',
      'Summary of changes',
      'References',
    ];
    const sheets = names.map((name, at) => [
      name,
      [
        ['ID', 'Title'],
        [`R-${at}`, name],
      ],
    ]);
    const { numbers } = await imported(await workbook(Object.fromEntries(sheets)), { ...XLSX, ...INPUTS });
    expect(await numbers()).toEqual(['R-0', 'R-1', 'R-2']);
  });
});
