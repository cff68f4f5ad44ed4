import { idsStatingCover } from '../graph/cover.ts';
import type { Link } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import { type Gap, gapsOf, SUSPECT_RULE } from './gaps.ts';

export interface Consequences {
  closed: Gap[];
  opened: Gap[];
  suspect: Link[];
}

const keyOf = ({ rule, link }: Gap) => (link ? `${rule} ${link.fromId} ${link.type}` : rule);

function missingFrom(others: Gap[], gaps: Gap[]): Gap[] {
  const known = new Set(others.map(keyOf));
  return gaps.filter((gap) => !known.has(keyOf(gap)));
}

/** What applying a plan would do to coverage. */
export function consequencesOf(plan: Plan): Consequences {
  const affected = new Set([...plan.itemChanges.keys()].flatMap((id) => [id, ...idsStatingCover(plan, id)]));
  for (const { link } of plan.linkChanges.values()) affected.add(link.fromId).add(link.toId);
  const changes = [...affected].map((id) => {
    const existing = plan.graph.find(id);
    return { before: existing ? gapsOf(plan.graph, existing) : [], after: gapsOf(plan, plan.item(id)) };
  });
  const opened = changes.flatMap(({ before, after }) => missingFrom(before, after));
  return {
    closed: changes.flatMap(({ before, after }) => missingFrom(after, before)),
    opened: opened.filter((gap) => gap.rule !== SUSPECT_RULE.id),
    suspect: opened.flatMap((gap) => gap.link ?? []),
  };
}
