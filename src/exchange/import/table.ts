// Finds the table in a sheet and gives each of its columns a role.
import { Refusal } from '../../common/errors.ts';
import { listed, oneLine, quote, squash } from '../../common/text.ts';
import { storable } from '../../common/validation.ts';
import type { Project } from '../../projects/project.ts';
import type { Sheet, Workbook } from '../read/workbook.ts';
import { type Core, itemTableRole, linkTableRole, mappedRole, type Role, targetOf } from './headers.ts';
import { type ImportOptions, type Mapping, sameName } from './options.ts';

export interface Column {
  header: string;
  role: Role;
  /** The column's value in a row, after any value mapping. */
  read(cells: string[]): string;
}

export interface Row {
  place: string;
  cells: string[];
  object?: NonNullable<Sheet['objects']>[number];
}

export interface Table {
  sheet: Sheet;
  holds: 'items' | 'links';
  /** The type of the rows that name none. */
  type?: string;
  columns: Column[];
  rows: Row[];
}

export interface Reading {
  project: Project;
  options: ImportOptions;
  mapping: Mapping;
  warn(message: string): void;
}

/** Heads the sheets that an export adds for people to read. */
export const REPORT_BANNER = 'Tracegate report';
/** Ends the header of a column that continues the one before it, since a cell's length is limited. */
export const CONTINUED = ' (continued)';

const ROWS_SEARCHED = 60;

export const columnFor = (table: Pick<Table, 'columns'>, kind: Core): Column | undefined =>
  table.columns.find(({ role }) => role.kind === kind);

export const inSheet = ({ name, objects }: Sheet): string =>
  name ? `${objects ? 'Object type' : 'Sheet'} ${quote(name)}: ` : '';

const letterOf = (index: number): string =>
  (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

function rolesOf(
  { project, mapping }: Reading,
  headers: string[],
  type?: string,
): Pick<Table, 'holds'> & { roles: Role[]; score: number } {
  const mapped = headers.map((header) => {
    const target = header && mapping.targetOf(header);
    return target ? mappedRole(project, header, target) : undefined;
  });
  const asItems = headers.map((header, at) => mapped[at] ?? itemTableRole(project, header, type));
  const asLinks = headers.map(
    (header, at): Role => mapped[at] ?? linkTableRole(header) ?? { kind: 'extra', name: header, asked: false },
  );
  const has = (roles: Role[], ...kinds: Role['kind'][]) => roles.some((role) => kinds.includes(role.kind));
  const known = (roles: Role[]) => new Set(roles.filter((role) => role.kind !== 'extra').map(targetOf)).size;
  const named = headers.some((header) => squash(header) === 'from') || !has(asItems, 'title', 'description');
  if (has(asLinks, 'from') && has(asLinks, 'to') && named)
    return { holds: 'links', roles: asLinks, score: known(asLinks) };
  const usable = has(asItems, 'title', 'description') || (has(asItems, 'number', 'field') && known(asItems) > 1);
  return { holds: 'items', roles: asItems, score: usable ? known(asItems) : 0 };
}

function typeOfSheet({ project, options, mapping }: Reading, { name, objects }: Sheet): string | undefined {
  const mapped = objects && mapping.targetOf(name);
  if (mapped) return project.itemType(mapped).slug;
  const named = name ? (project.findItemType(name) ?? project.findItemType(name.replace(/s$/i, ''))) : undefined;
  return options.type ? project.itemType(options.type).slug : named?.slug;
}

/** The row that reads most like a header. A banner may hold a "Title" too, but not a whole row of such words. */
function findHeader(reading: Reading, sheet: Sheet) {
  const type = typeOfSheet(reading, sheet);
  const filled = (cells: string[]) => cells.filter((cell) => cell.trim()).length;
  const candidates = sheet.rows.slice(0, sheet.objects ? 1 : ROWS_SEARCHED).map((cells, index) => {
    const headers = cells.map((cell) => oneLine(storable(cell.slice(0, 300))));
    return { sheet, type, index, headers, width: filled(cells), ...rolesOf(reading, headers, type) };
  });
  const [best] = candidates.sort(
    (a, b) => b.score - a.score || (b.score === 1 ? b.width - a.width : 0) || a.index - b.index,
  );
  return best && (best.score > 0 || sheet.objects) ? best : undefined;
}

type Header = NonNullable<ReturnType<typeof findHeader>>;

/** Of two columns for one role, the surer header wins and the other is kept as an extra attribute. */
function settleRivals(sheet: Sheet, columns: Column[], rows: Row[]): void {
  // A ReqIF type defines many attributes that its objects never use.
  const unused = ({ read }: Column) => sheet.objects && !rows.some(({ cells }) => read(cells));
  const rank = (column: Column) =>
    'rank' in column.role && column.role.rank >= 0 ? column.role.rank + (unused(column) ? 1000 : 0) : -1;
  const winners = new Map<string, Column>();
  for (const column of columns.toSorted((a, b) => rank(a) - rank(b))) {
    if (!('rank' in column.role) && column.role.kind !== 'field') continue;
    const target = targetOf(column.role);
    const winner = winners.get(target);
    if (!winner) winners.set(target, column);
    else if (rank(winner) < rank(column)) column.role = { kind: 'extra', name: column.header, asked: false };
    else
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

function toTable(reading: Reading, { sheet, type, index, headers: given }: Header): Table {
  const rows: Row[] = [];
  let width = given.length;
  for (let at = index + 1; at < sheet.rows.length; at++) {
    const cells = sheet.rows[at] as string[];
    const object = sheet.objects?.[at - 1];
    const last = cells.findLastIndex((cell) => cell.trim());
    if (last < 0 && !object) continue;
    const place = object
      ? `Object ${object.identifier}`
      : `${sheet.name ? `Sheet ${quote(sheet.name)}, row` : 'Row'} ${at + 1}`;
    if (!sheet.name && last >= given.length) {
      throw new Refusal(
        'invalid_file',
        `${place} has more cells than the header in row ${index + 1}. A cell that holds the separator must be in quotation marks.`,
      );
    }
    const repeatsHeader =
      !object && given.length > 1 && given.every((header, column) => sameName(header, cells[column] ?? ''));
    if (repeatsHeader) reading.warn(`${place} repeats the header and was skipped.`);
    else rows.push({ place, cells, object });
    width = Math.max(width, last + 1);
  }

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
    return [{ header, role: roles[at] as Role, read: map ? (cells) => map(raw(cells)) : raw }];
  });
  settleRivals(sheet, columns, rows);
  if (sheet.objects) chooseText(reading, { sheet, columns, rows });
  return { sheet, holds, type, columns, rows };
}

function chosenSheets({ sheets }: Workbook, { options, warn }: Reading): Sheet[] {
  if (!options.sheet) return sheets;
  const chosen = sheets.filter(({ name }) => sameName(name, options.sheet ?? ''));
  const named = sheets.filter(({ name }) => name).map(({ name }) => quote(name));
  if (chosen.length === 0)
    throw new Refusal('invalid_input', `There is no sheet ${quote(options.sheet)}. The sheets are: ${listed(named)}.`);
  for (const sheet of sheets)
    if (!chosen.includes(sheet)) warn(`${inSheet(sheet)}skipped, because --sheet names another.`);
  return chosen;
}

/** The tables of a workbook, leaving out cover sheets, change logs and reports. */
export function tablesOf(workbook: Workbook, reading: Reading): Table[] {
  const isReport = (sheet: Sheet) => sheet.rows[0]?.[0]?.startsWith(REPORT_BANNER);
  const sheets = chosenSheets(workbook, reading);
  const headers = sheets.map((sheet) => (isReport(sheet) ? undefined : findHeader(reading, sheet)));
  const numbered = (header?: Header) => header?.roles.some((role) => role.kind === 'number');
  const substance = (header?: Header) =>
    header?.holds === 'items' ? header.roles.filter(({ kind }) => kind !== 'extra' && kind !== 'revision').length : 0;
  const isAside = (header: Header) =>
    header.holds === 'items' &&
    !header.sheet.objects &&
    !numbered(header) &&
    (headers.some(numbered) || (substance(header) < 2 && headers.some((other) => substance(other) >= 2)));

  const tables = sheets.flatMap((sheet, at) => {
    const header = headers[at];
    if (header && !isAside(header)) {
      const above = sheet.rows.slice(0, header.index).filter((cells) => cells.some((cell) => cell.trim())).length;
      if (above)
        reading.warn(`${inSheet(sheet)}The header is in row ${header.index + 1}; the rows above it were skipped.`);
      return toTable(reading, header);
    }
    if (isReport(sheet)) return [];
    reading.warn(
      `${inSheet(sheet)}skipped, because it does not look like a table of items or links.${header ? ' To import it, name it with --sheet.' : ''}`,
    );
    return [];
  });
  if (tables.length > 0 || workbook.relations.length + workbook.headings.length > 0) return tables;
  const first =
    sheets
      .flatMap((sheet) => sheet.rows.slice(0, ROWS_SEARCHED))
      .sort((a, b) => b.filter(Boolean).length - a.filter(Boolean).length)[0] ?? [];
  const separator = first.length < 2 ? ' If the cells were not told apart, name the separator with --delimiter.' : '';
  throw new Refusal(
    'invalid_file',
    `No header row was found: none names a title or a description, or "from" and "to". The widest row holds: ${listed(first.filter(Boolean).map(quote), 12)}. Say which column is which, for example --map 'Wording=description'.${separator}`,
  );
}
