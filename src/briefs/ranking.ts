// Ranks the existing items that the subject might reuse. `npm run eval` measures it.
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import { byScore } from '../graph/relevance/index.ts';
import type { Action } from '../projects/project.ts';

const MOST_CANDIDATES = 120;

export function rankCandidates(graph: Graph, action: Action, subject: Item, excluded: Set<string>): Item[] {
  const types = action.context.candidates;
  const { index } = graph;
  const ranked = index
    .nearest(index.vectorOf(subject), types, MOST_CANDIDATES + Math.min(excluded.size, 200))
    .filter(({ item }) => !excluded.has(item.id))
    .sort(byScore)
    .map(({ item }) => item);
  // An item that shares no word with the subject may still serve it, so spare room goes to the rest.
  const candidates = new Set(ranked.slice(0, MOST_CANDIDATES));
  for (const type of types) {
    for (const item of graph.inOrder(type)) {
      if (candidates.size >= MOST_CANDIDATES) break;
      if (!excluded.has(item.id)) candidates.add(item);
    }
  }
  return [...candidates];
}
