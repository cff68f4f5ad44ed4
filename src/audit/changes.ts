// A change is one committed step in a project: a run of audit entries, which hold each state before and after it.
import { and, desc, eq, inArray, lt, lte, type SQL, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import type { Database } from '../db/database.ts';
import { auditEntries, changes } from '../db/schema/audit.ts';
import { type Actor, type AuditEvent, audit } from './append.ts';

export type ChangeRow = typeof changes.$inferSelect;

/** Who made it and why stand in its last entry. */
export type Change = ChangeRow &
  Pick<typeof auditEntries.$inferSelect, 'actorId' | 'actorName' | 'reason' | 'batchId' | 'event' | 'subject'>;

/** How the reason of a change that reverses another begins. */
export const UNDOING = 'Undoes change';

/** Records the next change, and returns its time. The caller holds the project's lock. */
export async function recordChange(
  db: Database,
  projectId: string,
  actor: Actor,
  events: Iterable<AuditEvent>,
): Promise<Date> {
  const { firstSeq, lastSeq, at } = await audit(db, projectId, actor, events);
  const number = sql`(select coalesce(max(number), 0) + 1 from ${changes} where project_id = ${projectId})`;
  await db.orm.insert(changes).values({ projectId, number, firstSeq, lastSeq, at });
  return at;
}

async function newest(db: Database, projectId: string, where: SQL | undefined, limit = 1): Promise<Change[]> {
  const { actorId, actorName, reason, batchId, event, subject } = auditEntries;
  const rows = await db.orm
    .select({ change: changes, entry: { actorId, actorName, reason, batchId, event, subject } })
    .from(changes)
    .innerJoin(auditEntries, and(eq(auditEntries.chain, projectId), eq(auditEntries.seq, changes.lastSeq)))
    .where(and(eq(changes.projectId, projectId), where))
    .orderBy(desc(changes.number))
    .limit(limit);
  return rows.map(({ change, entry }) => ({ ...change, ...entry }));
}

/** Every project has one, since its creation is the first. */
export const latestChange = async (db: Database, projectId: string): Promise<Change> =>
  (await newest(db, projectId, undefined))[0] as Change;

export async function changeNumbered(db: Database, projectId: string, number: number): Promise<Change> {
  const isPossible = Number.isInteger(number) && number > 0 && number < 2 ** 31;
  const [change] = isPossible ? await newest(db, projectId, eq(changes.number, number)) : [];
  if (change) return change;
  throw new Refusal(
    'not_found',
    `This project's changes are numbered from 1 to ${(await latestChange(db, projectId)).number}.`,
  );
}

export const lastChangeBefore = async (db: Database, projectId: string, time: Date): Promise<Change | undefined> =>
  (await newest(db, projectId, lt(changes.at, time)))[0];

/** The change that an entry belongs to, or else the last one before it. */
export const changeAtEntry = async (db: Database, projectId: string, seq: number): Promise<Change | undefined> =>
  (await newest(db, projectId, lte(changes.firstSeq, seq)))[0];

/** Newest first. Changes are numbered without gaps, so nothing is counted or skipped. */
export async function listChanges(db: Database, projectId: string, { offset, limit }: Window): Promise<Page<Change>> {
  const total = (await latestChange(db, projectId)).number;
  return { rows: await newest(db, projectId, lte(changes.number, total - offset), limit), total };
}

/** Of these changes, the numbers of those that are undone. Undoing the undoing puts one in force again. */
export async function undoneAmong(db: Database, projectId: string, among: Change[]): Promise<Set<number>> {
  if (among.length === 0) return new Set();
  const { chain, event, subject, seq } = auditEntries;
  const subjects = among.map(({ number }) => String(number));
  const entries = await db.orm
    .select({ seq })
    .from(auditEntries)
    .where(and(eq(chain, projectId), eq(event, 'change.undone'), inArray(subject, subjects)));
  const undoings: Change[] = [];
  for (const entry of entries) undoings.push((await changeAtEntry(db, projectId, entry.seq)) as Change);
  const takenBack = await undoneAmong(db, projectId, undoings);
  return new Set(undoings.filter(({ number }) => !takenBack.has(number)).map((undoing) => Number(undoing.subject)));
}
