// Finds the row that heads a sheet's table, and the columns under it.

import { Refusal } from '../../../common/errors.ts';
import { addTo } from '../../../common/lists.ts';
import { listed, oneLine, quote } from '../../../common/text.ts';
import { storable } from '../../../common/validation.ts';
import { nameKey, namesIn } from '../../answers.ts';
import { lettersOf } from '../../column-letters.ts';
import { isNothing } from '../../link-cells.ts';
import { CONTINUED } from '../../own-headers.ts';
import { fieldOf } from '../mapping.ts';
import { guessesFor, linkTableRoles, RANK } from './headers.ts';
import type { Column, Table } from './table.ts';
import { isId, isIn, isSentence, WORDS, wordsIn } from './words.ts';

const ROWS_SEARCHED = 60;
const COLUMNS_JUDGED = 100;

export interface HeaderRow {
  /** Counted from 1, and 0 where there is none. */
  row: number;
  headers: string[];
  /** The distinct roles that its headers are known to have. */
  known: Set<string | undefined>;
}

function rowOf(table: Table, row: number, headers: string[]): HeaderRow {
  // "Title:" is as likely to be part of a banner.
  const judged = headers.slice(0, COLUMNS_JUDGED).filter((header) => header && !header.endsWith(':'));
  const savedRole = (header: string) => table.saved?.columns.find((each) => each.header === header)?.role;
  const said = judged.map((header) => table.rules.peek(...namesIn(table.sheet, header)) ?? savedRole(header));
  const guessed = (header: string) => guessesFor(table, header).find(({ rank }) => rank <= RANK.last)?.role;
  const roles = linkTableRoles(table, judged, said) ?? judged.map((header, at) => said[at] ?? guessed(header));
  return { row, headers, known: new Set(roles.filter((role) => role && role !== 'extra' && role !== 'revision')) };
}

/** A header of two rows. The upper fills the lower's gaps, and "After mitigation" there qualifies the scales below. */
function joined(table: Table, upper: string[], lower: string[]): string[] {
  const isScale = (header: string) => guessesFor(table, header).some(({ role }) => fieldOf(table.project, role)?.scale);
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const header = lower[at];
    if (!header || header === upper[at]) return upper[at] ?? '';
    const start = upper.findLastIndex((cell, column) => cell && column <= at);
    const group = upper[start] ?? '';
    // Text that begins before the first estimate is more likely the table's title.
    const isAfter = wordsIn(group).some((word) => isIn(WORDS.scales.after, word)) && start >= lower.findIndex(isScale);
    return isAfter && isScale(header) && !/residual/i.test(header) ? `Residual ${header}` : header;
  });
}

/** The row in which most headers are known, or else the first that is full of labels. */
export function findHeaderRow(table: Table): HeaderRow {
  const { sheet, options, saved } = table;
  const said = options.headerRow ?? (saved?.headerRow === 0 ? '0' : undefined);
  if (said && !(/^\d+$/.test(said) && (Number(said) <= sheet.rows.length || table.scope)))
    throw new Refusal('invalid_input', `--header-row ${quote(said)} is not one of the file's rows, or 0 for none.`);
  const given = sheet.objects ? 1 : said ? Number(said) : undefined;
  const rows = table.sheet.rows
    .slice(0, given ?? ROWS_SEARCHED)
    .map((cells) => Array.from(cells, (cell = '') => oneLine(storable(cell))));
  const widest = rows.reduce((most, cells) => Math.max(most, cells.filter(Boolean).length), 0);
  const candidates = rows.flatMap((cells, at) => {
    if (given && at + 1 !== given) return [];
    const [alone, upper = [], filled] = [rowOf(table, at + 1, cells), rows[at - 1], cells.filter(Boolean)];
    const isLabels = filled.length * 2 > widest && !filled.some((cell) => isSentence(cell) || isId(cell));
    if (alone.known.size < 2) return isLabels || given ? [alone] : [];
    if (!upper.some(Boolean) || cells.length > COLUMNS_JUDGED) return [alone];
    return [alone, rowOf(table, at + 1, joined(table, upper, cells))];
  });
  const isGrouped = ({ headers }: HeaderRow) => headers.filter((header) => header.startsWith('Residual ')).length;
  const best = candidates.sort((a, b) => b.known.size - a.known.size || isGrouped(b) - isGrouped(a) || a.row - b.row);
  return best[0] ?? rowOf(table, 0, []);
}

/** Says what was passed over, and asks where no word of the header is known, since it may then be the first item. */
export function reportHeaderRow(table: Table, { row, headers, known }: HeaderRow): void {
  const above = table.sheet.rows.slice(0, Math.max(0, row - 1)).filter((cells) => cells.some(Boolean));
  const skipped = listed(
    above.map((cells) => quote(cells.find(Boolean) ?? '')),
    5,
  );
  if (above.length) table.warn(`The header is in row ${row}; the rows above it were skipped, which begin: ${skipped}.`);
  if (row === 0) table.warn('There is no header row, so columns go by their letters. --header-row names one.');
  if (row === 0 || known.size > 0 || table.options.headerRow || table.sheet.objects) return;
  const answers = [
    { option: 'header-row', value: String(row), label: 'It is the header' },
    { option: 'header-row', value: '0', label: 'There is no header' },
  ];
  table.ask({ text: `Is row ${row} the header? It holds: ${listed(headers.map(quote), 8)}.`, answers, blocks: true });
}

/** The columns that have a header or a value. One without a header, or with a repeated one, is known by its letter. */
export function columnsUnder({ sheet, saved }: Table, { row, headers }: HeaderRow): Column[] {
  const filled = new Map(headers.map((_header, at): [number, string[]] => [at, []]));
  for (const cells of sheet.rows.slice(row))
    for (const [at, cell = ''] of cells.entries()) if (cell && !isNothing(cell.trim())) addTo(filled, at, cell.trim());
  const savedColumns = new Map(
    saved?.columns.flatMap((column) => [
      [nameKey(column.header), column],
      [column.header, column],
    ]),
  );
  const [columns, keys] = [new Map<string, Column>(), new Set(headers.map(nameKey))];
  let previous: Column | undefined;
  for (const [at, values] of [...filled].sort(([a], [b]) => a - b)) {
    const [written = '', letter] = [headers[at], lettersOf(at)];
    if (previous && written === previous.written + CONTINUED) previous.through = letter;
    else if (written || values.length > 0) {
      const header = columns.has(written) ? `${written} [${letter}]` : written || `Column ${letter}`;
      // A bare letter names a column only if no header does, as an FMEA's "S" would.
      const names = namesIn(sheet, header, `Column ${letter}`, ...(keys.has(nameKey(letter)) ? [] : [letter]));
      const guess = { role: 'extra', rank: Number.POSITIVE_INFINITY, reason: 'it matches no field' };
      previous = {
        at,
        letter,
        header,
        written,
        names,
        values,
        guess,
        saved: savedColumns.get(header) ?? savedColumns.get(nameKey(header)),
      };
      columns.set(header, previous);
    }
  }
  return [...columns.values()];
}
