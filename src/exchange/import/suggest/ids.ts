// The numbers and types that the rows would have, and what must be asked before they can.

import { isBareNumber, type Target } from '../../link-cells.ts';
import { extraName } from '../../own-headers.ts';
import { nounAndRole } from './headers.ts';
import type { Laid } from './table.ts';

function cellsOf({ table, rows }: Laid, role: string): string[] {
  const at = table.columns.findIndex(({ guess }) => guess.role === role);
  return rows.map(({ cells }) => cells[at] ?? '');
}

/** Tables that each count from 1 are kept apart by a prefix. */
export function keepApart(sheets: Laid[]): void {
  const counted = sheets.filter((each) => !each.mapping.prefix && cellsOf(each, 'number').some(isBareNumber));
  const ids = counted.flatMap((each) => [...new Set(cellsOf(each, 'number').filter(Boolean))]);
  for (const each of counted.filter(({ table }) => table.scope)) {
    const { table, mapping } = each;
    const isOnlyOfItsType = counted.every((other) => other.table === table || other.table.type !== table.type);
    const prefix = `${(isOnlyOfItsType && table.type?.prefix) || table.sheet.name}-`;
    // A sheet keeps the ids that it had, whichever others are imported with it this time.
    const isKnown = (before: string) =>
      cellsOf(each, 'number').some((id) => table.graph.numbered(before + id)?.type === (table.type?.slug ?? ''));
    if (isKnown('') || !(isKnown(prefix) || new Set(ids).size < ids.length)) continue;
    mapping.prefix = prefix;
    table.warn(`Its ids are also in another sheet, so they were given the prefix ${mapping.prefix}`);
  }
}

/** A sheet's items, as far as links need to know them. */
export function targetsIn(laid: Laid): Target[] {
  const { table, mapping, rows } = laid;
  const { graph, project, type, sheet } = table;
  const numbers = cellsOf(laid, 'number').map((id) => id && (mapping.prefix ?? '') + id);
  const [types, items] = [cellsOf(laid, 'type'), numbers.map((number) => graph.numbered(number))];
  if (!type && rows.some((_row, at) => !types[at] && !items[at])) {
    const [option, subject] = table.scope ? ['map', `${sheet.name}=`] : ['type', ''];
    const answers = project.structure.itemTypes.map(({ slug, name }) => ({
      option,
      value: subject + slug,
      label: name,
    }));
    table.ask({
      text: 'What type of item is each row? It cannot be changed later.',
      answers,
      blocks: true,
      comesFirst: true,
    });
  }
  const taken = items.find((item, at) => item && type && item.type !== type.slug && !types[at]);
  if (taken) {
    const text = `${taken.number} is a ${taken.type} already, and an item's type never changes. Are these other items?`;
    const answers = [
      { option: 'prefix', value: `${type?.prefix}-`, label: `Yes, put ${type?.prefix}- before their ids` },
    ];
    table.ask({ text, answers, blocks: true });
  }
  const otherIds = [...table.columns.entries()].filter(([, { header }]) => nounAndRole(header)[1] === 'number');
  return rows.map(({ cells }, at) => ({
    number: numbers[at] ?? '',
    type: (types[at] && project.findItemType(types[at])?.slug) || (type?.slug ?? items[at]?.type ?? ''),
    extra: Object.fromEntries(otherIds.map(([column, { header }]) => [extraName(header), cells[column] ?? ''])),
  }));
}
