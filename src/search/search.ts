import { type Page, pageOf, type Window } from '../common/paging.ts';
import { fold } from '../common/text.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, type Link, otherEnd, textsOf } from '../graph/item.ts';
import { byNumber, compareNumbers } from '../graph/number-order.ts';
import { relevanceIn } from './relevance-index.ts';

export interface Search {
  query?: string;
  type?: string;
}

const MOST_PARTIAL_MATCHES = 50;

/** Items by relevance, or in number order without a query. `partial` says that none held every word. */
export function searchItems(
  graph: Graph,
  { query = '', type }: Search,
  window: Window,
): Page<Item> & { partial?: true } {
  const slug = type ? graph.project.itemType(type).slug : undefined;
  if (!query.trim()) return pageOf(graph.inOrder(slug), window);
  const types = slug ? [slug] : graph.project.structure.itemTypes.map((each) => each.slug);

  const named = graph.find(query);
  const first = named && !named.archived && types.includes(named.type) ? [named] : [];
  const end = window.offset + window.limit;
  const { rows, total } = relevanceIn(graph).search(query, types, end);
  if (total + first.length > 0) {
    const items = [...first, ...rows.map((match) => match.item).filter((item) => item !== first[0])];
    return { rows: items.slice(window.offset, end), total: Math.max(total, items.length) };
  }
  const vector = relevanceIn(graph).vectorOf({ title: query, description: '', fields: {} });
  const similar = relevanceIn(graph)
    .nearest(vector, types, MOST_PARTIAL_MATCHES)
    .map((match) => match.item);
  return { ...pageOf(similar, window), ...(similar.length > 0 && { partial: true }) };
}

/** What the item depends on, then what depends on it; each by link type and number. */
export function linksInOrder(graph: Graph, item: Item): Link[] {
  const sorted = (links: readonly Link[]) =>
    links
      .map((link) => ({ link, other: otherEnd(graph, link, item.id) }))
      .sort((a, b) =>
        a.link.type === b.link.type ? byNumber(a.other, b.other) : compareNumbers(a.link.type, b.link.type),
      )
      .map(({ link }) => link);
  return [...sorted(graph.linksFrom(item.id)), ...sorted(graph.linksTo(item.id))];
}

const sortArchived = (graph: Graph) => [...graph.items()].filter((item) => item.archived).sort(byNumber);

/** Archived items are not in the index, so they are matched by plain text. */
export function archivedItems(graph: Graph, { query = '', type }: Search): Item[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const holds = (item: Item) =>
    words.every((word) => [item.number, ...textsOf(item)].some((text) => fold(text).includes(word)));
  return graph.derived(sortArchived).filter((item) => (!type || item.type === type) && holds(item));
}
