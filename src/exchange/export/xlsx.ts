import writeExcelFile, { type Cell } from 'write-excel-file/node';
import { clip } from '../../common/text.ts';
import { CHECK_HEADER, CONTINUED, checkOf, REPORT_BANNER, REPORT_HEAD_ROWS } from '../own-headers.ts';
import { itemColumns, markColumns, type Snapshot, titleOf } from './columns.ts';
import type { Report, ReportCell } from './reports.ts';

/** Excel holds 32,767 characters in a cell. */
const CELL_LENGTH = 32_000;
const FILLS = { good: '#DFF3E6', warn: '#FFF1CF', bad: '#FBDEDB' };
const WRAPPED = { wrap: true, alignVertical: 'top' } as const;
const RULED = { ...WRAPPED, borderColor: '#C5CAD4', borderStyle: 'thin' } as const;

const escapeOf = (characters: string) =>
  characters.replace(/./gs, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);

/**
 * The format's own escape, for text that looks like one and for what the library would lose: some characters,
 * and a whole cell such as "constructor", which it looks up in a plain object.
 */
const escaped = (text: string) =>
  text in Object.prototype
    ? escapeOf(text)
    : text.replace(/_(?=x[\da-f]{4}_)|[\x7f-\x9f\uFFFD\p{Noncharacter_Code_Point}]/giu, escapeOf);

// A string cell is never a formula, and the text format keeps it so when someone edits it.
const textCell = (text: string, style?: object): Cell =>
  text ? { type: String, value: escaped(text), format: '@', ...style } : null;
const headerRow = (headers: string[]) =>
  headers.map((header) => textCell(header, { ...RULED, fontWeight: 'bold', backgroundColor: '#E8EBF2' }));

function itemSheet(snapshot: Snapshot) {
  const { project, items } = snapshot;
  const columns = [...itemColumns(project, items), ...markColumns(snapshot)].flatMap(({ header, value }) => {
    const longest = items.reduce((most, item) => Math.max(most, value(item).length), 1);
    const width = Math.min(70, Math.max(12, header.length + 2, longest + 2));
    const piece = (text: string, at: number) =>
      text.length <= CELL_LENGTH / 2
        ? at
          ? ''
          : text
        : [...text].slice((at * CELL_LENGTH) / 2, ((at + 1) * CELL_LENGTH) / 2).join('');
    if (longest <= CELL_LENGTH) return { header, width, value };
    return Array.from({ length: Math.ceil((2 * longest) / CELL_LENGTH) }, (_, at) => ({
      header: at ? header + CONTINUED : header,
      width,
      value: (item: (typeof items)[number]) => piece(value(item), at),
    }));
  });
  const rows = items.map((item) => columns.map(({ value }) => textCell(value(item), WRAPPED)));
  return {
    sheet: 'Items',
    data: [headerRow(columns.map(({ header }) => header)), ...rows],
    columns: columns.map(({ width }) => ({ width })),
    stickyRowsCount: 1,
  };
}

function linkSheet({ links }: Snapshot) {
  const rows = [...links.values()]
    .flat()
    .map(({ from, type, to, suspect }) =>
      [from.number, type, to.number, suspect ? 'yes' : ''].map((text) => textCell(text)),
    );
  const headers = ['from', 'linkType', 'to', 'suspect'];
  return {
    sheet: 'Links',
    data: [headerRow(headers), ...rows],
    columns: headers.map(() => ({ width: 22 })),
    stickyRowsCount: 1,
  };
}

function reportSheet({ name, note, columns, rows }: Report, title: string) {
  const textOf = (content: ReportCell) => clip(typeof content === 'string' ? content : content.text, CELL_LENGTH);
  const fillOf = (content: ReportCell) => typeof content !== 'string' && { backgroundColor: FILLS[content.tone] };
  const checkedRow = (row: ReportCell[]) => [
    ...row.map((content) => textCell(textOf(content) || ' ', { ...RULED, ...fillOf(content) })),
    textCell(checkOf(row.map(textOf)), { ...RULED, textColor: '#6B7280', fontSize: 8 }),
  ];
  const banner = [
    [textCell(`${REPORT_BANNER}: ${name}, ${title}`, { fontWeight: 'bold', fontSize: 14 })],
    [textCell(`${note} Exported ${new Date().toISOString().slice(0, 10)}.`)],
  ];
  const data = [...banner, headerRow([...columns.map(({ header }) => header), CHECK_HEADER]), ...rows.map(checkedRow)];
  return {
    sheet: name,
    data,
    columns: columns.map(({ width }) => ({ width })),
    stickyRowsCount: REPORT_HEAD_ROWS,
    orientation: 'landscape' as const,
  };
}

export async function* writeXlsx(snapshot: Snapshot, reports: Report[]): AsyncGenerator<Buffer> {
  const sheets = [
    itemSheet(snapshot),
    linkSheet(snapshot),
    ...reports.map((report) => reportSheet(report, titleOf(snapshot))),
  ];
  yield await writeExcelFile(sheets, { fontFamily: 'Calibri', fontSize: 11 }).toBuffer();
}
