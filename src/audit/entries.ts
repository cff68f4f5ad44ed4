import { and, asc, desc, eq, gt, gte, inArray, like, lt, lte, max, or, type SQL, sql } from 'drizzle-orm';
import type { Page, Window } from '../common/paging.ts';
import { fold } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { auditEntries } from '../db/schema/audit.ts';
import type { AuditEntry } from './append.ts';
import type { Kind } from './events.ts';

/** A list, or a query for one. */
export type Subjects = string[] | SQL;

export interface AuditFilter {
  kinds?: readonly Kind[];
  /** The subjects that count, each with its kind if it is to be of one. */
  about?: { kind?: Kind; subjects: Subjects }[];
  /** A person's whole name or email. */
  actor?: string;
  from?: Date;
  until?: Date;
  seqs?: number[];
  afterSeq?: number;
  lastSeq?: number;
}

const { chain: chainColumn, seq, event, subject, actorId, actorName, at } = auditEntries;

const ofKind = (kind: Kind) => like(event, `${kind}.%`);
const asArray = (subjects: Subjects) =>
  sql`array(${Array.isArray(subjects) ? sql`select json_array_elements_text(${JSON.stringify(subjects)}::text::json)` : subjects})`;
const amongSubjects = (...lists: Subjects[]) => sql`${subject} = any(${sql.join(lists.map(asArray), sql` || `)})`;
const byPerson = (name: string) =>
  sql`(lower(${actorName}) = lower(${name}) or ${actorId} in (select id from users where email = ${fold(name)}))`;

function conditions({ kinds, about, actor, from, until, seqs, afterSeq, lastSeq }: AuditFilter): SQL[] {
  return [
    kinds && or(...kinds.map(ofKind)),
    // The first condition alone can use the index.
    about && amongSubjects(...about.map(({ subjects }) => subjects)),
    about && or(...about.map(({ kind, subjects }) => and(kind && ofKind(kind), amongSubjects(subjects)))),
    actor && byPerson(actor),
    from && gte(at, from),
    until && lt(at, until),
    seqs && inArray(seq, seqs),
    afterSeq !== undefined && gt(seq, afterSeq),
    lastSeq !== undefined && lte(seq, lastSeq),
  ].filter((condition) => typeof condition === 'object');
}

/** Entries, newest first. */
export async function listEntries(
  db: Database,
  chain: string,
  filter: AuditFilter,
  { offset, limit }: Window,
): Promise<Page<AuditEntry>> {
  const inChain = eq(chainColumn, chain);
  const filters = conditions(filter);
  // Adding nothing keeps the database from walking the whole chain backwards in search of a few subjects.
  const order = filter.about ? sql`${seq} + 0` : seq;
  const newest = (...where: SQL[]) =>
    db.orm
      .select()
      .from(auditEntries)
      .where(and(inChain, ...where))
      .orderBy(desc(order))
      .limit(limit);
  if (filters.length)
    return {
      rows: await newest(...filters).offset(offset),
      total: await db.orm.$count(auditEntries, and(inChain, ...filters)),
    };
  // Entries are numbered without gaps, so the whole record needs no counting and no skipping.
  const [head] = await db.orm
    .select({ seq: max(seq) })
    .from(auditEntries)
    .where(inChain);
  const total = head?.seq ?? 0;
  return { rows: await newest(lte(seq, total - offset)), total };
}

const ENTRIES_PER_READ = 2000;

/** Entries, oldest first, a stretch at a time. */
export async function* readChain(db: Database, chain: string, filter: AuditFilter = {}): AsyncGenerator<AuditEntry[]> {
  for (let afterSeq = filter.afterSeq; ; ) {
    const entries = await db.orm
      .select()
      .from(auditEntries)
      .where(and(eq(chainColumn, chain), ...conditions({ ...filter, afterSeq })))
      .orderBy(asc(seq))
      .limit(ENTRIES_PER_READ);
    if (entries.length > 0) yield entries;
    if (entries.length < ENTRIES_PER_READ) return;
    afterSeq = entries.at(-1)?.seq;
  }
}
