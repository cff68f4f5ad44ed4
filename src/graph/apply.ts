// The one write path: accepting, editing and importing all end here. Nothing under mcp/ may reach this file.
import type { Actor, AuditEvent } from '../audit/append.ts';
import { recordChange } from '../audit/changes.ts';
import { writeRows } from '../db/bulk.ts';
import type { Database } from '../db/database.ts';
import { items, links, revisions } from '../db/schema/graph.ts';
import { advanceCounter, lockProject } from '../projects/repository.ts';
import { auditedItem, auditedLink } from './audited.ts';
import { contentOf, findLink, type Item, linkText } from './item.ts';
import type { ItemChange, Plan } from './plan.ts';

export interface Cause {
  actor: Actor;
  reason?: string;
  /** Reasons for particular items, by id, in place of the general one. */
  itemReasons?: Map<string, string>;
  batchId?: string;
  /** The number of the change that this one reverses. */
  undoes?: number;
}

function itemEvent({ before, after }: ItemChange): AuditEvent['event'] {
  if (!before) return 'item.created';
  if (before.archived === after.archived) return 'item.changed';
  return after.archived ? 'item.archived' : 'item.restored';
}

function* mapped<From, To>(values: Iterable<From>, map: (value: From) => To): Generator<To> {
  for (const value of values) yield map(value);
}

/** Writes a plan that was made under the project's lock, with its revisions and audit entries. */
export async function applyPlan(db: Database, plan: Plan, cause: Cause): Promise<void> {
  if (plan.size === 0) return;
  const projectId = plan.project.id;
  const { actor, reason = null, batchId = null } = cause;
  const reasonFor = (item: Item) => cause.itemReasons?.get(item.id) ?? reason;
  const { revised } = plan;

  function* events(): Generator<AuditEvent> {
    for (const change of revised) {
      const before = change.before && auditedItem(change.before);
      yield {
        event: itemEvent(change),
        subject: change.after.number,
        before,
        after: auditedItem(change.after),
        reason: reasonFor(change.after),
        batchId,
      };
    }
    for (const { kind, link } of plan.linkChanges.values()) {
      const former = kind === 'created' ? undefined : findLink(plan.graph, link.fromId, link.type, link.toId);
      const after = kind === 'removed' ? null : auditedLink(link);
      yield {
        event: `link.${kind}`,
        subject: linkText(plan, link),
        before: former && auditedLink(former),
        after,
        reason: (kind === 'created' && !cause.undoes && link.rationale) || reason,
        batchId,
      };
    }
    if (cause.undoes) yield { event: 'change.undone', subject: String(cause.undoes), reason };
  }

  await db.transaction(async () => {
    const { counter } = await lockProject(db, projectId);
    if (counter !== plan.counter) throw new Error('The plan was made for another state of the project');
    const stamp = counter + 1;
    const made = { projectId, actorName: actor.name, batchId };
    const itemRows = mapped(plan.itemChanges.values(), ({ after }) => ({ ...after, projectId, stamp }));
    const revisionRows = mapped(revised, ({ after }) => ({
      ...made,
      itemId: after.id,
      revision: after.revision,
      reason: reasonFor(after),
      ...contentOf(after),
    }));
    const linkRows = mapped(plan.linkChanges.values(), ({ kind, link }) => ({
      ...link,
      projectId,
      stamp,
      removed: kind === 'removed',
    }));
    await writeRows(db, items, itemRows, [items.id]);
    await writeRows(db, revisions, revisionRows);
    await writeRows(db, links, linkRows, [links.fromId, links.type, links.toId]);
    if (revised.length + plan.linkChanges.size > 0) await recordChange(db, projectId, actor, events());
    await advanceCounter(db, projectId);
  });
}
