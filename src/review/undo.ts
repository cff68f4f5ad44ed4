// A reviewer reverses a change with a new one. What an acceptance took in becomes pending again.
import { type Change, changeAtEntry, changeNumbered, UNDOING, undoneAmong } from '../audit/changes.ts';
import { listEntries } from '../audit/entries.ts';
import { Refusal } from '../common/errors.ts';
import { applyPlan } from '../graph/apply.ts';
import type { Graph } from '../graph/graph.ts';
import type { Plan } from '../graph/plan.ts';
import type { Workspace } from '../graph/workspace.ts';
import { reversalOf } from '../history/reversal.ts';
import { requirePermission } from '../identity/principal.ts';
import type { Proposal } from '../proposals/batch.ts';
import { recordDecisions } from '../proposals/decisions.ts';
import { MAX_DESCRIPTORS } from '../proposals/descriptor.ts';
import { loadBatch } from '../proposals/repository.ts';
import type { Decided } from './decide.ts';
import { readReason } from './reason.ts';

/** The ids of the proposals that a change accepted. Their entries follow its own, in the same transaction. */
async function acceptedIn({ db }: Workspace, { projectId, lastSeq, batchId }: Change): Promise<string[]> {
  const stretch = { afterSeq: lastSeq, lastSeq: lastSeq + MAX_DESCRIPTORS };
  const { rows } = await listEntries(db, projectId, stretch, { offset: 0, limit: MAX_DESCRIPTORS });
  const time = rows.at(-1)?.at.getTime();
  return rows
    .filter((entry) => entry.event === 'proposal.accepted' && entry.batchId === batchId && entry.at.getTime() === time)
    .map(({ subject }) => subject);
}

async function reopenAccepted(workspace: Workspace, change: Change, { revised }: Plan): Promise<Proposal[]> {
  const { db, principal } = workspace;
  const batch = await loadBatch(db, change.projectId, change.batchId as string);
  const ids = await acceptedIn(workspace, change);
  const accepted = batch.proposals.filter(({ id, status }) => ids.includes(id) && status === 'accepted');
  const withdrawn = accepted.flatMap(({ newItemId }) => newItemId ?? []);
  for (const proposal of accepted) Object.assign(proposal, { edited: null, newItemId: null, reason: null });
  for (const { basis } of batch.proposals.filter((each) => each.status !== 'accepted' || accepted.includes(each))) {
    for (const id of withdrawn) delete basis[id];
    // The batch's own edit, and its reversal, make none of it outdated.
    for (const { before, after } of revised) {
      const seen = basis[after.id];
      if (before && seen !== undefined && seen >= before.revision - 1) basis[after.id] = after.revision;
    }
  }
  await recordDecisions(db, principal, batch, accepted, 'pending');
  return accepted;
}

/** Returns the proposals that are pending again. */
async function reverse(workspace: Workspace, graph: Graph, change: Change, given: string): Promise<Proposal[]> {
  const { db, principal } = workspace;
  if ((await undoneAmong(db, change.projectId, [change])).size > 0)
    throw new Refusal('already_decided', `Change ${change.number} has been undone already. Nothing was changed.`);
  if (change.event === 'change.undone' && (await changeNumbered(db, change.projectId, Number(change.subject))).batchId)
    throw new Refusal(
      'invalid_input',
      `Change ${change.number} made proposals pending again. To have them back, accept them in the Changes panel.`,
    );
  const plan = await reversalOf(db, graph, change);
  const reason = [`${UNDOING} ${change.number}`, readReason(given)].filter(Boolean).join(': ');
  await applyPlan(db, plan, { actor: principal, reason, undoes: change.number });
  return change.batchId ? reopenAccepted(workspace, change, plan) : [];
}

export function undoChange(workspace: Workspace, number: number, reason: string): Promise<unknown> {
  const { db, graphs, principal } = workspace;
  requirePermission(principal, 'decide');
  return graphs.locked(principal.projectId, async (graph) =>
    reverse(workspace, graph, await changeNumbered(db, principal.projectId, number), reason),
  );
}

/** Undoes the whole acceptance that a proposal was part of, if it is still the one of that time. */
export function undoAcceptance(
  workspace: Workspace,
  batchId: string,
  position: number,
  acceptedAt: string,
): Promise<Decided> {
  const { db, graphs, principal } = workspace;
  const { projectId } = principal;
  requirePermission(principal, 'decide');
  return graphs.locked(projectId, async (graph) => {
    const proposal = (await loadBatch(db, projectId, batchId)).proposals.find((each) => each.position === position);
    if (proposal?.status !== 'accepted' || proposal.changedAt.toISOString() !== acceptedAt)
      throw new Refusal('already_decided', 'That acceptance has been undone already. Nothing was changed.');
    const about = [{ kind: 'proposal' as const, subjects: [proposal.id] }];
    const [entry] = (await listEntries(db, projectId, { about }, { offset: 0, limit: 1 })).rows;
    const change = await changeAtEntry(db, projectId, entry?.seq ?? 0);
    if (!change || !(await acceptedIn(workspace, change)).includes(proposal.id))
      throw new Refusal('no_change', 'Accepting this changed nothing in the trace, so there is nothing to undo.');
    const reopened = await reverse(workspace, graph, change, '');
    const isChosen = ({ id }: Proposal) => id === proposal.id;
    return { chosen: reopened.filter(isChosen), following: reopened.filter((each) => !isChosen(each)) };
  });
}
