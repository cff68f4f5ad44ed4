import { Refusal } from '../common/errors.ts';
import { appended } from '../common/lists.ts';
import { fold, listed, nearest, quote } from '../common/text.ts';
import type { Project } from '../projects/project.ts';
import { idsStatingCover } from './cover.ts';
import { findLink, type GraphView, type Item, type Link, linksOf } from './item.ts';
import { byNumber, compareNumbers, positionOf, Serials } from './number-order.ts';

/** The rows written after some counter value, read from one snapshot. */
export interface Delta {
  counter: number;
  project: Project;
  items: Item[];
  links: Link[];
  removedLinks: Link[];
}

interface Node {
  item: Item;
  outgoing: Link[];
  incoming: Link[];
}

/** A whole-project result to which each item adds its share, from its content, its links and which of them count. */
export interface Tally {
  add(item: Item): void;
  remove(item: Item): void;
}

/** A whole-project result that hears of every new and changed item, archived ones too. */
export interface Follower {
  put(item: Item): void;
  /** Whether making it anew would now be better than keeping it. */
  readonly mostlyStale: boolean;
}

const EVERY_TYPE = '';
/** When more items change at once, sorted lists and tallies are made anew instead of being mended. */
const MOST_MENDED = 200;
/** Shared, which is safe because `appended` copies a short list. */
const NO_LINKS: Link[] = [];

/** This process's copy of one project. It changes only by absorbing committed rows, and only between awaits. */
export class Graph implements GraphView {
  counter = 0;
  readonly serials = new Serials();
  readonly #nodes = new Map<string, Node>();
  readonly #byNumber = new Map<string, Node>();
  readonly #sorted = new Map<string, Item[]>();
  readonly #derived = new Map<unknown, unknown>();
  readonly #tallies = new Map<unknown, Tally>();
  readonly #followers = new Map<unknown, Follower>();

  constructor(public project: Project) {}

  absorb(delta: Delta): void {
    if (delta.counter <= this.counter) return;
    const affected = this.#tallies.size > 0 ? this.#affectedBy(delta) : new Set<string>();
    if (affected.size > MOST_MENDED || delta.project.configStamp !== this.project.configStamp) this.#tallies.clear();
    if (delta.items.length > MOST_MENDED) this.#sorted.clear();
    this.#derived.clear();

    this.#mendTallies('remove', affected);
    this.counter = delta.counter;
    this.project = delta.project;
    for (const item of delta.items) this.#putItem(item);
    for (const link of delta.removedLinks) this.#removeLink(link);
    for (const link of delta.links) this.#putLink(link);
    this.#mendTallies('add', affected);
  }

  /** The items whose share of a tally may change. */
  #affectedBy({ items, links, removedLinks }: Delta): Set<string> {
    const archivedOrRestored = items.filter(({ id, archived }) => archived !== this.#nodes.get(id)?.item.archived);
    const touched = [...links, ...removedLinks, ...archivedOrRestored.flatMap(({ id }) => linksOf(this, id))];
    const edited = items.flatMap(({ id }) => [id, ...idsStatingCover(this, id)]);
    return new Set([...edited, ...touched.flatMap(({ fromId, toId }) => [fromId, toId])]);
  }

  #mendTallies(step: keyof Tally, ids: Set<string>): void {
    for (const tally of this.#tallies.values()) {
      for (const id of ids) {
        const item = this.#nodes.get(id)?.item;
        if (item && !item.archived) tally[step](item);
      }
    }
  }

  #putItem(item: Item): void {
    const node = this.#nodes.get(item.id) ?? { item, outgoing: NO_LINKS, incoming: NO_LINKS };
    // Rows arrive with strings of their own; sharing the equal ones saves a third of the memory.
    item.id = node.item.id;
    item.type = this.project.itemType(item.type).slug;
    node.item = item;
    this.#nodes.set(item.id, node);
    this.#byNumber.set(fold(item.number), node);
    this.serials.note(item.number);
    for (const follower of this.#followers.values()) follower.put(item);
    for (const list of [this.#sorted.get(EVERY_TYPE), this.#sorted.get(item.type)]) {
      if (!list) continue;
      const position = positionOf(list, (other) => byNumber(other, item));
      list.splice(position, list[position]?.id === item.id ? 1 : 0, ...(item.archived ? [] : [item]));
    }
  }

  #putLink(link: Link): void {
    const [from, to] = [this.#node(link.fromId), this.#node(link.toId)];
    link.fromId = from.item.id;
    link.toId = to.item.id;
    link.type = this.project.linkType(link.type).slug;
    if (link.fingerprint === to.item.fingerprint) link.fingerprint = to.item.fingerprint;
    const known = findLink(this, link.fromId, link.type, link.toId);
    if (known) {
      Object.assign(known, link);
      return;
    }
    from.outgoing = appended(from.outgoing, link);
    to.incoming = appended(to.incoming, link);
  }

  #removeLink({ fromId, type, toId }: Link): void {
    const known = findLink(this, fromId, type, toId);
    if (!known) return;
    for (const list of [this.#node(fromId).outgoing, this.#node(toId).incoming]) list.splice(list.indexOf(known), 1);
  }

  #node(id: string): Node {
    const node = this.#nodes.get(id);
    if (!node) throw new Error(`Item ${id} is not in project ${this.project.key}`);
    return node;
  }

  item(id: string): Item {
    return this.#node(id).item;
  }

  linksFrom(id: string): readonly Link[] {
    return this.#nodes.get(id)?.outgoing ?? [];
  }

  linksTo(id: string): readonly Link[] {
    return this.#nodes.get(id)?.incoming ?? [];
  }

  numbered(number: string): Item | undefined {
    return this.#byNumber.get(fold(number))?.item;
  }

  /** By number or UUID. */
  find(reference: string): Item | undefined {
    return this.numbered(reference) ?? this.#nodes.get(fold(reference))?.item;
  }

  require(reference: string): Item {
    const item = this.find(reference);
    if (item) return item;
    const sorted = this.inOrder();
    const around = positionOf(sorted, ({ number }) => compareNumbers(number, reference.trim()));
    const neighbours = sorted.slice(Math.max(0, around - 500), around + 500).map(({ number }) => number);
    const hint = neighbours.length ? `Nearest numbers: ${listed(nearest(reference, neighbours, 5))}.` : 'It is empty.';
    throw new Refusal('item_not_found', `There is no item ${quote(reference)} in project ${this.project.key}. ${hint}`);
  }

  /** Every item, archived ones too, in no particular order. */
  *items(): Generator<Item> {
    for (const node of this.#nodes.values()) yield node.item;
  }

  *links(): Generator<Link> {
    for (const node of this.#nodes.values()) yield* node.outgoing;
  }

  /** The items that are not archived, in number order. */
  inOrder(type = EVERY_TYPE): readonly Item[] {
    const list =
      this.#sorted.get(type) ??
      (type
        ? this.inOrder().filter((item) => item.type === type)
        : [...this.items()].filter((item) => !item.archived).sort(byNumber));
    this.#sorted.set(type, list);
    return list;
  }

  /** A follower that is made at its first use, and kept up to date from then on. */
  follower<T extends Follower>(kind: new (items: Item[]) => T): T {
    if (this.#followers.get(kind)?.mostlyStale !== false) this.#followers.set(kind, new kind([...this.items()]));
    return this.#followers.get(kind) as T;
  }

  /** A tally that is made at its first use, and kept up to date from then on. */
  tally<T extends Tally>(kind: new (graph: Graph) => T): T {
    if (!this.#tallies.has(kind)) this.#tallies.set(kind, new kind(this));
    return this.#tallies.get(kind) as T;
  }

  /** A whole-project result, computed once for each state of the graph. */
  derived<T>(compute: (graph: Graph) => T): T {
    if (!this.#derived.has(compute)) this.#derived.set(compute, compute(this));
    return this.#derived.get(compute) as T;
  }
}
