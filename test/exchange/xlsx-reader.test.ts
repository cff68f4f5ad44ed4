import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readXlsx } from '../../src/exchange/read/xlsx.ts';

const TRANSITIONAL = {
  main: 'http://schemas.openxmlformats.org/spreadsheetml/2006/main',
  links: 'http://schemas.openxmlformats.org/officeDocument/2006/relationships',
};
const STRICT = {
  main: 'http://purl.oclc.org/ooxml/spreadsheetml/main',
  links: 'http://purl.oclc.org/ooxml/officeDocument/relationships',
};

const FORMATS = ['General', '0.00', '"R-"000', '0%', 'dd/mm/yyyy', 'h:mm'];
const [DECIMALS, ID, PERCENT, DATE, TIME, STRUCK] = [1, 2, 3, 4, 5, 6];
const STYLES = `
  <numFmts>${FORMATS.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>`).join('')}</numFmts>
  <fonts><font><strike val="0"/></font><font><strike/></font></fonts>
  <cellXfs>${FORMATS.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join('')}<xf fontId="1"/></cellXfs>`;

/** A workbook of one sheet, named Inputs. A part given as `undefined` is left out. */
function archive(rows, options = {}) {
  const { after = '', strings = '', settings = '', state = 'visible', sheetLinks = [], parts = {} } = options;
  const { namespaces = TRANSITIONAL, folder = '', rewrite = (xml) => xml } = options;
  const part = (root, xml) =>
    rewrite(`<${root} xmlns="${namespaces.main}" xmlns:r="${namespaces.links}">${xml}</${root}>`);
  const link = ([kind, target]) => `<Relationship Id="${kind}" Type="${namespaces.links}/${kind}" Target="${target}"/>`;
  const links = (...all) => `<Relationships>${all.map(link).join('')}</Relationships>`;
  const sheets = `<sheet name="Chart" r:id="chartsheet"/><sheet name="Inputs" state="${state}" r:id="worksheet"/>`;
  const files = Object.entries({
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/workbook.xml': part('workbook', `${settings}<sheets>${sheets}</sheets>`),
    'xl/_rels/workbook.xml.rels': links(
      ['chartsheet', `${folder}chartsheets/sheet1.xml`],
      ['worksheet', `${folder}worksheets/sheet1.xml`],
      ['styles', `${folder}styles.xml`],
      ['sharedStrings', `${folder}sharedStrings.xml`],
    ),
    'xl/styles.xml': part('styleSheet', STYLES),
    'xl/sharedStrings.xml': part('sst', strings),
    'xl/worksheets/sheet1.xml': part('worksheet', `<sheetData>${rows}</sheetData>${after}`),
    'xl/worksheets/_rels/sheet1.xml.rels': links(...sheetLinks),
    ...parts,
  }).filter(([, xml]) => xml !== undefined);
  return Buffer.from(zipSync(Object.fromEntries(files.map(([name, xml]) => [name, strToU8(xml)]))));
}

function read(rows, options) {
  const { sheets, warnings } = readXlsx(archive(rows, options));
  expect(sheets).toHaveLength(1);
  return { ...sheets[0], warnings };
}

const row = (...cells) => `<row>${cells.join('')}</row>`;
const number = (value, style = 0) => `<c s="${style}"><v>${value}</v></c>`;
const typed = (type, value) => `<c t="${type}"><v>${value}</v></c>`;
const inline = (xml, style = 0) => `<c t="inlineStr" s="${style}"><is>${xml}</is></c>`;
const text = (value, style = 0) => inline(`<t>${value}</t>`, style);
const run = (value, font) => `<r>${font ? `<rPr>${font}</rPr>` : ''}<t>${value}</t></r>`;
const at = (address) => `<c r="${address}"><v>1</v></c>`;
const merges = (...ranges) => `<mergeCells>${ranges.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</mergeCells>`;
const byColumn = (cells) => Object.fromEntries([...cells].map(([column, rows]) => [column, [...rows]]));

describe('a cell is read as it is shown', () => {
  test.each([
    ['3.10', number(3.1, DECIMALS)],
    ['R-007', number(7, ID)],
    ['95%', number(0.95, PERCENT)],
    ['0.3', number('0.30000000000000004')],
    ['12345678901234567890', number('12345678901234567890')],
    ['2024-02-29', number(45351, DATE)],
    ['2024-02-29 10:00:00', number('45351.416666666664', DATE)],
    ['1900-01-01', number(1, DATE)],
    ['99999999999', number(99999999999, DATE)],
    ['10:30', number(0.4375, TIME)],
    ['2024-02-29', typed('d', '2024-02-29T00:00:00.000Z')],
    ['2024-02-29 10:30:00', typed('d', '2024-02-29T10:30:00')],
    ['true', typed('b', 1)],
    ['false', typed('b', 0)],
    ['a\rb', typed('str', 'a_x000D_b')],
    [' a & b_x000D_', text(' a &amp; b_x005F_x000D_')],
    ['東京', inline('<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>')],
    ['10^6', inline(run(10) + run(6, '<vertAlign val="superscript"/>'))],
    ['H2', inline(run('H') + run(2, '<vertAlign val="subscript"/>'))],
    ['5 [in Symbol font: m]s', inline(run('5 ') + run('m', '<rFont val="Symbol"/>') + run('s'))],
    ['[deleted: 10]5', inline(run(10, '<strike/>') + run(5, '<strike val="false"/>'))],
  ])('%j', (shown, cell) => {
    expect(read(row(cell))).toMatchObject({ rows: [[shown]], warnings: [] });
  });

  test('dates may count from 1904', () => {
    const { rows } = read(row(number(43889, DATE), number(0.5, TIME)), { settings: '<workbookPr date1904="true"/>' });
    expect(rows).toEqual([['2024-02-29', '12:00']]);
  });
});

describe('struck-out cells', () => {
  test('are recorded, and keep their text', () => {
    const everyRun = run('10', '<strike/>') + run(' ') + run('6', '<strike/><vertAlign val="superscript"/>');
    const sheet = read(row(text('a'), text('b', STRUCK)) + row(inline(everyRun), number(2, STRUCK), text(' ', STRUCK)));
    expect(sheet.rows).toEqual([
      ['a', 'b'],
      ['10 ^6', '2', ' '],
    ]);
    expect(byColumn(sheet.struck)).toEqual({ 0: [1], 1: [0, 1] });
    expect(sheet.warnings).toEqual(['Sheet "Inputs": struck-through cells were read with their text, in B1, A2, B2.']);
  });

  test("a run without a font takes its cell's, so one shared string may read in two ways", () => {
    const strings = `<si>${run('old')}${run(' new', '<b/>')}</si>`;
    const { rows, struck } = read(row(`<c t="s" s="${STRUCK}"><v>0</v></c>`, typed('s', 0)), { strings });
    expect(rows).toEqual([['[deleted: old] new', 'old new']]);
    expect(struck.size).toBe(0);
  });
});

describe('merged cells', () => {
  test('repeat down their first column, with their strike', () => {
    const rows = row(text('a'), text('b', STRUCK)) + row() + row(text('c'));
    const sheet = read(rows, { after: merges('B1:C2', 'A3:B3') });
    expect(sheet.rows).toEqual([['a', 'b'], ['', 'b'], ['c']]);
    expect([byColumn(sheet.merged), byColumn(sheet.struck)]).toEqual([{ 1: [1] }, { 1: [0, 1] }]);
  });

  test('end with the last row', () => {
    const { rows } = read(row(text('a')) + row(at('B2')), { after: merges('A1:XFD1048576', 'C:D') });
    expect(rows).toEqual([['a'], ['a', '1']]);
  });
});

describe('notices', () => {
  test('name errors, rounding, hyperlinks and hidden rows', () => {
    const rows = `${row(typed('e', '#REF!'), number(0.025, PERCENT))}<row hidden="1">${text('a')}</row><row hidden="1"/>`;
    const after = '<hyperlinks><hyperlink ref="A2" r:id="web"/><hyperlink ref="B1" location="A1"/></hyperlinks>';
    expect(read(rows, { after, parts: { 'xl/media/image1.png': '' } }).warnings).toEqual([
      'The attachment xl/media/image1.png was not imported.',
      'Sheet "Inputs": formula errors such as #REF! were read as empty cells, in A1.',
      'Sheet "Inputs": numbers were read as they are shown, with fewer decimals than are stored, in B1.',
      'Sheet "Inputs": the text of hyperlinks was read without their addresses, in A2.',
      'Sheet "Inputs": hidden rows were read like any other: 2.',
    ]);
  });

  test('give each note and threaded comment once', () => {
    const note = (ref, xml) => `<comment ref="${ref}"><text>${xml}</text></comment>`;
    const comment = (words) => `<threadedComment ref="C3"><text>${words}</text></threadedComment>`;
    const notes = [
      note('B2', run('Ana:', '<b/>') + run('\nNow 38 C.')),
      note('B3', `<t>${'x'.repeat(200)}</t>`),
      note('C3', '<t>[Threaded comment] Why? Heat.</t>'),
    ];
    const { warnings } = read(row(text('a')), {
      sheetLinks: [
        ['comments', '../comments1.xml'],
        ['threadedComment', '../threads.xml'],
      ],
      parts: {
        'xl/comments1.xml': `<comments><commentList>${notes.join('')}</commentList></comments>`,
        'xl/threads.xml': `<ThreadedComments>${comment('Why?')}${comment('Heat.')}</ThreadedComments>`,
      },
    });
    expect(warnings).toEqual([
      'Sheet "Inputs": the note on B2 was not imported: "Ana: Now 38 C."',
      `Sheet "Inputs": the note on B3 was not imported: "${'x'.repeat(79)}…"`,
      'Sheet "Inputs": the note on C3 was not imported: "Why?"',
      'Sheet "Inputs": the note on C3 was not imported: "Heat."',
    ]);
  });
});

describe('other writers', () => {
  const prefixed = (xml) =>
    xml
      .replace(/<(\/?)(\w)/g, '<$1x:$2')
      .replace('xmlns=', 'xmlns:x=')
      .replace('xmlns:r=', 'xmlns:rel=')
      .replaceAll(' r:id=', ' rel:id=');

  test.each([
    ['namespace prefixes', { rewrite: prefixed }],
    ['indentation', { rewrite: (xml) => xml.replaceAll('><', '>\n  <') }],
    ['strict OOXML', { namespaces: STRICT }],
    ['absolute targets', { folder: '/xl/' }],
  ])('may use %s', (_, options) => {
    const rows = row(typed('s', 0), number(7, ID)) + row(at('B2'));
    const sheet = read(rows, { ...options, strings: '<si><t>a</t></si>', after: merges('A1:A2') });
    expect(sheet.rows).toEqual([
      ['a', 'R-007'],
      ['a', '1'],
    ]);
  });

  test('may leave out addresses', () => {
    const { rows } = read(`<row r="2">${at('B2')}<c/>${text('d')}</row>${row(text('a'))}${row(at('A5'), text('b'))}`);
    expect(rows).toEqual([[], ['', '1', '', 'd'], ['a'], [], ['1', 'b']]);
  });

  test('may leave out styles and shared strings', () => {
    const parts = { 'xl/styles.xml': undefined, 'xl/sharedStrings.xml': undefined };
    expect(read(row(number(7, ID)), { parts }).rows).toEqual([['7']]);
  });
});

describe('limits and refusals', () => {
  test('a formula needs a saved value, unless its sheet is hidden', () => {
    const rows = row('<c><f>1+1</f><v>2</v></c>', '<c t="str"><f>""</f><v/></c>', '<c><f>A1</f><v/></c>');
    expect(() => read(rows)).toThrow('the formulas in C1 have no saved value');
    expect(read(rows, { state: 'veryHidden' })).toMatchObject({ hidden: true, rows: [['2']] });
  });

  test('an empty cell takes no room, and a far one widens only its own row', () => {
    const { rows } = read(row(at('XFD1')) + row(at('A2')) + row(`<c r="XFD1048576" s="${STRUCK}"/>`));
    expect(rows.map((cells) => cells.length)).toEqual([16_384, 1]);
  });

  test('a value past the last row is refused', () => {
    expect(() => read(row(at('A500001')))).toThrow('reaches row 500001, past the limit of 500,000 rows');
  });

  test('thousands of rows that reach the last column are refused', () => {
    const rows = Array.from({ length: 4000 }, (_, index) => row(at(`XFD${index + 1}`)));
    expect(() => read(rows.join(''))).toThrow('passes the limit of 50,000,000 cells at XFD3052');
  });

  test.each([
    ['shared string that is missing', row(typed('s', 3)), {}],
    ['A1 has two values', row(at('A1'), at('A1')), {}],
    ['no valid address', row(at('1A')), {}],
    ['not well-formed XML', '<row>', {}],
    ['sheet1.xml is missing', '', { 'xl/worksheets/sheet1.xml': undefined }],
    ['holds no workbook', '', { 'xl/workbook.xml': undefined }],
    ['another kind of document', '', { 'xl/workbook.xml': '<document/>' }],
  ])('damage is not passed over: %s', (message, rows, parts) => {
    expect(() => read(rows, { parts })).toThrow(message);
  });
});
