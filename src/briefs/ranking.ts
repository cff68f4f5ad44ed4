// Ranks the existing items that the subject might reuse. `npm run eval` measures it.

import type { Graph } from '../graph/graph.ts';
import { type Item, linksOf, otherEnd } from '../graph/item.ts';
import type { Action } from '../projects/project.ts';
import { byScore, type Match, relevanceIn } from '../search/relevance-index.ts';
import { normalised, type Vector } from '../search/vector.ts';

const MOST_CANDIDATES = 120;
const MOST_PEERS = 15;
/** How many of the leading candidates are checked for a better match elsewhere, and how hard. */
const CONTESTED = 60;
const CONTEST_EFFORT = 1500;

/** An item that shares no word with the subject may still matter, so spare places go to the rest. */
function padded(graph: Graph, ranked: Match[], types: string[], most: number, excluded: Set<Item>): Item[] {
  const items = new Set(
    ranked
      .map(({ item }) => item)
      .filter((item) => !excluded.has(item))
      .slice(0, most),
  );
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
  const matches = relevanceIn(graph).nearest(
    relevanceIn(graph).storedVector(subject),
    types,
    most + Math.min(excluded.size, most),
  );
  return padded(graph, matches, types, most, excluded);
}

/** The subject's words, with some of those of the items most like it: they bring in its synonyms. */
function widened(graph: Graph, own: Vector, groups: Match[][]): Vector {
  const vector = new Map(own);
  for (const group of groups) {
    const total = group.reduce((sum, { score }) => sum + score, 0);
    for (const { item, score } of group) {
      for (const [term, weight] of relevanceIn(graph).storedVector(item))
        vector.set(term, (vector.get(term) ?? 0) + (0.3 * weight * score) / total);
    }
  }
  return normalised(vector);
}

/**
 * Weighs each candidate by how many items like the subject it serves already. Whether being taken counts for or
 * against it is learnt from the candidates themselves: some teams give an input one parent, and others share them.
 */
function byUse(graph: Graph, matches: Match[], subjectType: string): Match[] {
  // Most links cannot lead to such an item, and their other ends need not be looked up.
  const mayServe = graph.project.structure.linkTypes
    .filter((type) => type.general || [...type.from, ...type.to].includes(subjectType))
    .map(({ slug }) => slug);
  const uses = matches.map(
    ({ item }) =>
      linksOf(graph, item.id)
        .slice(0, 50)
        .filter((link) => mayServe.includes(link.type) && otherEnd(graph, link, item.id).type === subjectType).length,
  );
  const total = uses.reduce((sum, each) => sum + each, 0);
  const [taken, takenOnce] = [uses.filter(Boolean).length, uses.filter((each) => each === 1).length];
  const oddsIfTaken = (total - takenOnce + 1) / (taken + 1) / ((takenOnce + 1) / (uses.length - taken + 1));
  return matches.map(({ item, score }, at) => ({
    item,
    score: uses[at] ? score * oddsIfTaken ** 0.2 * uses[at] ** 0.25 : score,
  }));
}

export function rankCandidates(graph: Graph, action: Action, subject: Item, excluded: Set<Item>): Item[] {
  const types = action.context.candidates;
  if (types.length === 0) return [];
  const index = relevanceIn(graph);
  const own = index.storedVector(subject);
  const others = (matches: Match[]) => matches.filter(({ item }) => item !== subject);
  const peers = others(index.nearest(own, [subject.type], MOST_PEERS + 1, 4000));
  const vector = widened(graph, own, [index.nearest(own, types, 5, 4000), peers.slice(0, 3)]);
  const similarity = new Map(
    index.nearest(vector, types, MOST_CANDIDATES + Math.min(excluded.size, 60)).map(({ item, score }) => [item, score]),
  );

  // What serves an item like the subject may serve the subject, even in other words.
  const votes = new Map<Item, number>();
  for (const peer of peers) {
    const links = linksOf(graph, peer.item.id);
    for (const link of links.length > MOST_CANDIDATES ? [] : links) {
      const item = otherEnd(graph, link, peer.item.id);
      if (item.archived || !types.includes(item.type)) continue;
      votes.set(item, (votes.get(item) ?? 0) + 0.5 * peer.score ** 2);
    }
  }
  const unscored = [...votes.keys()].filter((item) => !similarity.has(item));
  for (const { item, score } of index.compared(vector, unscored)) similarity.set(item, score);
  const voted = (item: Item, merit: number) => ({ item, merit, score: merit + (votes.get(item) ?? 0) });
  const pool = [...similarity].filter(([item]) => !excluded.has(item)).map(([item, score]) => ({ item, score }));
  const ranked = byUse(graph, pool, subject.type)
    .map(({ item, score }) => voted(item, score))
    .sort(byScore);

  // A candidate that matches another item of the subject's type better probably belongs to that one.
  const contested = ranked.slice(0, CONTESTED).map(({ item, merit }) => {
    const [rival] = others(index.nearest(index.storedVector(item), [subject.type], 2, CONTEST_EFFORT));
    const standing = Math.min(1, (similarity.get(item) as number) / (rival?.score || Number.MIN_VALUE));
    return voted(item, merit * Math.sqrt(standing));
  });
  return padded(graph, [...contested.sort(byScore), ...ranked.slice(CONTESTED)], types, MOST_CANDIDATES, excluded);
}
