// Pairs rows without ids and items that all have the same text or key, such as the risks of one hazard.
import { Refusal } from '../../common/errors.ts';
import { listed } from '../../common/text.ts';
import type { Edit } from '../../graph/content.ts';
import type { Item } from '../../graph/item.ts';
import type { ItemEntry } from './entries.ts';
import { borrowedTitle, plain, type Reading } from './table.ts';

interface Group {
  rows: ItemEntry[];
  items: Item[];
}

type Part = [holder: 'fields' | 'extra', name: string];

const cellOf = (content: Edit, [holder, name]: Part) =>
  Object.hasOwn(content[holder] ?? {}, name) ? plain(content[holder]?.[name]) : '';

const signature = (content: Edit, parts: Part[]) => parts.map((part) => cellOf(content, part)).join('\n');

/** The parts that the rows give and some item holds. A new column tells nothing apart. */
function sharedParts({ rows, items }: Group): Part[] {
  return (['fields', 'extra'] as const).flatMap((holder) => {
    const stored = new Set(items.flatMap((item) => Object.keys(item[holder])));
    const given = new Set(rows.flatMap(({ edit }) => Object.keys(edit[holder] ?? {})));
    return [...given].filter((name) => stored.has(name)).map((name): Part => [holder, name]);
  });
}

function splitBy({ rows, items }: Group, parts: Part[]): Group[] {
  const groups = new Map<string, Group>();
  function groupOf(content: Edit): Group {
    const key = signature(content, parts);
    if (!groups.has(key)) groups.set(key, { rows: [], items: [] });
    return groups.get(key) as Group;
  }
  for (const row of rows) groupOf(row.edit).rows.push(row);
  for (const item of items) groupOf(item).items.push(item);
  return [...groups.values()];
}

/** Whether both sides hold the same values in a part, in whatever order. */
function isUnchanged({ rows, items }: Group, part: Part): boolean {
  const values = (contents: Edit[]) =>
    contents
      .map((content) => cellOf(content, part))
      .sort()
      .join('\n');
  return values(rows.map(({ edit }) => edit)) === values(items);
}

const borrowsTitle = ({ title, description, fields = {} }: Edit): boolean =>
  !description && Object.values(fields).some((value) => value && borrowedTitle(value) === title);

/** Each row's item, or why it cannot be told which. A row that is left out is new. */
export function pairNamesakes({ project, warn }: Reading, all: Group): Map<ItemEntry, Item | Refusal> {
  const pairs = new Map<ItemEntry, Item | Refusal>();
  const [first] = all.rows;
  if (!first || all.items.length === 0) return pairs;
  const pair = ({ rows, items }: Group) =>
    rows.slice(0, items.length).map((row, at) => pairs.set(row, items[at] as Item));
  function unpaired(): Group {
    const taken = new Set(pairs.values());
    return { rows: all.rows.filter((row) => !pairs.has(row)), items: all.items.filter((item) => !taken.has(item)) };
  }
  const numbersOf = ({ items }: Group) => listed(items.map(({ number }) => number));
  const parts = sharedParts(all);
  splitBy(all, parts).forEach(pair);

  // A borrowed title says little: a row with another harm is another risk.
  const texts = project.itemType(first.type).fields.filter((field) => !project.choicesOf(field));
  const isText = ([holder, name]: Part) => holder === 'fields' && texts.some(({ key }) => key === name);
  const telling = !first.key && borrowsTitle(first.edit) ? parts.filter(isText) : [];
  for (const changed of splitBy(unpaired(), telling)) {
    if (changed.items.length === 0) continue;
    const groups = splitBy(
      changed,
      parts.filter((part) => isUnchanged(changed, part)),
    );
    const isClear = ({ rows, items }: Group) =>
      rows.length === items.length && new Set(items.map((item) => signature(item, parts))).size === 1;
    if (all.rows.length >= all.items.length && groups.every(isClear)) {
      groups.forEach(pair);
      continue;
    }
    const unclear = new Refusal(
      'invalid_file',
      `It has no id, and could be a new item or a change to ${numbersOf(changed)}. Give it an id, or name a column that tells such rows apart with --key.`,
    );
    for (const row of changed.rows) pairs.set(row, unclear);
  }

  const left = unpaired();
  if (left.rows.length > 0 && left.items.length > 0) {
    warn(
      `${listed(
        left.rows.map(({ place }) => place),
        5,
      )}: added as new, beside ${numbersOf(left)} with the same title. Without an id, a correction to the text cannot be told from a new item.`,
    );
  }
  return pairs;
}
