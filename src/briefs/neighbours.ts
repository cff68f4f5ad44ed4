import { addTo } from '../common/lists.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, isSuspect, type Link, linksOf, otherEnd } from '../graph/item.ts';
import { byNumber } from '../graph/number-order.ts';
import { reachable } from '../graph/traversal.ts';
import type { Step } from '../projects/template-schema.ts';

export interface Neighbour {
  item: Item;
  /** The links that bring it into the brief. */
  links: Link[];
}

/** No brief holds more than this, so a hub's further links need not be walked. */
const MOST_PER_STEP = 150;

/** Takes from each group in turn, so that 5,000 children cannot crowd out the one parent. */
function interleaved<T>(groups: T[][]): T[] {
  const longest = Math.max(0, ...groups.map((group) => group.length));
  return Array.from({ length: longest }, (_, rank) => groups.flatMap((group) => group[rank] ?? [])).flat();
}

/** Everything linked to the subject (suspect links first), then what the action's paths lead to. */
export function neighboursOf(graph: Graph, subject: Item, paths: Step[][]): { neighbours: Neighbour[]; total: number } {
  const all = new Map<string, Neighbour>();
  const groups = new Map<string, Neighbour[]>();
  for (const link of linksOf(graph, subject.id)) {
    const item = otherEnd(graph, link, subject.id);
    if (item.archived || all.get(item.id)?.links.push(link)) continue;
    const neighbour = { item, links: [link] };
    all.set(item.id, neighbour);
    const group = `${isSuspect(graph, link) ? 0 : 1} ${link.fromId === subject.id ? 0 : 1} ${link.type}`;
    addTo(groups, group, neighbour);
  }
  const direct = [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => group.sort((a, b) => byNumber(a.item, b.item)).slice(0, MOST_PER_STEP));

  const further = paths.map((path) => {
    const found: Neighbour[] = [];
    let frontier = [subject];
    for (const { link: type, direction, depth } of path) {
      const reached = reachable(graph, frontier, {
        direction,
        depth,
        follows: (link) => link.type === type,
        widest: MOST_PER_STEP,
      });
      frontier = reached.map(({ item }) => item).filter((item) => item !== subject);
      for (const { item, via } of reached) {
        if (item === subject || all.has(item.id)) continue;
        const neighbour = { item, links: [via] };
        all.set(item.id, neighbour);
        found.push(neighbour);
      }
    }
    return found.slice(0, MOST_PER_STEP);
  });
  const few = (group: Neighbour[]) => group.slice(0, 12);
  const rest = (group: Neighbour[]) => group.slice(12);
  const neighbours = [
    ...direct.flatMap(few),
    ...further.flatMap(few),
    ...interleaved([...direct, ...further].map(rest)),
  ];
  return { neighbours, total: all.size };
}
