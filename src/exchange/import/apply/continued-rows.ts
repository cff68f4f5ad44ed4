// Rows that continue the item above them: a test's further steps, or a failure mode's further causes.

import { fold } from '../../../common/text.ts';
import { type ColumnMapping, isStatement, linkOf, type SheetMapping } from '../mapping.ts';
import type { Row } from './rows.ts';

/** A row as it stands in the sheet. */
export interface Line extends Row {
  /** Whether a row of items stands above it, with no heading between. */
  follows: boolean;
  /** Whether it continues that row, whatever it holds. */
  continues: boolean;
  /** Its cells, without those that only repeat a merged one above. */
  own: string[];
}

/** An item's rows as one. What differs is numbered by row, so that a step stays with its expected result. */
function joined(lines: string[][], columns: ColumnMapping[], repeatsItself: boolean): string[] {
  const [first = [], ...rest] = lines;
  // Where rows repeat what they share, an empty cell is a difference too.
  const varies = columns.map(({ role }, at) =>
    rest.some((cells) => cells[at] !== first[at] && (cells[at] || (repeatsItself && role === 'extra'))),
  );
  const steps = lines.filter((cells) => cells.some((cell, at) => cell && varies[at]));
  return columns.map(({ role }, at) => {
    if (!varies[at] || /^(number|type|archived)$/.test(role)) return first[at] ?? '';
    const isPlain = linkOf(role) || (role === 'description' && varies.filter(Boolean).length === 1);
    const numbered = (text: string, step: number) =>
      isPlain || /^\d+([.)]\s|$)/.test(text) ? text : `${step + 1}. ${text}`;
    return steps.flatMap((cells, step) => (cells[at] ? numbered(cells[at], step) : [])).join('\n');
  });
}

/** One row for each item, and the lines that were found to continue one. */
export function gather(
  lines: Line[],
  { columns, titleFrom, continuedRows }: SheetMapping,
): { rows: Row[]; continuing: Line[] } {
  const where = (test: (column: ColumnMapping) => boolean) => columns.flatMap((column, at) => (test(column) ? at : []));
  const [idAt = -1] = where(({ role }) => role === 'number');
  const statements = where(({ role, header }) => isStatement(role) || header === titleFrom);
  const fields = where(({ role }) => role.startsWith('field:'));
  const idOf = (row: Row) => fold(row.under ?? row.cells[idAt] ?? '');
  const isSeparate = continuedRows === 'separate';
  const [rows, continuing] = [[] as Line[], [] as Line[]];
  const [byId, parts] = [new Map<string, Line>(), new Map<Line, string[][]>()];

  /** The item that a line goes on with: that of its id unless it states another, or the last if it states none. */
  function itemContinuedBy(line: Line): Line | undefined {
    const above = line.follows ? rows.at(-1) : undefined;
    const sameId = idOf(line) ? byId.get(idOf(line)) : undefined;
    const isBare = statements.length > 0 && !statements.some((at) => line.own[at]);
    // A row with an id of its own must say more than one thing, or it is rather an update to that item.
    if (!sameId)
      return line.continues || (isBare && (!idOf(line) || line.own.filter(Boolean).length > 2)) ? above : undefined;
    const isNext = above && idOf(above) === idOf(line);
    if (isNext && (isSeparate || !line.own[idAt])) return above;
    const [lead = -1, ...others] = statements.filter((at) => sameId.cells[at]);
    const agrees = (at: number) => !line.own[at] || line.own[at] === sameId.cells[at];
    // Steps may stand in the description, beside their expected results.
    return agrees(lead) && (others.every(agrees) || (isNext && fields.some((at) => line.own[at]))) ? sameId : undefined;
  }

  for (const line of lines) {
    const item = itemContinuedBy(line);
    const hasOwnId = item && idOf(line) !== '' && idOf(line) !== idOf(item);
    const isItemToo =
      item && isSeparate && [...statements, ...fields].some((at) => line.own[at] && line.own[at] !== item.cells[at]);
    if (item && (isItemToo || !hasOwnId)) continuing.push(line);
    if (item && !isItemToo && !hasOwnId) {
      // A deleted step is no part of a test that is in use.
      if (line.archived && !item.archived) continue;
      if (!parts.get(item)?.push(line.cells)) parts.set(item, [item.cells, line.cells]);
      continue;
    }
    if (isItemToo) {
      // The statement, and what stands to the left of the line's own cells, are understood, as under a merged cell.
      const firstOwn = line.own.findIndex((cell, at) => cell && at !== idAt);
      line.cells = line.cells.map(
        (cell, at) => cell || ((at < firstOwn || statements.includes(at)) && item.cells[at]) || '',
      );
      if (!hasOwnId && idAt >= 0) [line.under, line.cells[idAt]] = [item.under ?? item.cells[idAt], ''];
    }
    // An FMEA names a part or a function once, for all the rows below.
    for (let at = 0; isSeparate && line.follows && columns[at]?.role === 'extra' && !line.cells[at]; at++)
      line.cells[at] = rows.at(-1)?.cells[at] ?? '';
    if (!byId.has(idOf(line))) byId.set(idOf(line), line);
    rows.push(line);
  }
  for (const [row, all] of parts)
    row.cells = joined(
      all,
      columns,
      statements.some((at) => row.cells[at] && all[1]?.[at] === row.cells[at]),
    );
  return { rows, continuing };
}
