// The numbers and types that the rows would have, and what must be asked before they can.
import { extraName } from '../../own-headers.ts';
import { isBareNumber, type Target } from '../link-cells.ts';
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
  for (const { table, mapping } of new Set(ids).size < ids.length ? counted : []) {
    const isOnlyOfItsType = counted.every((other) => other.table === table || other.table.type !== table.type);
    mapping.prefix = `${(isOnlyOfItsType && table.type?.prefix) || table.sheet.name}-`;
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
