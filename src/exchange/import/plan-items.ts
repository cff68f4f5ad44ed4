import { attempt, Refusal } from '../../common/errors.ts';
import { fold, listed, quote } from '../../common/text.ts';
import type { Database } from '../../db/database.ts';
import { type Edit, edited, sameContent } from '../../graph/content.ts';
import type { Item } from '../../graph/item.ts';
import type { Plan } from '../../graph/plan.ts';
import { revisionsAt } from '../../graph/repository.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { ItemEntry } from './entries.ts';
import { type Match, matchRows } from './matching.ts';
import type { Reading } from './table.ts';

export interface ItemTally {
  created: number;
  updated: number;
  unchanged: number;
}

/** What no two rows of a file may share. */
function nameOf({ number, origin, key, type }: ItemEntry, shown = quote): string | undefined {
  if (number) return `the id ${shown(number)}`;
  if (origin) return `the identifier ${origin.identifier}`;
  return key && `the ${key.column.header} ${shown(key.value)} for a ${type}`;
}

/** Adds rows to a plan, one at a time. */
export class ItemPlanner {
  readonly tally: ItemTally = { created: 0, updated: 0, unchanged: 0 };
  readonly #matches: Map<ItemEntry, Match>;
  readonly #places = new Map<string, string>();
  /** The numbers of the items whose work done here the file would undo. */
  readonly #workedOnHere: string[] = [];
  /** Rows from an export that is older than their item's last import, by the item's id. */
  readonly #older = new Map<string, { item: Item; revision: number; edit: Edit }>();

  constructor(
    private readonly plan: Plan,
    private readonly reading: Reading,
    entries: ItemEntry[],
  ) {
    this.#matches = matchRows(reading, entries);
  }

  /** Returns what is wrong with the row, if anything. */
  add(entry: ItemEntry): string | undefined {
    const refusal = attempt(() => this.#add(entry));
    return refusal instanceof Refusal ? `${entry.place}: ${refusal.message}` : undefined;
  }

  #add(entry: ItemEntry): void {
    const { plan, tally } = this;
    const { item, rowKey } = this.#matches.get(entry) as Match;
    if (entry.key && !entry.key.value && !entry.number)
      throw new Refusal('invalid_file', `The key column ${quote(entry.key.column.header)} is empty.`);
    const name = nameOf(entry);
    // A message clips a long name, so two that differ only at their ends would read alike.
    if (name) this.#claim(fold(nameOf(entry, String) as string), name, entry);
    if (item instanceof Refusal) throw item;
    const origin = entry.origin ?? (rowKey ? { ...item?.origin, rowKey } : undefined);

    if (!item) {
      entry.itemId = plan.create(entry.type, entry.edit, { number: entry.number }).id;
      plan.markImported(entry.itemId, origin);
      tally.created++;
      return;
    }
    this.#claim(item.id, `the item ${item.number}`, entry);
    this.#requireSameItem(entry, item);
    entry.itemId = item.id;
    const edit = { archived: item.archived, ...entry.edit };
    if (!plan.update(item.id, edit)) {
      tally.unchanged++;
      return;
    }
    const { revision } = entry;
    if (revision !== item.revision && !this.reading.options.overwrite) {
      if (item.importedRevision !== item.revision) this.#workedOnHere.push(item.number);
      else if (revision !== undefined && revision < item.revision) this.#older.set(item.id, { item, revision, edit });
    }
    plan.markImported(item.id, origin);
    tally.updated++;
  }

  #claim(key: string, name: string, { place }: ItemEntry): void {
    const earlier = this.#places.get(key);
    if (earlier) throw new Refusal('invalid_file', `It has ${name} as does ${earlier}. Give each row its own.`);
    this.#places.set(key, place);
  }

  #requireSameItem({ place, number, type, origin }: ItemEntry, item: Item): void {
    if (item.type !== type) {
      throw new Refusal(
        'conflict',
        `${item.number} is a ${item.type}, and an item's type never changes. If this row is a different ${type}, keep the files apart with --prefix, or name the column of its own id with --map 'Column=number'.`,
      );
    }
    const foreign =
      origin && item.origin?.identifier && identifierOf(item) !== validIdentifier(String(origin.identifier));
    if (foreign && !this.reading.options.overwrite) {
      throw new Refusal(
        'conflict',
        `${item.number} came from another ReqIF object. Keep the files apart with --prefix, or pass --overwrite if it is the same item.`,
      );
    }
    if (number && fold(number) !== fold(item.number))
      this.reading.warn(`${place} now has the id ${quote(number)}, but ${item.number} keeps its number.`);
  }

  /** Refuses the rows that would undo an edit made here, or take an item back to before someone else's import. */
  async refuseUndoing(db: Database): Promise<void> {
    const { project } = this.plan;
    const undoes = (what: string, numbers: string[]) =>
      new Refusal(
        'conflict',
        `Nothing was imported, because the file would undo ${what}: ${listed(numbers, 50)}. Edit a fresh export instead, or pass --overwrite to replace them (their history is kept).`,
      );
    if (this.#workedOnHere.length) {
      const what =
        'work done in Tracegate. These items were created or edited here since they were last imported, and their rows differ';
      throw undoes(what, this.#workedOnHere);
    }
    const older = [...this.#older.values()];
    if (older.length === 0) return;
    const wanted = older.map(({ item, revision }) => ({ itemId: item.id, revision }));
    const reverted = (await revisionsAt(db, project.id, wanted)).flatMap((former) => {
      const { item, edit } = this.#older.get(former.itemId) as (typeof older)[number];
      return sameContent(former, edited(project, project.itemType(item.type), former, edit)) ? item.number : [];
    });
    if (reverted.length)
      throw undoes(
        'a later import. These items have changed since the export, which still holds their old text',
        reverted,
      );
    const numbers = older.map(({ item }) => item.number);
    this.reading.warn(`These rows replace what another import wrote after they were exported: ${listed(numbers)}.`);
  }
}
