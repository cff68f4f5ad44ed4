// Ranks the existing items that the subject might reuse.
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import type { Action } from '../projects/project.ts';

const MOST_CANDIDATES = 120;

/** An item that shares no word with the subject may still matter, so spare places go to the rest. */
function padded(graph: Graph, ranked: Item[], types: string[], most: number, excluded: Set<Item>): Item[] {
  const items = new Set(ranked.filter((item) => !excluded.has(item)).slice(0, most));
  for (const type of types) {
    for (const item of graph.inOrder(type)) {
      if (items.size >= most) break;
      if (!excluded.has(item)) items.add(item);
    }
  }
  return [...items];
}

export function similarItems(graph: Graph, subject: Item, types: string[], most: number, excluded: Set<Item>): Item[] {
  if (types.length === 0) return [];
  const { index } = graph;
  const matches = index.nearest(index.vectorOf(subject), types, most + Math.min(excluded.size, most));
  return padded(
    graph,
    matches.map(({ item }) => item),
    types,
    most,
    excluded,
  );
}

export function rankCandidates(graph: Graph, action: Action, subject: Item, excluded: Set<Item>): Item[] {
  return similarItems(graph, subject, action.context.candidates, MOST_CANDIDATES, excluded);
}
