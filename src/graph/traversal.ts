// Walks over the graph. Risks, inputs and controls form legitimate cycles, so each walk remembers where it has been.
import type { Step } from '../projects/template-schema.ts';
import { counts, type GraphView, type Item, type Link } from './item.ts';
import { byNumber } from './number-order.ts';

function* walk(view: GraphView, startId: string, type: string, direction: Step['direction']): Generator<string> {
  const seen = new Set([startId]);
  for (const id of seen) {
    yield id;
    for (const link of direction === 'up' ? view.linksFrom(id) : view.linksTo(id)) {
      if (link.type === type) seen.add(direction === 'up' ? link.toId : link.fromId);
    }
  }
}

/** Whether links of one type lead from one item to another. Walks from both ends, so a long chain costs little. */
export function reaches(view: GraphView, fromId: string, toId: string, type: string): boolean {
  const downwards = walk(view, toId, type, 'down');
  for (const id of walk(view, fromId, type, 'up')) {
    const other = downwards.next();
    if (id === toId || other.value === fromId) return true;
    if (other.done) return false;
  }
  return false;
}

export interface Reached {
  item: Item;
  via: Link;
  depth: number;
  parent?: Reached;
}

export interface Walk {
  direction: Step['direction'];
  depth: number;
  follows?: (link: Link, item: Item) => boolean;
  /** How many items to keep at each distance. */
  widest?: number;
}

/** The items reached by links that count: nearest first, then in number order, each by one shortest path. */
export function reachable(view: GraphView, starts: Item[], { direction, depth, follows, widest }: Walk): Reached[] {
  const seen = new Set(starts.map((item) => item.id));
  const reached: Reached[] = [];
  let frontier: { id: string; parent?: Reached }[] = starts.map(({ id }) => ({ id }));
  for (let level = 1; level <= depth && frontier.length; level++) {
    const found: Reached[] = [];
    for (const { id, parent } of frontier) {
      for (const via of direction === 'up' ? view.linksFrom(id) : view.linksTo(id)) {
        const item = view.item(direction === 'up' ? via.toId : via.fromId);
        if (seen.has(item.id) || (follows && !follows(via, item)) || !counts(view, via)) continue;
        seen.add(item.id);
        found.push({ item, via, depth: level, parent });
      }
    }
    const kept = found.sort((a, b) => byNumber(a.item, b.item)).slice(0, widest);
    for (const each of kept) reached.push(each);
    frontier = kept.map((parent) => ({ id: parent.item.id, parent }));
  }
  return reached;
}

/** The links from the walk's start to what it reached. */
export const pathTo = (reached: Reached): Link[] => [...(reached.parent ? pathTo(reached.parent) : []), reached.via];
