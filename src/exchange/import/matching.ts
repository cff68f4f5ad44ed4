// Finds the existing item that each row stands for: by ReqIF identifier, then number, then key or text.
import { Refusal } from '../../common/errors.ts';
import { clip, listed, oneLine, sha256 } from '../../common/text.ts';
import { storable } from '../../common/validation.ts';
import type { Edit } from '../../graph/content.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Item } from '../../graph/item.ts';
import { byNumber } from '../../graph/number-order.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { ItemEntry } from './entries.ts';
import type { Column } from './table.ts';

export interface Match {
  /** The item, or why it cannot be told which. Absent for a new one. */
  item?: Item | Refusal;
  /** Kept with an item whose row has no id, so that the row still finds it after an edit here. */
  rowKey?: string;
}

const plain = (text: string | null | undefined) => oneLine(storable(text ?? ''));

/** The title of an item whose table has none, taken from one of its fields. */
export const borrowedTitle = (value: string): string => clip(plain(value), 200);

const borrowsTitle = ({ title, description, fields = {} }: Edit): boolean =>
  !description && Object.values(fields).some((value) => value && borrowedTitle(value) === title);

function keyIn(content: Edit, { role, header }: Column): string | null | undefined {
  if (role.kind === 'title' || role.kind === 'description') return content[role.kind];
  const field = role.kind === 'field' ? content.fields?.[role.key] : undefined;
  return field ?? content.extra?.[role.kind === 'extra' ? role.name : header];
}

function rowKeyOf(type: string, content: Edit, key?: Column): string {
  const parts = key ? [keyIn(content, key)] : [content.title, content.description];
  return sha256(JSON.stringify([type, ...parts.map(plain)])).slice(0, 24);
}

/** Whether both hold a value under some name, and not the same one. */
const clash = (given: Edit['fields'] = {}, stored: Record<string, string>, names = Object.keys(given)) =>
  names.some((name) => given[name] && Object.hasOwn(stored, name) && plain(given[name]) !== plain(stored[name]));

/** Pairs rows and items that all have the same key or text, such as the risks of one hazard. */
function paired(graph: Graph, rows: ItemEntry[], items: Item[]): Map<ItemEntry, Item | Refusal> {
  const pairs = new Map<ItemEntry, Item | Refusal>();
  const left = new Set(items);
  for (const row of rows) {
    for (const item of left) {
      if (clash(row.edit.fields, item.fields) || clash(row.edit.extra, item.extra)) continue;
      pairs.set(row, item);
      left.delete(item);
      break;
    }
  }

  // A borrowed title says little: a row with another harm is another risk.
  const { project } = graph;
  const mayBe = ({ type, edit, key }: ItemEntry, item: Item) => {
    const texts = project.itemType(type).fields.filter((field) => !project.choicesOf(field));
    const names = texts.map((field) => field.key);
    return key !== undefined || !borrowsTitle(edit) || !clash(edit.fields, item.fields, names);
  };
  const changed = rows
    .filter((row) => !pairs.has(row))
    .map((row) => ({ row, choices: [...left].filter((item) => mayBe(row, item)) }))
    .filter(({ choices }) => choices.length > 0);
  const oneToOne =
    changed.every(({ choices }) => choices.length === 1) &&
    changed.length === left.size &&
    new Set(changed.map(({ choices }) => choices[0])).size === left.size;
  for (const { row, choices } of changed) {
    const numbers = listed(choices.map(({ number }) => number));
    const unclear = `It has no id, and could be a new item or a change to ${numbers}. Give it an id, or name a column that tells such rows apart with --key.`;
    pairs.set(row, oneToOne ? (choices[0] as Item) : new Refusal('invalid_file', unclear));
  }
  return pairs;
}

function addTo<T>(groups: Map<unknown, T[]>, key: unknown, value: T): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

export function matchRows(graph: Graph, entries: ItemEntry[]): Map<ItemEntry, Match> {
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
    const pairs = paired(graph, rows, itemsByKey.get(rowKey)?.sort(byNumber) ?? []);
    for (const row of rows) matches.set(row, { item: pairs.get(row), rowKey });
  }
  return matches;
}
