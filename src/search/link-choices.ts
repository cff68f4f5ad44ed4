// What an item could be linked to, for a person who is choosing.

import type { Graph } from '../graph/graph.ts';
import { findLink, type Item } from '../graph/item.ts';
import { linkFits } from '../projects/project.ts';
import type { LinkType } from '../projects/template-schema.ts';
import { relevanceIn } from './relevance-index.ts';
import { searchItems } from './search.ts';

export interface LinkChoice {
  from: Item;
  type: LinkType;
  to: Item;
}

/** The new links that fit between two items. Those that count for nothing come last. */
export function linksBetween(graph: Graph, item: Item, other: Item): LinkChoice[] {
  const choices = graph.project.structure.linkTypes.flatMap((type) => [
    { from: item, type, to: other },
    ...(type.general ? [] : [{ from: other, type, to: item }]),
  ]);
  const isNew = ({ from, type, to }: LinkChoice) =>
    !findLink(graph, from.id, type.slug, to.id) && !(type.acyclic && findLink(graph, to.id, type.slug, from.id));
  return choices
    .filter((choice) => linkFits(choice.type, choice.from.type, choice.to.type) && isNew(choice))
    .sort((a, b) => Number(a.type.general) - Number(b.type.general));
}

/** The item types that a link which counts can join to `item`. */
function partnerTypes({ project }: Graph, item: Item): string[] {
  const ends = project.structure.linkTypes.flatMap(({ from, to }) => [
    ...(from.includes(item.type) ? to : []),
    ...(to.includes(item.type) ? from : []),
  ]);
  return [...new Set(ends)];
}

/** The items that a search finds or, without a query, those of a fitting type that read most like `item`. */
export function likelyPartners(
  graph: Graph,
  item: Item,
  search: { query: string; type: string },
  most: number,
): Item[] {
  const window = { offset: 0, limit: most + 1 };
  const types = search.type ? [graph.project.itemType(search.type).slug] : partnerTypes(graph, item);
  const found = search.query.trim()
    ? searchItems(graph, search, window).rows
    : [
        ...relevanceIn(graph)
          .nearest(relevanceIn(graph).storedVector(item), types, window.limit)
          .map((match) => match.item),
        ...types.flatMap((type) => graph.inOrder(type).slice(0, window.limit)),
      ];
  return [...new Set(found)].filter((other) => other !== item).slice(0, most);
}
