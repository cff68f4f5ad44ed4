import { Refusal } from '../common/errors.ts';
import { listed } from '../common/text.ts';
import { applyPlan } from '../graph/apply.ts';
import { sameContent } from '../graph/content.ts';
import type { Graph } from '../graph/graph.ts';
import { findLink, isSuspect } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { planAcceptance } from '../proposals/acceptance.ts';
import {
  changedSince,
  dependentsOf,
  neededBy,
  type Proposal,
  partnersOf,
  prerequisitesOf,
  type Status,
} from '../proposals/batch.ts';
import { recordDecisions } from '../proposals/decisions.ts';
import { type ItemDescriptor, isLink } from '../proposals/descriptor.ts';
import { type Draft, draftOf } from '../proposals/drafts.ts';
import { type Origins, originsOf } from '../proposals/origins.ts';
import { Planner } from '../proposals/planner.ts';
import { DISMISSED_WITH_ITEM } from '../proposals/precedents.ts';
import { type LoadedBatch, loadBatch } from '../proposals/repository.ts';
import { readReason } from './reason.ts';

/** Some proposals of one batch, by position. */
export interface Selection {
  batchId: string;
  positions: number[];
}

export interface Acceptance extends Selection {
  /** What the reviewer changed in a draft, if anything, given that draft as it stands under the project's lock. */
  editOf?(draft: Draft): Pick<ItemDescriptor, 'title' | 'description' | 'fields'> | undefined;
  /** For outdated proposals: the revisions, by item id, that the reviewer was shown and confirms them against. */
  confirmed?: Record<string, number>;
}

export interface Decided {
  /** Those selected, and then those that had to follow. */
  chosen: Proposal[];
  following: Proposal[];
  /** The numbers that new items received. */
  created?: string[];
}

type Decision = (graph: Graph, batch: LoadedBatch, chosen: Proposal[]) => Promise<Decided> | Decided;

function decide(
  workspace: Workspace,
  selection: Selection,
  from: Status,
  to: Status,
  decision: Decision,
): Promise<Decided> {
  const { db, graphs, principal } = workspace;
  requirePermission(principal, 'decide');
  return graphs.locked(principal.projectId, async (graph) => {
    const batch = await loadBatch(db, principal.projectId, selection.batchId);
    const chosen = [...new Set(selection.positions)].map((position) => expect(batch, position, from));
    if (chosen.length === 0) throw new Refusal('invalid_input', 'No proposal was chosen.');
    const decided = await decision(graph, batch, chosen);
    await recordDecisions(db, principal, batch, [...decided.chosen, ...decided.following], to);
    return decided;
  });
}

function expect(batch: LoadedBatch, position: number, status: Status): Proposal {
  const proposal = batch.proposals.find((each) => each.position === position);
  if (!proposal) throw new Refusal('not_found', 'That proposal is not in this batch.');
  if (proposal.status === status) return proposal;
  const by = proposal.decidedBy ? ` by ${proposal.decidedBy}` : '';
  throw new Refusal(
    'already_decided',
    `This was already ${proposal.status === 'pending' ? 'reopened' : proposal.status}${by}. That decision stands, and nothing was changed.`,
  );
}

const withStatus = (found: Proposal[], status: Status) =>
  [...new Set(found)].filter((proposal) => proposal.status === status);

function requireUpToDate(graph: Graph, proposals: Proposal[], confirmed: Record<string, number>): void {
  const changed = new Set(proposals.flatMap((proposal) => changedSince(graph, proposal)));
  const unconfirmed = [...changed].filter((item) => confirmed[item.id] !== item.revision).map((item) => item.number);
  if (unconfirmed.length) {
    throw new Refusal(
      'outdated',
      `This is outdated: ${listed(unconfirmed)} changed after it was proposed. Read the new text, then confirm or dismiss it.`,
    );
  }
  for (const proposal of proposals)
    if (changedSince(graph, proposal).length) proposal.reason = 'Confirmed against newer text.';
}

/** The proposal with the reviewer's changes laid over it, or null if that comes to the same as the model's. */
function reworded(
  graph: Graph,
  proposal: Proposal,
  origins: Origins,
  editOf: Acceptance['editOf'],
): Proposal['edited'] {
  const [draft, meant] = [draftOf(graph, proposal, origins), origins.meant(proposal)];
  const edit = draft && editOf?.(draft);
  if (!draft || !edit || isLink(meant)) return null;
  const { title = meant.title, description = meant.description, fields } = edit;
  // A field that the template has dropped is on no form, so the reviewer could never take it out.
  const offered = Object.entries(meant.fields ?? {}).filter(([key]) =>
    draft.type?.fields.some((field) => field.key === key),
  );
  const mine = { ...meant, title, description, fields: { ...Object.fromEntries(offered), ...fields } };
  const { descriptor, item } = new Planner(graph).add(mine);
  return item && sameContent(item, draft.after) ? null : descriptor;
}

/** What comes through a batch does not make the rest of it outdated, but a later change to its new items does. */
function advanceBases(batch: Proposal[], accepted: Proposal[], plan: Plan): void {
  const rest = batch.filter((proposal) => proposal.status !== 'accepted' && !accepted.includes(proposal));
  for (const { before, after } of plan.itemChanges.values()) {
    for (const { basis } of rest) if (before && basis[after.id] === before.revision) basis[after.id] = after.revision;
  }
  for (const proposal of accepted) {
    for (const link of dependentsOf(rest, proposal)) link.basis[proposal.newItemId as string] = 1;
  }
}

/** A link accepted before its batch's edit of the target was proposed with that edit in mind, so it is not suspect. */
function keepOwnLinksCurrent(batch: Proposal[], planner: Planner): void {
  const { graph, plan } = planner;
  for (const { status, descriptor } of batch) {
    if (status !== 'accepted' || descriptor.op !== 'create_link') continue;
    const link = findLink(
      plan,
      planner.resolve(descriptor.from).id,
      descriptor.linkType,
      planner.resolve(descriptor.to).id,
    );
    if (link && isSuspect(plan, link) && !isSuspect(graph, link)) plan.confirm(link.fromId, link.type, link.toId);
  }
}

/** Accepts proposals, with a link the new items at its ends, and with part of a split all of it. */
export function accept(workspace: Workspace, { editOf, confirmed = {}, ...selection }: Acceptance): Promise<Decided> {
  return decide(workspace, selection, 'pending', 'accepted', async (graph, { id: batchId, proposals }, chosen) => {
    const following = withStatus(neededBy(proposals, chosen), 'pending');
    const all = [...chosen, ...following];
    requireUpToDate(graph, all, confirmed);
    const origins = await originsOf(workspace.db, graph, all);
    for (const proposal of all) proposal.edited = reworded(graph, proposal, origins, editOf);

    const { planner, plan, results } = planAcceptance(graph, proposals, all, origins);
    const itemReasons = new Map<string, string>();
    for (const proposal of all) {
      const { item } = results.get(proposal.id) ?? {};
      if (!item) continue;
      if (proposal.newType) proposal.newItemId = item.id;
      itemReasons.set(item.id, `${proposal.edited ? 'Edited by the reviewer. ' : ''}${proposal.descriptor.rationale}`);
    }
    keepOwnLinksCurrent(proposals, planner);
    advanceBases(proposals, all, plan);
    await applyPlan(workspace.db, plan, {
      actor: workspace.principal,
      batchId,
      reason: 'Accepted proposal',
      itemReasons,
    });
    const created = [...plan.itemChanges.values()].flatMap(({ before, after }) => (before ? [] : after.number));
    return { chosen, following, created };
  });
}

const linksNeeding = (batch: Proposal[], items: Proposal[]) => items.flatMap((item) => dependentsOf(batch, item));

/** Dismisses proposals, with part of a split all of it, and with a new item its links. */
export function dismiss(workspace: Workspace, selection: Selection, reason: string): Promise<Decided> {
  return decide(workspace, selection, 'pending', 'dismissed', (_graph, { proposals }, selected) => {
    const together = withStatus([...selected, ...selected.flatMap((each) => partnersOf(proposals, each))], 'pending');
    const following = withStatus(linksNeeding(proposals, together), 'pending');
    const chosen = together.filter((proposal) => !following.includes(proposal));
    for (const proposal of chosen) proposal.reason = readReason(reason) ?? null;
    for (const proposal of following) proposal.reason = DISMISSED_WITH_ITEM;
    return { chosen, following };
  });
}

/** Makes dismissed proposals pending again, with the items they need and the links that went with those items. */
export function reopen(workspace: Workspace, selection: Selection): Promise<Decided> {
  return decide(workspace, selection, 'dismissed', 'pending', (_graph, { proposals }, chosen) => {
    const needed = neededBy(proposals, chosen);
    const items = withStatus(needed, 'dismissed');
    const returning = [...chosen, ...items];
    const available = (proposal: Proposal) =>
      returning.includes(proposal) || ['pending', 'accepted'].includes(proposal.status);
    if (!needed.every(available)) {
      throw new Refusal('conflict', 'The new item that this needs was superseded, so it cannot be reopened.');
    }
    const links = withStatus(linksNeeding(proposals, returning), 'dismissed').filter(
      (link) =>
        !returning.includes(link) &&
        link.reason === DISMISSED_WITH_ITEM &&
        prerequisitesOf(proposals, link).every(available),
    );
    for (const proposal of [...returning, ...links]) proposal.reason = null;
    return { chosen, following: [...items, ...links] };
  });
}
