import { type Actor, type AuditEvent, audit } from '../audit/append.ts';
import type { Database } from '../db/database.ts';
import type { Proposal, Status } from './batch.ts';
import { progressOf } from './digests.ts';
import { type LoadedBatch, saveProposals } from './repository.ts';

/** Gives some of a batch's proposals a status, and records that. The caller holds the project's lock. */
export async function recordDecisions(
  db: Database,
  actor: Actor,
  batch: LoadedBatch,
  decided: Proposal[],
  status: Status,
): Promise<void> {
  const progress = progressOf(batch.proposals);
  const events = decided.map(
    ({ id, status: former, descriptor, edited, reason, newItemId }): AuditEvent => ({
      event: `proposal.${status === 'pending' ? 'reopened' : status}`,
      subject: id,
      before: { status: former, descriptor },
      after: { status, edited, progress, made: newItemId },
      reason,
      batchId: batch.id,
    }),
  );
  const { at } = await audit(db, batch.projectId, actor, events);
  for (const proposal of decided)
    Object.assign(proposal, { status, decidedBy: status === 'pending' ? null : actor.name, changedAt: at });
  await saveProposals(db, batch, batch.proposals);
}
