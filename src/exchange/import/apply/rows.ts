// Reads a sheet's rows as its mapping says, so that each row that is left is one item or one link.

import { Refusal } from '../../../common/errors.ts';
import { listed, oneLine, quote } from '../../../common/text.ts';
import { storable } from '../../../common/validation.ts';
import { columnOf } from '../../column-letters.ts';
import { plainText } from '../../read/html.ts';
import type { Sheet } from '../../read/workbook.ts';
import type { RowKinds, SheetMapping } from '../mapping.ts';
import { gather, type Line } from './continued-rows.ts';

export interface Row {
  place: string;
  /** One for each of the mapping's columns. */
  cells: string[];
  object?: NonNullable<Sheet['objects']>[number];
  section?: string;
  archived?: boolean;
  /** The id of the row that it continues, where it is an item of its own. */
  under?: string;
}

export const inSheet = ({ name, objects }: Sheet): string =>
  name ? `${objects ? 'Object type' : 'Sheet'} ${quote(name)}: ` : '';

export function rowsOf(sheet: Sheet, mapping: SheetMapping, kinds: RowKinds, warn: (message: string) => void): Row[] {
  const { columns, headerRow, continuedRows } = mapping;
  const spans = columns.map(({ letter, through = letter }) => [columnOf(letter), columnOf(through) + 1] as const);
  const placesOf = (...roles: string[]) => roles.map((role) => columns.findIndex((column) => column.role === role));
  const [[idAt = -1], statements] = [placesOf('number'), placesOf('title', 'description')];
  const rowName = sheet.name ? `Sheet ${quote(sheet.name)}, row` : 'Row';
  const lines: Line[] = [];
  let [section, follows]: [string | undefined, boolean] = [undefined, false];
  for (const [row, given] of sheet.rows.entries()) {
    const [object, kind] = [sheet.objects?.[row - 1], kinds.get(row)];
    if (row < headerRow || kind === 'ignore' || !(object || given.some((cell) => cell?.trim()))) continue;
    const place = object ? `Object ${object.identifier}` : `${rowName} ${row + 1}`;
    const cells = spans.map(([from, to], at) => {
      const text = storable(to - from > 1 ? given.slice(from, to).join('') : (given[from] ?? ''));
      return columns[at]?.html
        ? plainText(text, (file) => warn(`${place}: the attachment ${file} was not imported.`))
        : text;
    });
    if (
      !sheet.name &&
      headerRow &&
      given.findLastIndex((cell) => cell.trim()) >= (sheet.rows[headerRow - 1]?.length ?? 0)
    ) {
      const way = 'Put a cell that holds the separator in quotation marks, or name the separator with --delimiter.';
      throw new Refusal('invalid_file', `${place} has more cells than the header in row ${headerRow}. ${way}`);
    }
    if (!object && kind !== 'item' && cells[idAt] && cells[idAt] === columns[idAt]?.header)
      throw new Refusal(
        'invalid_file',
        `${place} begins a second table with other columns. Give each its own sheet or file.`,
      );
    if (kind === 'heading') {
      section = oneLine([...statements.map((at) => cells[at]), ...cells].find(Boolean) ?? '');
      follows = false;
      continue;
    }
    const own = sheet.merged?.size
      ? cells.map((cell, at) => (sheet.merged?.get(spans[at]?.[0] ?? -1)?.has(row) ? '' : cell))
      : cells;
    lines.push({
      place,
      cells,
      own,
      object,
      section,
      archived: kind === 'archived',
      continues: kind === 'continues',
      follows: follows && kind !== 'item',
    });
    follows = true;
  }
  if (continuedRows === 'never') return lines;
  const { rows, continuing } = gather(lines, mapping);
  const outcome =
    continuedRows === 'joined' ? 'joined it' : 'joined it, or became items beside it where they fill a field';
  const numbers = continuing.map(({ place }) => place.slice(rowName.length + 1));
  if (numbers.length)
    warn(`${inSheet(sheet)}Rows that continue an item ${outcome}: ${listed(numbers)}. --continued-rows changes that.`);
  return rows;
}
