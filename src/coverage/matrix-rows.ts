// Which rows the trace matrix has, and in what order.
import type { Graph, Tally } from '../graph/graph.ts';
import { counts, type Item, type Link } from '../graph/item.ts';
import { byNumber } from '../graph/number-order.ts';
import { columnTypes } from './matrix-columns.ts';

/** What a row is about. A root with no subject has a row to itself, and so has a subject with no root. */
export interface RowHead {
  root?: Item;
  subject?: Item;
}

export const linksOfType = (graph: Graph, links: readonly Link[], end: 'fromId' | 'toId', type: string) =>
  links.filter((link) => graph.item(link[end]).type === type && counts(graph, link));

/** The subjects below a root, each followed by its own children. */
function subjectsUnder(graph: Graph, root: Item, type: string): Item[] {
  const found = new Set<Item>();
  const waiting = [root];
  for (let item = waiting.pop(); item; item = waiting.pop()) {
    if (found.has(item)) continue;
    found.add(item);
    const children = linksOfType(graph, graph.linksTo(item.id), 'fromId', type).map((link) => graph.item(link.fromId));
    for (const child of children.sort(byNumber).reverse()) waiting.push(child);
  }
  return [...found].slice(1);
}

/** Remembers the subjects under each root. A change forgets only those of the roots above it. */
class Descent implements Tally {
  readonly #under = new Map<string, Item[]>();
  /** How many remembered roots each subject is under. */
  readonly #roots = new Map<string, number>();
  readonly #forgotten = new Set<string>();
  readonly #types: string[];

  constructor(private readonly graph: Graph) {
    this.#types = columnTypes(graph.project).slice(0, 2);
  }

  add(item: Item): void {
    const waiting = [item];
    for (const { id, type } of waiting) {
      if (this.#forgotten.has(id) || !this.#types.includes(type)) continue;
      this.#forgotten.add(id);
      this.#count(this.#under.get(id) ?? [], -1);
      this.#under.delete(id);
      for (const { toId } of this.graph.linksFrom(id)) waiting.push(this.graph.item(toId));
    }
  }

  remove(item: Item): void {
    this.add(item);
  }

  #count(subjects: Item[], by: number): void {
    for (const { id } of subjects) this.#roots.set(id, (this.#roots.get(id) ?? 0) + by);
  }

  #subjectsOf(root: Item, type: string): Item[] {
    const known = this.#under.get(root.id);
    if (known) return known;
    const subjects = subjectsUnder(this.graph, root, type);
    this.#under.set(root.id, subjects);
    this.#count(subjects, 1);
    return subjects;
  }

  heads(): RowHead[] {
    const [rootType, subjectType] = this.#types;
    const heads: RowHead[] = [];
    this.#forgotten.clear();
    for (const root of rootType ? this.graph.inOrder(rootType) : []) {
      const subjects = subjectType ? this.#subjectsOf(root, subjectType) : [];
      if (subjects.length === 0) heads.push({ root });
      for (const subject of subjects) heads.push({ root, subject });
    }
    for (const subject of subjectType ? this.graph.inOrder(subjectType) : []) {
      if (!this.#roots.get(subject.id)) heads.push({ subject });
    }
    return heads;
  }
}

const computeHeads = (graph: Graph) => graph.tally(Descent).heads();

export const rowHeadsOf = (graph: Graph): RowHead[] => graph.derived(computeHeads);
