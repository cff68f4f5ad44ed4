// Batches as they are stored, for verifying them and for adding those of storage format 2 to the record.
import { and, eq, gt, inArray } from 'drizzle-orm';
import { type AuditEvent, audit, TRACEGATE } from '../audit/append.ts';
import { listEntries } from '../audit/entries.ts';
import type { Database } from '../db/database.ts';
import { batches, briefs, proposals } from '../db/schema/proposals.ts';
import type { Batch, Proposal } from '../proposals/batch.ts';
import type { BriefRecord } from '../proposals/brief-records.ts';
import { sealOf } from '../proposals/digests.ts';
import { inStretches } from './kinds/kind.ts';

const BATCHES_PER_READ = 100;

export async function* storedBatches(
  db: Database,
  projectId: string,
): AsyncGenerator<{ batch: Batch; proposals: Proposal[]; brief?: BriefRecord }[]> {
  const read = (last?: Batch) =>
    db.orm
      .select()
      .from(batches)
      .where(and(eq(batches.projectId, projectId), last && gt(batches.id, last.id)))
      .orderBy(batches.id)
      .limit(BATCHES_PER_READ);
  for await (const rows of inStretches(read)) {
    const [ids, briefIds] = [rows.map(({ id }) => id), rows.flatMap(({ briefId }) => briefId ?? [])];
    const all = (await db.orm
      .select()
      .from(proposals)
      .where(inArray(proposals.batchId, ids))
      .orderBy(proposals.position)) as Proposal[];
    const given = await db.orm.select().from(briefs).where(inArray(briefs.id, briefIds));
    yield rows.map((batch) => ({
      batch,
      proposals: all.filter(({ batchId }) => batchId === batch.id),
      brief: given.find(({ id }) => id === batch.briefId),
    }));
  }
}

/** Format 2 recorded nothing of a batch itself. A project that has any such entry has been through this. */
export async function sealEarlierBatches(db: Database, projectId: string): Promise<void> {
  if ((await listEntries(db, projectId, { kinds: ['batch'] }, { offset: 0, limit: 1 })).total > 0) return;
  for await (const stretch of storedBatches(db, projectId)) {
    const events = stretch.map(
      ({ batch, proposals: all, brief }): AuditEvent => ({
        event: 'batch.sealed',
        subject: batch.id,
        after: sealOf(batch, all, brief),
        batchId: batch.id,
      }),
    );
    await audit(db, projectId, TRACEGATE, events);
  }
}
