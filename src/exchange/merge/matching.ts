// Finds the existing item that each row stands for: by ReqIF identifier, then number, then key or text.
import { Refusal } from '../../common/errors.ts';
import { addTo } from '../../common/lists.ts';
import { listed, oneLine, sha256 } from '../../common/text.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Item } from '../../graph/item.ts';
import { partOf } from '../../graph/merge.ts';
import { byNumber } from '../../graph/number-order.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { Entry } from '../import/apply/entries.ts';

export interface Match {
  /** The item, or why it cannot be told which. Absent for a new one. */
  item?: Item | Refusal;
  /** Kept with an item whose row has no id, so that the row still finds it after an edit here. */
  rowKey?: string;
}

interface Group {
  rows: Entry[];
  items: Item[];
}

const textsOf = (side: Entry | Item, parts: string[]) =>
  parts.map((part) => oneLine('parts' in side ? (side.parts.get(part) ?? '') : partOf(side, part)));

const textPartsOf = ({ project }: Graph, type: string): string[] =>
  project.itemType(type).fields.flatMap((field) => (project.choicesOf(field) ? [] : `field:${field.key}`));

function splitBy({ rows, items }: Group, parts: string[]): Group[] {
  const groups = new Map<string, (Entry | Item)[]>();
  for (const side of [...rows, ...items]) addTo(groups, textsOf(side, parts).join('\n'), side);
  return [...groups.values()].map((sides) => ({
    rows: sides.filter((side) => 'parts' in side),
    items: sides.filter((side) => 'id' in side),
  }));
}

/** Pairs rows and items that all have one text or key, such as the risks of one hazard, by their other cells. */
function pairUp(graph: Graph, all: Group, warn: (message: string) => void): Map<Entry, Item | Refusal> {
  const pairs = new Map<Entry, Item | Refusal>();
  const pair = ({ rows, items }: Group) =>
    rows.slice(0, items.length).map((row, at) => pairs.set(row, items[at] as Item));
  function unpaired(): Group {
    const taken = new Set(pairs.values());
    return { rows: all.rows.filter((row) => !pairs.has(row)), items: all.items.filter((item) => !taken.has(item)) };
  }
  const numbers = ({ items }: Group) => listed(items.map(({ number }) => number));
  // A new column tells nothing apart.
  const parts = [...new Set(all.rows.flatMap((row) => [...row.parts.keys()]))].filter((part) =>
    all.items.some((item) => partOf(item, part)),
  );
  splitBy(all, parts).forEach(pair);

  // A risk's title says little: a row with another cause or harm is another risk.
  const { type, key } = all.rows[0] as Entry;
  const texts = textPartsOf(graph, type);
  const telling =
    !key && type === graph.project.structure.risk?.type ? parts.filter((part) => texts.includes(part)) : [];
  for (const changed of splitBy(unpaired(), telling).filter(({ items }) => items.length > 0)) {
    const isSameOnBothSides = (part: string) =>
      splitBy(changed, [part]).every(({ rows, items }) => rows.length === items.length);
    const groups = splitBy(changed, parts.filter(isSameOnBothSides));
    const isClear = ({ rows, items }: Group) =>
      rows.length === items.length && splitBy({ rows: [], items }, parts).length === 1;
    const doubt = `It has no id, and could be a new item or a change to ${numbers(changed)}. Give it an id, or name a column that tells such rows apart with --key.`;
    if (groups.every(isClear) && (telling.length > 1 || all.rows.length >= all.items.length)) groups.forEach(pair);
    else for (const row of changed.rows) pairs.set(row, new Refusal('invalid_file', doubt));
  }
  const left = unpaired();
  const places = listed(
    left.rows.map(({ place }) => place),
    5,
  );
  if (left.rows.length > 0 && left.items.length > 0)
    warn(
      `${places}: added as new, beside ${numbers(left)} with the same title. Without an id, a correction cannot be told from a new item.`,
    );
  return pairs;
}

/** Of the risks that share an id, it goes to the one that the item is already, however the rows are sorted. */
function passIds(graph: Graph, entries: Entry[]): void {
  const holders = new Map(entries.map((entry) => [entry.number, entry]));
  for (const entry of entries) {
    const { under } = entry;
    const [holder, item] = [holders.get(under?.number), under && graph.numbered(under.number)];
    if (!under || !holder || !item) continue;
    const texts = textPartsOf(graph, entry.type).filter((part) => entry.parts.has(part));
    const isItem = (each: Entry) => textsOf(each, texts).join('\n') === textsOf(item, texts).join('\n');
    if (isItem(holder) || !isItem(entry)) continue;
    Object.assign(holder, { number: undefined, under }).parts.set(under.part, under.id);
    Object.assign(entry, { number: under.number, under: undefined }).parts.delete(under.part);
    holders.set(under.number, entry);
  }
}

export function matchRows(graph: Graph, entries: Entry[], warn: (message: string) => void): Map<Entry, Match> {
  passIds(graph, entries);
  const fromReqif = entries.some(({ origin }) => origin) ? [...graph.items()] : [];
  const byIdentifier = new Map(fromReqif.map((item) => [identifierOf(item), item]));
  const keyPart = entries.find(({ key }) => key)?.key?.part;
  const rowKeyOf = (side: Entry | Item) =>
    sha256(JSON.stringify([side.type, ...textsOf(side, keyPart ? [keyPart] : ['title', 'description'])])).slice(0, 24);

  const matches = new Map<Entry, Match>();
  const rowsByKey = new Map<string, Entry[]>();
  for (const entry of entries) {
    const known = entry.origin && byIdentifier.get(validIdentifier(String(entry.origin.identifier)));
    if (entry.number || entry.origin) matches.set(entry, { item: known ?? graph.numbered(entry.number ?? '') });
    else addTo(rowsByKey, entry.under ? `under ${entry.under.number}` : rowKeyOf(entry), entry);
  }
  const claimed = new Set([...matches.values()].map(({ item }) => item));
  const itemsByKey = new Map<string, Item[]>();
  for (const item of rowsByKey.size ? graph.items() : []) {
    const rowKey = rowsByKey.has(item.origin?.rowKey as string) ? (item.origin?.rowKey as string) : rowKeyOf(item);
    if (!claimed.has(item) && rowsByKey.has(rowKey)) addTo(itemsByKey, rowKey, item);
  }
  for (const [rowKey, rows] of rowsByKey) {
    const items = itemsByKey.get(rowKey)?.sort(byNumber);
    const pairs = items && pairUp(graph, { rows, items }, warn);
    for (const row of rows) matches.set(row, { item: pairs?.get(row), rowKey });
  }
  return matches;
}
