// Adds rows to a plan: a new item for each, or a merge into the one that it stands for.
import { isDeepStrictEqual } from 'node:util';
import { attempt, Refusal } from '../../common/errors.ts';
import { addTo } from '../../common/lists.ts';
import { clip, fold, listed, quote } from '../../common/text.ts';
import type { Database } from '../../db/database.ts';
import { NO_CONTENT } from '../../graph/content.ts';
import type { Content, Item } from '../../graph/item.ts';
import { editOf, merge, type Parts, partOf, partsIn, spelledAsIn } from '../../graph/merge.ts';
import type { Plan } from '../../graph/plan.ts';
import { revisionsOf } from '../../graph/repository.ts';
import { type ImportOptions, oneOf, type Question, Rules } from '../answers.ts';
import { borrowedTitle, type Entry } from '../import/apply/entries.ts';
import { fieldKeyOf } from '../import/mapping.ts';
import {
  basesFor,
  isLeftOver,
  isOwnExport,
  isUnrelated,
  reasonFor,
  type Start,
  startOf,
  unmergedAfter,
} from './bases.ts';
import { conflictOver, SIDES } from './conflicts.ts';
import { type Match, matchRows } from './matching.ts';

/** What no two rows of a file may share. */
function nameOf({ number, origin, key, type }: Entry): string | undefined {
  if (number) return `id ${number}`;
  return origin ? `identifier ${origin.identifier}` : key && `${type} key ${key.value}`;
}

/** A row's title and description, or those of an item as far as the row states them. */
const statementOf = ({ parts }: Entry, content?: Content): string =>
  ['title', 'description']
    .map((part) => (parts.has(part) && (content ? partOf(content, part) : parts.get(part))) || '')
    .join('\n');

const differs = ({ parts }: Entry, item: Item): boolean =>
  [...parts].some(([part, value]) => value !== partOf(item, part));

export class ItemPlanner {
  readonly tally = { created: 0, updated: 0, unchanged: 0 };
  readonly problems: string[] = [];
  readonly conflicts: Question[] = [];
  readonly #settled: Rules;
  #matches = new Map<Entry, Match>();
  readonly #starts = new Map<Entry, Start>();
  readonly #places = new Map<string, string>();
  /** The rows that were settled as new items. */
  readonly #beside: Entry[] = [];
  /** The numbers of the items that have moved on since their rows were written. */
  readonly #ahead: string[] = [];
  readonly #stillArchived: string[] = [];
  /** By the header of a scale column that is not converted: the items whose estimate came from it. */
  readonly #stale = new Map<string, string[]>();

  constructor(
    private readonly plan: Plan,
    private readonly options: ImportOptions,
    private readonly warn: (message: string) => void,
  ) {
    this.#settled = new Rules('settle', options.settle);
  }

  /** Finds each row's item, and what the row started from. */
  async prepare(db: Database, entries: Entry[]): Promise<void> {
    this.#matches = matchRows(this.plan.graph, entries, this.warn);
    const known = [...this.#matches].flatMap(([entry, { item }]) =>
      item && !(item instanceof Refusal) ? { entry, item, start: startOf(entry, item) } : [],
    );
    const wanted = known.filter(({ entry, item, start }) => start.revision < item.revision || differs(entry, item));
    const histories = await revisionsOf(
      db,
      this.plan.project.id,
      wanted.map(({ item }) => item.id),
    );
    // The statements that the file brings, rather than repeats.
    const itemOf = new Map(known.map(({ entry, item }) => [entry, item]));
    const brought = new Set(
      entries
        .filter((entry) => statementOf(entry) !== statementOf(entry, itemOf.get(entry) ?? NO_CONTENT))
        .map((entry) => statementOf(entry)),
    );
    const displaced = new Set(
      wanted
        .filter(({ entry, item }) => statementOf(entry) !== statementOf(entry, item))
        .map(({ entry, item }) => statementOf(entry, item)),
    );
    for (const { entry, item, start } of known) {
      const history = histories.get(item.id) ?? [];
      const imported = history[start.revision - 1];
      // A number alone is weak proof. The row may be another file's own, or the rows may have been numbered anew.
      const isAnothers = () =>
        imported?.reason !== reasonFor(this.options.fileName) &&
        [imported ?? item, item].every((each) => isUnrelated(entry.parts, each));
      const [theirs, ours] = [statementOf(entry), statementOf(entry, item)];
      const hasMoved = theirs !== ours && (brought.has(ours) || displaced.has(theirs));
      const isOther = start.from === 'import' && entry.number && !entry.origin && (hasMoved || isAnothers());
      this.#starts.set(entry, { ...start, history, from: isOther ? 'nothing' : start.from });
    }
  }

  add(entry: Entry): void {
    const refusal = attempt(() => this.#add(entry));
    if (refusal instanceof Refusal) this.problems.push(`${entry.place}: ${refusal.message}`);
  }

  #add(entry: Entry): void {
    const { item, rowKey } = this.#matches.get(entry) as Match;
    if (entry.key && !entry.key.value && !entry.number)
      throw new Refusal('invalid_file', `The key column ${quote(entry.mapping.key ?? '')} is empty.`);
    this.#claim(nameOf(entry), entry);
    if (item instanceof Refusal) throw item;
    this.#claim(item && `item ${item.number}`, entry);
    if (item && item.type !== entry.type) {
      const way = 'If this row is another item, keep the files apart with --prefix.';
      throw new Refusal('conflict', `${item.number} is a ${item.type}, and an item's type never changes. ${way}`);
    }
    if (rowKey) entry.origin = { ...item?.origin, rowKey };
    if (!item) this.#create(entry, entry.number);
    else if (statementOf(entry).trim() && isLeftOver(this.#starts.get(entry) as Start, item))
      this.#replace(entry, item);
    else this.#merge(entry, item);
  }

  #claim(name: string | undefined, { place }: Entry): void {
    if (!name) return;
    const earlier = this.#places.get(fold(name));
    if (earlier)
      throw new Refusal('invalid_file', `It has the ${clip(name, 100)}, as does ${earlier}. Give each row its own.`);
    this.#places.set(fold(name), place);
  }

  #create(entry: Entry, number?: string): void {
    const edit = editOf(entry.parts);
    if (!edit.title && !edit.description) edit.title = entry.origin?.identifier as string | undefined;
    entry.item = this.plan.create(entry.type, edit, { number });
    this.plan.markImported(entry.item.id, entry.origin);
    this.tally.created++;
  }

  #replace(entry: Entry, item: Item): void {
    const parts = new Map([...partsIn(item).map((part) => [part, ''] as const), ...entry.parts]);
    entry.item = item;
    this.#update(entry, item, parts, parts);
  }

  /** The row's parts as they bear on an existing item. */
  #partsFor({ parts: given, titleFrom, mapping }: Entry, item: Item): Parts {
    const parts = spelledAsIn(item, given);
    // A borrowed title follows its field, until someone gives the item a title of its own.
    if (titleFrom && item.title !== borrowedTitle(partOf(item, titleFrom))) parts.delete('title');
    for (const { role, header } of mapping.columns.filter(({ role, waiting }) => waiting && fieldKeyOf(role))) {
      const extra = `extra:${header}`;
      if (partOf(item, role) && parts.get(extra) && !partOf(item, extra)) addTo(this.#stale, header, item.number);
    }
    return parts;
  }

  #merge(entry: Entry, item: Item): void {
    const [parts, start] = [this.#partsFor(entry, item), this.#starts.get(entry) as Start];
    const { taken, contested, isBehind } = merge(item, parts, basesFor(start, item, this.options.fileName));
    const isContested = contested.size > 0 && !this.options.overwrite;
    const isCollision = isContested && start.from === 'nothing';
    const said = isContested ? this.#settled.about('all', item.number) : undefined;
    const side = said && oneOf(SIDES, said, '--settle');
    entry.item = item;
    if (isContested && !side)
      this.conflicts.push(conflictOver(this.plan.project, entry.place, item, contested, isCollision));
    else if (side === 'new') this.#beside.push(entry);
    else if (isCollision && side === 'tracegate') {
      // The row is about something else, so none of it applies, nor do its links.
      Object.assign(entry, { item: undefined, cells: [] });
      this.tally.unchanged++;
    } else if (this.options.overwrite) this.#update(entry, item, parts, parts);
    else {
      this.#update(entry, item, parts, side === 'file' ? new Map([...taken, ...contested]) : taken);
      if (isBehind) this.#ahead.push(item.number);
      if (item.archived && !parts.has('archived')) this.#stillArchived.push(item.number);
    }
  }

  #update(entry: Entry, item: Item, parts: Parts, applied: Parts): void {
    const { plan } = this;
    const edit = editOf(applied);
    const isChanged = plan.update(item.id, { ...edit, archived: edit.archived ?? item.archived });
    this.tally[isChanged ? 'updated' : 'unchanged']++;
    if (entry.number && fold(entry.number) !== fold(item.number))
      this.warn(`${entry.place} now has the id ${quote(entry.number)}, but ${item.number} keeps its number.`);
    // An export's rows carry their own start, and must not move that of the file which the item came from.
    if (isOwnExport(entry.mapping)) return;
    const unmerged = unmergedAfter(this.#starts.get(entry) as Start, item, parts, plan.item(item.id));
    const { unmerged: _former, ...kept } = { ...item.origin, ...entry.origin };
    const origin = unmerged.length ? { ...kept, unmerged } : kept;
    const isNoted = item.importedRevision === item.revision && isDeepStrictEqual(origin, item.origin ?? {});
    if (isChanged || !isNoted) plan.markImported(item.id, origin);
  }

  /** A row that an earlier import added under another number. It is left as it is, since nothing tells what changed. */
  #findBeside(entry: Entry, item: Item): void {
    entry.item = item;
    this.tally.unchanged++;
    if (differs(entry, item))
      this.warn(
        `${entry.place} differs from ${item.number} and was not applied. To change that item, give the row its number.`,
      );
  }

  /** What can be done or said only once every row is in. */
  finish(): void {
    const besides = this.#beside.length ? [...this.plan.graph.items()].filter(({ origin }) => origin?.addedFor) : [];
    for (const entry of this.#beside) {
      const earlier = besides.find(
        (item) => item.origin?.addedFor === entry.number && item.type === entry.type && !isUnrelated(entry.parts, item),
      );
      entry.origin = { ...entry.origin, addedFor: entry.number };
      if (earlier) this.#findBeside(entry, earlier);
      else this.#create(entry);
      this.warn(`${entry.place} is ${entry.item?.number} here, since ${entry.number} is another item.`);
    }
    const marked = this.plan.revised
      .filter(({ before, after }) => after.archived && !before?.archived)
      .map(({ after }) => after.number);
    if (marked.length) this.warn(`These items are archived, as their rows say: ${listed(marked, 50)}.`);
    if (this.#stillArchived.length)
      this.warn(
        `These items are archived, and stay so until they are restored on their page: ${listed(this.#stillArchived, 50)}.`,
      );
    for (const [header, numbers] of this.#stale) {
      const cause = `Column ${quote(header)} is not converted, so these estimates would go stale: ${listed(numbers)}.`;
      this.problems.push(`${cause} Say what its values mean, or ignore it with --map '${header}=ignore'.`);
    }
    const kept = 'These items have a later text than their rows, and that was kept';
    if (this.#ahead.length) this.warn(`${kept}: ${listed(this.#ahead, 50)}.`);
  }
}
