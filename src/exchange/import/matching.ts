// Finds the existing item that each row stands for: by ReqIF identifier, then number, then key or text.
import type { Refusal } from '../../common/errors.ts';
import { addTo } from '../../common/lists.ts';
import { sha256 } from '../../common/text.ts';
import type { Edit } from '../../graph/content.ts';
import type { Item } from '../../graph/item.ts';
import { byNumber } from '../../graph/number-order.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { ItemEntry } from './entries.ts';
import { pairNamesakes } from './namesakes.ts';
import { type Column, plain, type Reading } from './table.ts';

export interface Match {
  /** The item, or why it cannot be told which. Absent for a new one. */
  item?: Item | Refusal;
  /** Kept with an item whose row has no id, so that the row still finds it after an edit here. */
  rowKey?: string;
}

function keyIn(content: Edit, { role, header }: Column): string | null | undefined {
  if (role.kind === 'title' || role.kind === 'description') return content[role.kind];
  const field = role.kind === 'field' ? content.fields?.[role.key] : undefined;
  return field ?? content.extra?.[role.kind === 'extra' ? role.name : header];
}

function rowKeyOf(type: string, content: Edit, key?: Column): string {
  const parts = key ? [keyIn(content, key)] : [content.title, content.description];
  return sha256(JSON.stringify([type, ...parts.map(plain)])).slice(0, 24);
}

export function matchRows(reading: Reading, entries: ItemEntry[]): Map<ItemEntry, Match> {
  const { graph } = reading;
  const byIdentifier = new Map<string, Item>();
  if (entries.some(({ origin }) => origin))
    for (const item of graph.items()) if (item.origin?.identifier) byIdentifier.set(identifierOf(item), item);

  const matches = new Map<ItemEntry, Match>();
  const rowsByKey = new Map<string, ItemEntry[]>();
  for (const entry of entries) {
    const { number, origin, type, edit, key } = entry;
    const known = origin && byIdentifier.get(validIdentifier(String(origin.identifier)));
    if (number || origin) matches.set(entry, { item: known ?? (number ? graph.numbered(number) : undefined) });
    else addTo(rowsByKey, rowKeyOf(type, edit, key?.column), entry);
  }
  if (rowsByKey.size === 0) return matches;

  const keyColumn = entries.find(({ key }) => key)?.key?.column;
  const claimed = new Set([...matches.values()].map(({ item }) => item));
  const itemsByKey = new Map<unknown, Item[]>();
  for (const item of graph.items()) {
    const remembered = item.origin?.rowKey as string;
    const rowKey = rowsByKey.has(remembered) ? remembered : rowKeyOf(item.type, item, keyColumn);
    if (!claimed.has(item) && rowsByKey.has(rowKey)) addTo(itemsByKey, rowKey, item);
  }
  for (const [rowKey, rows] of rowsByKey) {
    const pairs = pairNamesakes(reading, { rows, items: itemsByKey.get(rowKey)?.sort(byNumber) ?? [] });
    for (const row of rows) matches.set(row, { item: pairs.get(row), rowKey });
  }
  return matches;
}
