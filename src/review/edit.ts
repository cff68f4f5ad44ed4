// A reviewer's own changes to the graph.
import { Refusal } from '../common/errors.ts';
import { applyPlan } from '../graph/apply.ts';
import type { Edit } from '../graph/content.ts';
import { coverFieldsOf, isCovered } from '../graph/cover.ts';
import type { Item } from '../graph/item.ts';
import { Plan } from '../graph/plan.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { readReason, requireReason } from './reason.ts';

function change<T>(
  { db, graphs, principal }: Workspace,
  reason: string | undefined,
  build: (plan: Plan) => T,
): Promise<T> {
  requirePermission(principal, 'decide');
  return graphs.locked(principal.projectId, async (graph) => {
    const plan = new Plan(graph);
    const result = build(plan);
    await applyPlan(db, plan, { actor: principal, reason });
    return result;
  });
}

/** An item as the reviewer's page showed it. */
export interface Seen {
  item: string;
  revision: number;
}

function unchanged(plan: Plan, { item: reference, revision }: Seen): Item {
  const item = plan.graph.require(reference);
  if (item.revision === revision) return item;
  throw new Refusal(
    'outdated',
    `${item.number} was changed by someone else while this page was open, and is now at revision ${item.revision}. Nothing was saved.`,
  );
}

export const createItem = (workspace: Workspace, type: string, edit: Edit, reason: string): Promise<Item> =>
  change(workspace, readReason(reason), (plan) => plan.create(type, edit));

/** `editOf` is given the item as it stands under the project's lock. Returns whether anything changed. */
export const editItem = (
  workspace: Workspace,
  reference: string,
  editOf: (item: Item) => Edit,
  reason: string,
): Promise<boolean> =>
  change(workspace, readReason(reason), (plan) => {
    const item = plan.graph.require(reference);
    return plan.update(item.id, editOf(item));
  });

export const setArchived = (workspace: Workspace, seen: Seen, archived: boolean, reason: string): Promise<boolean> =>
  change(workspace, readReason(reason), (plan) => plan.update(unchanged(plan, seen).id, { archived }));

/** States in a field that these children, as the reviewer's page listed them, cover the item wholly. */
export const stateCover = (
  workspace: Workspace,
  seen: Seen,
  key: string,
  statement: string,
  reason: string,
): Promise<void> =>
  change(workspace, requireReason(reason), (plan) => {
    const item = unchanged(plan, seen);
    const field = coverFieldsOf(plan, item).find((each) => each.key === key);
    plan.update(item.id, { fields: { [key]: statement } });
    if (field && isCovered(plan, plan.item(item.id), field)) return;
    throw new Refusal(
      'conflict',
      `Each of those items must be a current child of ${item.number}, with a link that is not suspect, and unchanged since this page was opened. Nothing was saved.`,
    );
  });

export interface LinkEnds {
  from: string;
  linkType: string;
  to: string;
}

export const addLink = (workspace: Workspace, { from, linkType, to }: LinkEnds, reason: string): Promise<void> =>
  change(workspace, undefined, (plan) => {
    const added = plan.link(plan.graph.require(from).id, linkType, plan.graph.require(to).id, {
      rationale: readReason(reason),
    });
    if (!added) throw new Refusal('already_exists', 'That link exists already.');
  });

export const removeLink = (workspace: Workspace, { from, linkType, to }: LinkEnds, reason: string): Promise<void> =>
  change(workspace, readReason(reason), (plan) =>
    plan.unlink(plan.graph.require(from).id, linkType, plan.graph.require(to).id),
  );

/** States that a suspect link still holds against the revision of its target that the reviewer read. */
export const clearSuspect = (
  workspace: Workspace,
  { from, linkType, to }: LinkEnds,
  revision: number,
  reason: string,
): Promise<void> =>
  change(workspace, requireReason(reason), (plan) => {
    plan.confirm(plan.graph.require(from).id, linkType, unchanged(plan, { item: to, revision }).id);
  });
