// The one proposal path: a client's answer, a server run and a pasted answer all become a batch here.
import { randomUUID } from 'node:crypto';
import { audit } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import { clip, quote, sha256 } from '../common/text.ts';
import { storable } from '../common/validation.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { actionAt } from '../projects/repository.ts';
import type { Answer } from './answer.ts';
import type { Batch, Proposal } from './batch.ts';
import { type BriefRecord, findBrief } from './brief-records.ts';
import { cardHeads } from './cards.ts';
import { flagsOf } from './checks/flags.ts';
import { recordDecisions } from './decisions.ts';
import { MAX_DESCRIPTORS } from './descriptor.ts';
import { sealOf } from './digests.ts';
import { precedentsForBatch } from './precedents.ts';
import { findRepeat, insertBatch, type LoadedBatch, loadBatch } from './repository.ts';
import { type Assignment, type Screening, screen } from './screening.ts';

export interface Submission extends Answer {
  route: Batch['route'];
  brief?: BriefRecord;
  /** The reply as the model wrote it, where that was text. */
  rawAnswer?: string;
  model?: string;
  usage?: Record<string, number>;
  replacesBatchId?: string;
}

const MAX_SUMMARY_LENGTH = 4000;
const MOST_ITEMS_COMPARED = 8;

/** One of the caller's own briefs. */
export async function requireBrief({ db, principal }: Workspace, id: string): Promise<BriefRecord> {
  const brief = await findBrief(db, principal.projectId, id.trim());
  if (brief?.userId === principal.id) return brief;
  throw new Refusal(
    'brief_not_found',
    `You have no brief ${quote(id)} in this project; unanswered briefs are kept for a week. Get a new one.`,
  );
}

export async function propose(workspace: Workspace, submission: Submission): Promise<LoadedBatch> {
  const { db, graphs, principal } = workspace;
  const { projectId } = principal;
  const { brief, descriptors, replacesBatchId = null } = submission;
  requirePermission(principal, 'generate');
  if (descriptors.length > MAX_DESCRIPTORS) {
    throw new Refusal(
      'too_large',
      `A batch holds at most ${MAX_DESCRIPTORS} descriptors, and this has ${descriptors.length}. Send it in parts.`,
    );
  }
  const summary = clip(storable(submission.summary), MAX_SUMMARY_LENGTH);
  const contentHash = sha256(
    JSON.stringify([principal.id, brief?.id, descriptors.length ? descriptors : summary], keysInOrder),
  );

  return graphs.locked(projectId, async (graph) => {
    const replaced = replacesBatchId === null ? undefined : await loadBatch(db, projectId, replacesBatchId);
    if (replaced && replaced.userId !== principal.id) {
      throw new Refusal('forbidden', `Batch ${replaced.id} is someone else's. Only your own batches can be replaced.`);
    }
    // A replacement may be there only to correct the summary.
    const repeatId = await findRepeat(
      db,
      projectId,
      { contentHash, summary: replaced && summary },
      descriptors.length === 0,
    );
    if (repeatId) {
      if (replaced && replaced.id !== repeatId) await supersede(workspace, replaced, repeatId);
      return loadBatch(db, projectId, repeatId);
    }
    const assignment: Assignment | undefined = brief && {
      brief,
      action: await actionAt(db, graph.project, brief.actionSlug, brief.actionVersion),
      subject: graph.item(brief.itemId),
    };
    const screening = screen(graph, descriptors, assignment);
    const { valid, skipped } = screening;
    if (skipped.length > 0 && valid.length === 0) {
      const reasons = skipped
        .slice(0, 20)
        .map(({ index, code, message }) => `\n- descriptor ${index} (${code}): ${message}`);
      throw new Refusal(
        'no_valid_descriptors',
        `None of the ${skipped.length} descriptors is valid:${reasons.join('')}`,
      );
    }
    const precedents = await precedentsForBatch(db, projectId, ...comparedWith(screening, assignment));
    const flags = flagsOf(
      screening,
      precedents.filter(({ batchId }) => batchId !== replaced?.id),
      assignment,
    );

    const about = { projectId, actionSlug: brief?.actionSlug ?? null, sourceItemId: brief?.itemId ?? null };
    const batch: Batch = {
      ...about,
      id: randomUUID(),
      userId: principal.id,
      briefId: brief?.id ?? null,
      actionVersion: brief?.actionVersion ?? null,
      summary,
      route: submission.route,
      client: principal.client,
      model: submission.model ? clip(storable(submission.model), 120) : null,
      usage: submission.usage ?? null,
      rawAnswer: storable(submission.rawAnswer ?? JSON.stringify({ summary: submission.summary, descriptors })),
      contentHash,
      skipped,
      replacesBatchId: replaced?.id ?? null,
      open: valid.length > 0,
      createdAt: new Date(),
    };
    const undecided = { status: 'pending', edited: null, newItemId: null, decidedBy: null, reason: null } as const;
    const heads = cardHeads(screening);
    const proposals = valid.map(
      ({ index, descriptor, basis }, at): Proposal => ({
        ...about,
        ...undecided,
        id: randomUUID(),
        batchId: batch.id,
        position: index,
        card: heads[at] as number,
        descriptor,
        flags: flags[at] ?? [],
        basis,
        newType: descriptor.op === 'create_item' ? descriptor.type : null,
        changedAt: batch.createdAt,
      }),
    );
    await insertBatch(db, batch, proposals);
    const after = { action: assignment?.action.name, ...sealOf(batch, proposals, brief) };
    await audit(db, projectId, principal, [{ event: 'batch.created', subject: batch.id, after, batchId: batch.id }]);
    if (replaced) await supersede(workspace, replaced, batch.id);
    return {
      ...batch,
      askedBy: principal.name,
      actionName: assignment?.action.name ?? null,
      counter: graph.counter,
      proposals,
    };
  });
}

/** Canonical JSON would do, but it refuses half a surrogate pair, which a model's cut-off emoji can leave behind. */
const keysInOrder = (_key: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The items and the types whose earlier proposals this batch might repeat. */
function comparedWith({ valid }: Screening, assignment?: Assignment): [itemIds: string[], types: string[]] {
  const uses = new Map<string, number>(assignment && [[assignment.subject.id, Number.POSITIVE_INFINITY]]);
  const types = new Set<string>();
  for (const { descriptor, basis } of valid) {
    if (descriptor.op === 'create_item') types.add(descriptor.type);
    const ids = Object.keys(basis);
    if (assignment && ids.includes(assignment.subject.id)) continue;
    for (const id of ids) uses.set(id, (uses.get(id) ?? 0) + 1);
  }
  const mostUsed = [...uses].sort((a, b) => b[1] - a[1]).slice(0, MOST_ITEMS_COMPARED);
  return [mostUsed.map(([id]) => id), [...types]];
}

async function supersede({ db, principal }: Workspace, batch: LoadedBatch, replacementId: string): Promise<void> {
  const undecided = batch.proposals.filter((proposal) => proposal.status === 'pending');
  for (const proposal of undecided) proposal.reason = `Replaced by batch ${replacementId}.`;
  await recordDecisions(db, principal, batch, undecided, 'superseded');
}
