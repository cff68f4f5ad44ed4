import { randomUUID } from 'node:crypto';
import { and, eq, inArray, isNull, lt, or, sql } from 'drizzle-orm';
import type { ErrorCode } from '../common/errors.ts';
import type { Database } from '../db/database.ts';
import { runs } from '../db/schema/proposals.ts';

export type Outcome = { batchId: string } | { code: ErrorCode; message: string };

/** A lease that is not renewed for this long belongs to a replica that has died. */
const LEASE_SECONDS = 5;
/** How long a finished run waits for the caller who lost its connection to ask again. */
const UNHEARD_SECONDS = 300;

const inSeconds = (seconds: number) => sql`now() + ${seconds} * interval '1 second'`;

/** Once anything in its batch is decided, a run has been heard of, and asking again means another run. */
const foundByAReviewer = sql`exists (
  select from proposals where batch_id = (${runs.outcome} ->> 'batchId')::uuid and status <> 'pending')`;

/** Takes the lease, or else names the run that holds it. Times are the database's, which all replicas share. */
export async function acquire(
  db: Database,
  projectId: string,
  lease: string,
): Promise<{ runId: string; owned: boolean }> {
  for (;;) {
    const values = { id: randomUUID(), projectId, lease, expiresAt: inSeconds(LEASE_SECONDS) };
    const [won] = await db.orm.insert(runs).values(values).onConflictDoNothing().returning({ id: runs.id });
    if (won) return { runId: won.id, owned: true };
    await db.orm
      .update(runs)
      .set({ lease: null })
      .where(and(eq(runs.lease, lease), or(lt(runs.expiresAt, sql`now()`), foundByAReviewer)));
    const [held] = await db.orm.select({ id: runs.id }).from(runs).where(eq(runs.lease, lease));
    if (held) return { runId: held.id, owned: false };
  }
}

/** Renews leases, and returns the runs that a caller on another replica is waiting for. */
export async function renew(db: Database, runIds: string[]): Promise<Set<string>> {
  const rows = await db.orm
    .update(runs)
    .set({ expiresAt: inSeconds(LEASE_SECONDS) })
    .where(and(inArray(runs.id, runIds), isNull(runs.outcome)))
    .returning({ id: runs.id, wanted: sql<boolean>`${runs.wantedUntil} > now()` });
  return new Set(rows.filter((row) => row.wanted).map((row) => row.id));
}

/** Says that someone is waiting for a run, which may be another replica's, and returns how it stands. */
export async function inquire(
  db: Database,
  projectId: string,
  runId: string,
): Promise<Outcome | 'running' | 'abandoned'> {
  const [run] = await db.orm
    .update(runs)
    .set({ wantedUntil: inSeconds(1.5) })
    .where(and(eq(runs.id, runId), eq(runs.projectId, projectId)))
    .returning({ outcome: runs.outcome, alive: sql<boolean>`${runs.expiresAt} > now()` });
  return (run?.outcome as Outcome | null) ?? (run?.alive ? 'running' : 'abandoned');
}

/** Records the outcome. A batch that nobody has heard of keeps the lease, so that the repeated call finds it. */
export async function settle(db: Database, runId: string, outcome: Outcome, heard: boolean): Promise<void> {
  const release = heard || !('batchId' in outcome) ? { lease: null } : {};
  await db.orm
    .update(runs)
    .set({ outcome, expiresAt: inSeconds(UNHEARD_SECONDS), ...release })
    .where(eq(runs.id, runId));
}

export async function pruneRuns(db: Database): Promise<void> {
  await db.orm.delete(runs).where(lt(runs.expiresAt, inSeconds(-3600)));
}
