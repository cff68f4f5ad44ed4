// Makes a table of the rows under a header, with one column for each role.
import { Refusal } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import type { Sheet } from '../read/workbook.ts';
import { type HeaderRow, rolesOf } from './header-row.ts';
import { GUESSED, ID_OF_SOMETHING, type Role, targetOf } from './headers.ts';
import { sameName } from './options.ts';
import {
  CONTINUED,
  type Column,
  columnFor,
  inSheet,
  type Reading,
  type Row,
  separatorHint,
  type Table,
} from './table.ts';

const letterOf = (index: number): string =>
  (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** Of two columns for one role, the surer header wins and the other is kept as an extra attribute. */
function settleRivals(sheet: Sheet, columns: Column[], rows: Row[]): void {
  // A ReqIF type defines many attributes that its objects never use.
  const unused = ({ read }: Column) => sheet.objects && !rows.some(({ cells }) => read(cells));
  const rank = (column: Column) => {
    const { role } = column;
    if (role.kind === 'field' && role.guessed) return GUESSED;
    return 'rank' in role && role.rank >= 0 ? role.rank + (unused(column) ? 1000 : 0) : -1;
  };
  const winners = new Map<string, Column>();
  for (const column of columns.toSorted((a, b) => rank(a) - rank(b))) {
    if (!('rank' in column.role) && column.role.kind !== 'field') continue;
    const target = targetOf(column.role);
    const winner = winners.get(target);
    if (!winner) winners.set(target, column);
    else if (rank(winner) < rank(column) || rank(column) === GUESSED) {
      // Beside a "Test ID", a "Requirement ID" is most likely a link.
      const mayLink = target === 'number' && ID_OF_SOMETHING.test(column.header);
      column.role = mayLink
        ? { kind: 'link', inward: false, sure: false }
        : { kind: 'extra', name: column.header, asked: false };
    } else
      throw new Refusal(
        'invalid_file',
        `${inSheet(sheet)}The columns ${quote(winner.header)} and ${quote(column.header)} could both be the ${target}. Say what the second is, for example --map '${column.header}=extra'.`,
      );
  }
}

/** Where ReqIF names no attribute as the text, the one that holds the most is the description. */
function chooseText({ warn }: Reading, table: Pick<Table, 'sheet' | 'columns' | 'rows'>): void {
  const size = ({ read }: Column) => table.rows.reduce((sum, { cells }) => sum + read(cells).length, 0);
  const present = columnFor(table, 'description');
  if (present && (size(present) > 0 || columnFor(table, 'title')?.header === 'ReqIF.Name')) return;
  const free = table.columns.filter(
    ({ header, role }) =>
      role.kind === 'extra' && !role.asked && table.sheet.textual?.includes(header) && !/^ReqIF\./.test(header),
  );
  const [fullest] = free.filter(size).sort((a, b) => size(b) - size(a));
  if (!fullest) return;
  if (present) present.role = { kind: 'ignore' };
  fullest.role = { kind: 'description', rank: 0 };
  warn(
    `${inSheet(table.sheet)}${quote(fullest.header)} holds the most text and was read as the description. --map chooses another.`,
  );
}

/** Adds a row that shares its id cell with the one above to that one. Two estimates would be two risks, so they are refused. */
function joinRows({ project, warn }: Reading, header: HeaderRow, above: Row, { place, cells }: Row, at: number): void {
  const fields = project.model.itemTypes.flatMap((type) => type.fields);
  above.cells = Array.from({ length: Math.max(cells.length, above.cells.length) }, (_, column) => {
    const [upper = '', lower = '', role] = [above.cells[column], cells[column], header.roles[column]];
    if (!upper.trim() || !lower.trim() || header.sheet.merged?.get(column)?.has(at))
      return upper.trim() ? upper : lower;
    if (role?.kind !== 'field' || !fields.some((field) => field.key === role.key && project.choicesOf(field)))
      return `${upper}\n${lower}`;
    if (sameName(upper, lower)) return upper;
    throw new Refusal(
      'invalid_file',
      `${place} shares its id cell with the row above, but has another ${quote(header.headers[column] ?? '')}. Give each row an id of its own, or keep the merged column with --map 'Column=extra' and let Tracegate number the rows.`,
    );
  });
  warn(`${place} shares its id cell with the row above, so its cells were added to that row's.`);
}

function rowsUnder(reading: Reading, header: HeaderRow): Row[] {
  const { sheet, index, headers, roles } = header;
  const rows: Row[] = [];
  const idRanks = roles.map((role) => (role.kind === 'number' ? role.rank : Number.POSITIVE_INFINITY));
  const idAt = roles.findIndex((role) => role.kind === 'number' && role.rank === Math.min(...idRanks));
  for (let at = index + 1; at < sheet.rows.length; at++) {
    const cells = sheet.rows[at] as string[];
    const object = sheet.objects?.[at - 1];
    const last = cells.findLastIndex((cell) => cell.trim());
    if (last < 0 && !object) continue;
    const place = object
      ? `Object ${object.identifier}`
      : `${sheet.name ? `Sheet ${quote(sheet.name)}, row` : 'Row'} ${at + 1}`;
    const echoes = (header: string | undefined, column: number) =>
      !object && sameName(header ?? '', cells[column] ?? '');
    if (!sheet.name && last >= headers.length) {
      throw new Refusal(
        'invalid_file',
        `${place} has more cells than the header in row ${index + 1}. A cell that holds the separator must be in quotation marks.${separatorHint(sheet)}`,
      );
    }
    const previous = rows.at(-1);
    if (headers.length > 1 && headers.every(echoes)) reading.warn(`${place} repeats the header and was skipped.`);
    else if (idAt >= 0 && echoes(headers[idAt], idAt)) {
      throw new Refusal(
        'invalid_file',
        `${place} begins a second table with other columns. Give each table its own sheet or file.`,
      );
    } else if (previous && sheet.merged?.get(idAt)?.has(at)) joinRows(reading, header, previous, { place, cells }, at);
    else rows.push({ place, cells, object });
  }
  return rows;
}

export function toTable(reading: Reading, header: HeaderRow): Table {
  const { sheet, type, headers: given } = header;
  const rows = rowsUnder(reading, header);
  const width = rows.reduce(
    (most, { cells }) => Math.max(most, cells.findLastIndex((cell) => cell.trim()) + 1),
    given.length,
  );
  const continues = (at: number) =>
    given[at] === given[at - 1] + CONTINUED || (given[at] === given[at - 1] && given[at]?.endsWith(CONTINUED));
  // A column without a header, or with a repeated one, is known by its letter.
  const headers = Array.from({ length: width }, (_, at) => {
    const header = given[at] ?? '';
    if (continues(at) || (header && given.indexOf(header) === at)) return header;
    return header ? `${header} [${letterOf(at)}]` : `Column ${letterOf(at)}`;
  });
  const { holds, roles } = rolesOf(reading, headers, type);
  const columns = headers.flatMap((header, at): Column[] => {
    if (continues(at) || (!given[at] && !rows.some(({ cells }) => cells[at]?.trim()))) return [];
    let end = at + 1;
    while (continues(end)) end++;
    const map = reading.mapping.valuesOf(header);
    const raw = (cells: string[]) => (end === at + 1 ? (cells[at] ?? '') : cells.slice(at, end).join('')).trim();
    // Jira gives each of an item's links a column of its own, all under one header.
    const first = roles[given.indexOf(given[at] ?? '')];
    const role = first?.kind === 'link' && !reading.mapping.targetOf(header) ? first : (roles[at] as Role);
    return [{ header, role, read: map ? (cells) => map(raw(cells)) : raw }];
  });
  settleRivals(sheet, columns, rows);
  if (sheet.objects) chooseText(reading, { sheet, columns, rows });
  return { sheet, holds, type, columns, rows };
}
