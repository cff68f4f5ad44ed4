// The plan that takes a change back, or the later work that stands in its way.
import { canonicalJson } from '../audit/append.ts';
import { type Change, changeAtEntry } from '../audit/changes.ts';
import { Refusal } from '../common/errors.ts';
import { listed } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { auditedLink } from '../graph/audited.ts';
import { sameContent } from '../graph/content.ts';
import type { Graph } from '../graph/graph.ts';
import { findLink, linkKey, linksOf } from '../graph/item.ts';
import { editOf, partOf, partsIn } from '../graph/merge.ts';
import { Plan } from '../graph/plan.ts';
import { removedLinks } from '../graph/repository.ts';
import { type Steps, stepsBetween } from './steps.ts';

const MOST_NAMED = 5;

/** The keys of the items and links that are no longer as the change left them, or that were built on what it made. */
function builtOn(graph: Graph, own: Steps): string[] {
  const items = [...own.items].flatMap(([id, { before, after }]) => {
    if (!after || !sameContent(graph.item(id), after)) return [id];
    // Any link of a new or restored item rests on it, and so does one that was made or confirmed against an edited text.
    const isResting =
      before && !before.archived
        ? ({ toId, fingerprint }: { toId: string; fingerprint: string }) =>
            toId === id && fingerprint === after.fingerprint && fingerprint !== before.fingerprint
        : () => true;
    return linksOf(graph, id)
      .filter(isResting)
      .map(linkKey)
      .filter((key) => !own.links.has(key));
  });
  const links = [...own.links].flatMap(([key, { before, after }]) => {
    const { fromId, type, toId } = (after ?? before) as NonNullable<typeof after>;
    const present = findLink(graph, fromId, type, toId);
    return canonicalJson(present ? auditedLink(present) : null) === canonicalJson(after) ? [] : key;
  });
  return [...items, ...links];
}

async function refuseLaterWork(db: Database, graph: Graph, change: Change, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  const later = await stepsBetween(db, change.projectId, change.lastSeq);
  const steps = [...new Set(keys)].flatMap((key) => later.items.get(key) ?? later.links.get(key) ?? []);
  if (steps.length === 0) return;
  const named = [];
  for (const { subject, lastSeq } of steps.slice(0, MOST_NAMED)) {
    const by = await changeAtEntry(db, graph.project.id, lastSeq);
    named.push(`${subject} (change ${by?.number}, by ${by?.actorName})`);
  }
  const all = listed([...named, ...steps.slice(MOST_NAMED).map(({ subject }) => subject)], MOST_NAMED);
  throw new Refusal(
    'conflict',
    `Change ${change.number} cannot be undone, because later work builds on it: ${all}. Undo that first, or edit by hand.`,
  );
}

/** Items are never deleted, so one that the change created is archived. */
export async function reversalOf(db: Database, graph: Graph, change: Change): Promise<Plan> {
  const own = await stepsBetween(db, change.projectId, change.firstSeq - 1, change.lastSeq);
  if (own.actions.size + own.configuration.size > 0)
    throw new Refusal(
      'invalid_input',
      `Change ${change.number} is to the configuration, which is changed back in Settings or Actions.`,
    );
  await refuseLaterWork(db, graph, change, builtOn(graph, own));

  const plan = new Plan(graph);
  for (const [id, { before }] of own.items) {
    const present = graph.item(id);
    const differing = before
      ? [...partsIn(before), ...partsIn(present)].filter((part) => partOf(before, part) !== partOf(present, part))
      : [];
    const parts = new Map(differing.map((part) => [part, partOf(before ?? present, part)]));
    plan.update(id, { ...editOf(parts), archived: before?.archived ?? true });
  }
  // Removals go first, or a link that comes back could close a cycle with one that is about to go.
  const links = [...own.links.values()];
  for (const { before, after } of links) if (after && !before) plan.unlink(after.fromId, after.type, after.toId);
  const origins = links.some(({ after }) => !after) ? await removedLinks(db, change.projectId) : undefined;
  for (const { before } of links) if (before) plan.restoreLink(before, origins?.get(linkKey(before)) ?? undefined);
  return plan;
}
