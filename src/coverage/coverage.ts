import { chunks } from '../common/paging.ts';
import type { Graph, Tally } from '../graph/graph.ts';
import { counts, type Item } from '../graph/item.ts';
import { byNumber, positionOf } from '../graph/number-order.ts';
import { applies, type Gap, gapsOf, PLACEHOLDER_RULE, SUSPECT_RULE } from './gaps.ts';

export interface RuleCoverage {
  id: string;
  name: string;
  /** How many items or links the rule applies to. */
  applicable: number;
  gaps: Gap[];
}

/** Fewer than a call can take as arguments. */
const MOST_SPLICED = 10_000;

/** A project's gaps in number order: all of them, by item type and by rule. */
class Coverage implements Tally {
  readonly gaps: Gap[];
  readonly gapsByType: Map<string, Gap[]>;
  readonly rules: RuleCoverage[];
  /** Each of those lists, with the test of what belongs in it. */
  readonly #lists = new Map<Gap[], (gap: Gap) => boolean>();

  constructor(private readonly graph: Graph) {
    const all = graph.inOrder().flatMap((item) => gapsOf(graph, item));
    const listOf = (belongs: (gap: Gap) => boolean) => {
      const list = all.filter(belongs);
      this.#lists.set(list, belongs);
      return list;
    };
    const { itemTypes, rules } = graph.project.structure;
    this.gaps = listOf(() => true);
    this.gapsByType = new Map(itemTypes.map(({ slug }) => [slug, listOf(({ item }) => item.type === slug)]));
    this.rules = [...rules, PLACEHOLDER_RULE, SUSPECT_RULE].map(({ id, name }) => ({
      id,
      name,
      applicable: 0,
      gaps: listOf(({ rule }) => rule === id),
    }));
    for (const item of graph.inOrder()) this.#count(item, 1);
  }

  add(item: Item): void {
    this.#count(item, 1);
    const gaps = gapsOf(this.graph, item);
    for (const [list, belongs] of this.#lists) {
      for (const chunk of chunks(gaps.filter(belongs), MOST_SPLICED)) list.splice(endOf(list, item), 0, ...chunk);
    }
  }

  remove(item: Item): void {
    this.#count(item, -1);
    for (const list of this.#lists.keys()) {
      const start = positionOf(list, (gap) => byNumber(gap.item, item));
      list.splice(start, endOf(list, item) - start);
    }
  }

  #count(item: Item, sign: 1 | -1): void {
    const { graph } = this;
    const shares = [
      ...graph.project.structure.rules.map((rule) => Number(applies(graph, item, rule))),
      // Every item might hold a placeholder, and every link that counts might be suspect.
      1,
      graph.linksTo(item.id).filter((link) => counts(graph, link)).length,
    ];
    this.rules.forEach((rule, at) => {
      rule.applicable += sign * (shares[at] as number);
    });
  }
}

const endOf = (list: Gap[], item: Item) => positionOf(list, (gap) => byNumber(gap.item, item) || -1);

export const coverageOf = (graph: Graph): Coverage => graph.tally(Coverage);
