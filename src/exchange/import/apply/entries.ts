// Turns a sheet's rows into what they say of each item.

import { addTo } from '../../../common/lists.ts';
import { clip, oneLine, plural, quote } from '../../../common/text.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { Item, Origin } from '../../../graph/item.ts';
import { extraName } from '../../own-headers.ts';
import {
  type ColumnMapping,
  columnFor,
  fieldKeyOf,
  isStatement,
  linkOf,
  meaningsIn,
  type SheetMapping,
} from '../mapping.ts';
import type { Row } from './rows.ts';

export interface Entry {
  place: string;
  mapping: SheetMapping;
  number?: string;
  type: string;
  /** The item's parts, as `graph/merge.ts` names them. One that the row leaves empty is here only if it could clear. */
  parts: Map<string, string>;
  /** The cells that are no part of the item: its links, its stamp and so on. */
  cells: { column: ColumnMapping; value: string }[];
  /** The part that gave the title, where the row has none. */
  titleFrom?: string;
  key?: { part: string; value: string };
  /** The number of the row that it continues, where it is an item of its own. */
  under?: { number: string; part: string; id: string };
  origin?: Origin;
  /** The item that the row turned out to be, once planned. */
  item?: Item;
}

export const borrowedTitle = (text: string): string => clip(oneLine(text), 200);

export const cellFor = ({ cells }: Entry, role: string): string | undefined =>
  cells.find(({ column }) => column.role === role)?.value;

export function entriesOf(graph: Graph, mapping: SheetMapping, rows: Row[], warn: (message: string) => void): Entry[] {
  const { project } = graph;
  const { columns, prefix = '' } = mapping;
  const meanings = columns.map(meaningsIn);
  const idHeader = columnFor(mapping, 'number')?.header;
  const sectionPart = columns.some(({ header }) => header === 'Section') ? 'extra:Section heading' : 'extra:Section';
  const [idAt = -1, typeAt = -1] = ['number', 'type'].map((role) => columns.findIndex((each) => each.role === role));
  const misfits = new Map<string, string[]>();
  const mayClear = !graph.items().next().done;

  const entries = rows.flatMap(({ place, cells, object, section, archived, under }): Entry[] => {
    const read = (at: number, cell = cells[at] ?? '') => meanings[at]?.(cell) ?? cell;
    const number = read(idAt) ? prefix + read(idAt) : undefined;
    const existing = number ? graph.numbered(number) : undefined;
    const type = project.itemType(read(typeAt) || mapping.type || existing?.type || '');
    const entry: Entry = {
      place,
      mapping,
      number,
      type: type.slug,
      parts: new Map(),
      cells: [],
      origin: object?.origin,
    };
    const { parts } = entry;
    function state(part: string, text: string): void {
      if (text || mayClear) parts.set(part, [parts.get(part), text].filter(Boolean).join('\n'));
    }
    for (const [at, column] of columns.entries()) {
      const { role, header, waiting } = column;
      const [cell = '', extra] = [cells[at], `extra:${extraName(header)}`];
      const field = type.fields.find(({ key }) => key === fieldKeyOf(role));
      const fitting = field && !waiting ? project.fieldValue(field, read(at)) : undefined;
      const part = isStatement(role) || fitting !== undefined ? role : extra;
      if (header === mapping.key) entry.key = { part, value: read(at) };
      if (header === mapping.titleFrom && cell) entry.titleFrom = part;
      if (role === 'archived') parts.set(role, read(at) === 'yes' ? 'yes' : '');
      else if (part === role || role === 'extra' || waiting) state(part, fitting ?? (waiting ? cell : read(at)));
      else if (fieldKeyOf(role)) state(extra, cell);
      else if (cell || (existing && linkOf(role))) entry.cells.push({ column, value: cell });
      // A value moves between its field or its links and the extra attribute, as it comes to fit or stops fitting.
      if (field && !waiting) state(part === role ? extra : role, '');
      if (linkOf(role) && !waiting) state(extra, '');
      if (fieldKeyOf(role) && cell && !waiting && !fitting) addTo(misfits, header, `${quote(cell)} (${place})`);
    }
    if (section) state(sectionPart, section);
    if (under) entry.under = { number: prefix + under, part: `extra:${idHeader}`, id: under };
    if (under) state(`extra:${idHeader}`, under);
    if (archived || (mapping.marksDeleted && !parts.has('archived'))) parts.set('archived', archived ? 'yes' : '');
    const hasText = parts.get('title') || parts.get('description');
    if (hasText) entry.titleFrom = undefined;
    else if (entry.titleFrom) parts.set('title', borrowedTitle(parts.get(entry.titleFrom) ?? ''));
    else if (!existing && !object && !entry.key) {
      warn(
        `${place} was skipped: it has no title or description${number ? `, and ${quote(number)} is not an existing item` : ''}.`,
      );
      return [];
    }
    if (idHeader && !number && !object && !under && !entry.key)
      warn(`${place} has no ${idHeader}, so it is known by its text and numbered by Tracegate.`);
    return [entry];
  });
  for (const [header, all] of misfits) {
    const kept = `${plural(all.length, 'value')} that the item's fields cannot hold kept as an extra attribute`;
    warn(
      `Column ${quote(header)}: ${kept}, such as ${all.slice(0, 3).join(', ')}. --map '${header}:value=choice' converts one.`,
    );
  }
  return entries;
}
