import { attempt, Refusal } from '../../common/errors.ts';
import { fold, oneLine, quote, sha256 } from '../../common/text.ts';
import { storable } from '../../common/validation.ts';
import type { Edit } from '../../graph/content.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Item } from '../../graph/item.ts';
import type { Plan } from '../../graph/plan.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { ItemEntry } from './entries.ts';
import type { Column } from './table.ts';

/** What identifies a row that has no number: its `--key` column, or else its text. */
function identityOf(type: string, content: Edit, key?: Column): string {
  const { role, header } = key ?? {};
  const keyed =
    role?.kind === 'title' || role?.kind === 'description'
      ? content[role.kind]
      : role?.kind === 'field'
        ? content.fields?.[role.key]
        : undefined;
  const parts = key
    ? [keyed ?? content.extra?.[role?.kind === 'extra' ? role.name : (header ?? '')]]
    : [content.title, content.description];
  return sha256(JSON.stringify([type, ...parts.map((part) => oneLine(storable(part ?? '')))])).slice(0, 24);
}

/** Finds the existing item that a row stands for: by ReqIF identifier, then number, then key or text. */
class Matcher {
  readonly #byIdentifier = new Map<unknown, Item>();
  readonly #byRowKey = new Map<unknown, Item>();
  #byContent: Map<string, Item> | undefined;
  readonly #occurrences = new Map<string, number>();

  constructor(private readonly graph: Graph) {
    for (const item of graph.items()) {
      if (item.origin?.identifier) this.#byIdentifier.set(identifierOf(item), item);
      if (item.origin?.rowKey) this.#byRowKey.set(item.origin.rowKey, item);
    }
  }

  match(entry: ItemEntry): { item?: Item; name: string; rowKey?: string } {
    const { number, origin, key, type, edit } = entry;
    const known = origin && this.#byIdentifier.get(validIdentifier(String(origin.identifier)));
    const item = known ?? (number ? this.graph.numbered(number) : undefined);
    if (number) return { item, name: `the id ${quote(number)}` };
    if (origin) return { item, name: `the identifier ${origin.identifier}` };
    const identity = identityOf(type, edit, key?.column);
    // Two rows may rightly have the same text; they are told apart by their order.
    const occurrence = key ? 0 : (this.#occurrences.get(identity) ?? 0);
    this.#occurrences.set(identity, occurrence + 1);
    const rowKey = `${identity}.${occurrence}`;
    this.#byContent ??= new Map(
      [...this.graph.items()].map((each) => [identityOf(each.type, each, key?.column), each]),
    );
    const found = this.#byRowKey.get(rowKey) ?? (occurrence === 0 ? this.#byContent.get(identity) : undefined);
    return { item: found, rowKey, name: key ? `the ${key.column.header} ${quote(key.value)}` : rowKey };
  }
}

export interface ItemTally {
  created: number;
  updated: number;
  unchanged: number;
}

/** Adds rows to a plan, one at a time. */
export class ItemPlanner {
  readonly tally: ItemTally = { created: 0, updated: 0, unchanged: 0 };
  /** Items whose work done here the file would undo. */
  readonly conflicts: string[] = [];
  readonly #matcher: Matcher;
  readonly #places = new Map<string, string>();

  constructor(
    private readonly plan: Plan,
    private readonly overwrite: boolean,
  ) {
    this.#matcher = new Matcher(plan.graph);
  }

  /** Returns what is wrong with the row, if anything. */
  add(entry: ItemEntry): string | undefined {
    const refusal = attempt(() => this.#add(entry));
    return refusal instanceof Refusal ? `${entry.place}: ${refusal.message}` : undefined;
  }

  #add(entry: ItemEntry): void {
    const { plan, tally } = this;
    if (entry.key && !entry.key.value && !entry.number)
      throw new Refusal('invalid_file', `The key column ${quote(entry.key.column.header)} is empty.`);
    const { item, name, rowKey } = this.#matcher.match(entry);
    const earlier = this.#places.get(fold(name)) ?? (item && this.#places.get(item.id));
    if (earlier)
      throw new Refusal(
        'invalid_file',
        `It has ${rowKey && !entry.key ? 'the same text' : name} as does ${earlier}. Give each row its own.`,
      );
    this.#places.set(fold(name), entry.place);
    const origin = entry.origin ?? (rowKey ? { ...item?.origin, rowKey } : undefined);

    if (!item) {
      entry.itemId = plan.create(entry.type, entry.edit, { number: entry.number }).id;
      plan.markImported(entry.itemId, origin);
      tally.created++;
      return;
    }
    this.#places.set(item.id, entry.place);
    entry.itemId = item.id;
    if (item.type !== entry.type) {
      throw new Refusal(
        'conflict',
        `${item.number} is a ${item.type}, and an item's type never changes. If this row is a different ${entry.type}, keep the files apart with --prefix.`,
      );
    }
    const foreign =
      entry.origin &&
      item.origin?.identifier &&
      identifierOf(item) !== validIdentifier(String(entry.origin.identifier));
    if (foreign && !this.overwrite) {
      throw new Refusal(
        'conflict',
        `${item.number} came from another ReqIF object. Keep the files apart with --prefix, or pass --overwrite if it is the same item.`,
      );
    }
    if (!plan.update(item.id, { archived: item.archived, ...entry.edit })) {
      tally.unchanged++;
      return;
    }
    const workedOnHere = item.importedRevision !== item.revision;
    if (workedOnHere && entry.revision !== item.revision && !this.overwrite) this.conflicts.push(item.number);
    plan.markImported(item.id, origin);
    tally.updated++;
  }
}
