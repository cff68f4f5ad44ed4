// The sections of a brief that show items other than the subject.
import type { Graph } from '../graph/graph.ts';
import { type Item, isSuspect, type Link, linksOf, linkText, otherEnd } from '../graph/item.ts';
import { compareNumbers } from '../graph/number-order.ts';
import type { Action } from '../projects/project.ts';
import { fullText, lineText } from './item-text.ts';
import type { Budget, Entry, Section } from './layout.ts';
import type { Neighbour } from './neighbours.ts';
import { rankCandidates, similarItems } from './ranking.ts';

const NEIGHBOUR_BYTES = 3000;
const CANDIDATE_BYTES = 1200;
const MOST_BACKGROUND = 40;
const MOST_EXAMPLES = 2;
const MOST_LINKS_NOTED = 4;
/** A candidate this high keeps its place, and is only pointed to as an example. */
const LIKELY_CANDIDATES = 20;

function linkList(graph: Graph, links: readonly Link[]): string {
  const texts = links.map((link) => linkText(graph, link) + (isSuspect(graph, link) ? ' (suspect)' : ''));
  return (
    texts.sort(compareNumbers).slice(0, MOST_LINKS_NOTED).join('; ') + (links.length > MOST_LINKS_NOTED ? '; …' : '')
  );
}

/** In full, an item also says what it depends on, so that a model can tell what it is already for. */
function entryOf(graph: Graph, { item, links }: Neighbour, bytes: number): Entry {
  return {
    full() {
      const all = [...new Set([...links, ...graph.linksFrom(item.id)])].filter(
        (link) => !graph.item(link.toId).archived,
      );
      const noted = all.length > MOST_LINKS_NOTED && links.length ? links : all;
      return fullText(graph.project, item, bytes, noted.length ? `links: ${linkList(graph, noted)}` : '');
    },
    brief: () => lineText(item, linkList(graph, links)),
  };
}

const itemsIn = ({ shown }: Section): Item[] => shown.flatMap(({ item }) => item ?? []);

export interface Surroundings {
  neighbours: Neighbour[];
  total: number;
  /** Items that this action proposed and a reviewer accepted, newest first. */
  accepted: Item[];
}

/** The sections in reading order, and the items in them that the subject is not linked to, most relevant first. */
export function itemSections(graph: Graph, action: Action, subject: Item, around: Surroundings, budget: Budget) {
  const { candidates: types, background: backgroundTypes } = action.context;
  const unlinkedEntry = (item: Item) => entryOf(graph, { item, links: [] }, CANDIDATE_BYTES);
  const eachNeighbour = Math.min(NEIGHBOUR_BYTES, budget.share(0.25));
  const related = budget.section(
    'Linked to the subject, directly or through other items',
    around.neighbours.map((neighbour) => entryOf(graph, neighbour, eachNeighbour)),
    types.length + backgroundTypes.length ? 0.5 : 0.95,
    'related items: get_item pages through the links, and get_impact follows them.',
    around.total,
  );

  const linked = new Set([subject, ...linksOf(graph, subject.id).map((link) => otherEnd(graph, link, subject.id))]);
  const taken = new Set([...linked, ...itemsIn(related)]);
  const ranked = rankCandidates(graph, action, subject, taken);
  const likely = new Set([...taken, ...ranked.slice(0, LIKELY_CANDIDATES)]);
  const exampleOf = (item: Item): Entry => ({
    full: () =>
      likely.has(item)
        ? { text: `- ${item.number}, shown elsewhere in this brief` }
        : fullText(graph.project, item, CANDIDATE_BYTES),
  });
  const examples = budget.section(
    'Accepted from this action before (for style, not content)',
    around.accepted.slice(0, MOST_EXAMPLES).map(exampleOf),
    0.2,
  );
  for (const item of itemsIn(examples)) taken.add(item);

  const background = budget.section(
    'Background: other items, to show what the product is and does',
    similarItems(graph, subject, backgroundTypes, MOST_BACKGROUND, taken).map(unlinkedEntry),
    ranked.length ? 0.35 : 0.6,
  );
  for (const item of itemsIn(background)) taken.add(item);

  const shownElsewhere = [...taken].filter((item) => !item.archived && types.includes(item.type)).length;
  const available = types.reduce((sum, type) => sum + graph.inOrder(type).length, 0) - shownElsewhere;
  const heading = 'Candidates: existing items not linked to the subject, likeliest first (most will not apply)';
  const none = { full: () => ({ text: `There is no other ${types.join(' or ')} in the project.` }) };
  const candidates =
    types.length > 0 && available === 0
      ? budget.section('Candidates', [none], 1)
      : budget.section(
          heading,
          ranked.filter((item) => !taken.has(item)).map(unlinkedEntry),
          1,
          'items that rank lower as candidates: search_items finds them.',
          available,
        );

  const sections = [related, candidates, background, examples];
  const shown = new Set([candidates, related, background, examples].flatMap(itemsIn));
  const unlinked = new Set([...ranked, ...shown].filter((item) => shown.has(item) && !linked.has(item)));
  return { sections, unlinked: [...unlinked] };
}
