import { and, asc, desc, eq, gt, gte, ilike, like, lt, lte, max, type SQL } from 'drizzle-orm';
import type { Page, Window } from '../common/paging.ts';
import type { Database } from '../db/database.ts';
import { auditEntries } from '../db/schema/audit.ts';
import type { AuditEntry } from './append.ts';

export interface AuditFilter {
  /** The part of an event's name before the dot. */
  kind?: string;
  subject?: string;
  actor?: string;
  from?: Date;
  until?: Date;
}

const literal = (text: string) => text.replace(/[\\%_]/g, '\\$&');

function conditions({ kind, subject, actor, from, until }: AuditFilter): SQL[] {
  return [
    kind && like(auditEntries.event, `${literal(kind)}.%`),
    subject && eq(auditEntries.subject, subject),
    actor && ilike(auditEntries.actorName, `%${literal(actor)}%`),
    from && gte(auditEntries.at, from),
    until && lt(auditEntries.at, until),
  ].filter((condition) => typeof condition === 'object');
}

/** Entries, newest first. */
export async function listEntries(
  db: Database,
  chain: string,
  filter: AuditFilter,
  { offset, limit }: Window,
): Promise<Page<AuditEntry>> {
  const inChain = eq(auditEntries.chain, chain);
  const filters = conditions(filter);
  const newest = (...where: SQL[]) =>
    db.orm
      .select()
      .from(auditEntries)
      .where(and(inChain, ...where))
      .orderBy(desc(auditEntries.seq))
      .limit(limit);
  if (filters.length)
    return {
      rows: await newest(...filters).offset(offset),
      total: await db.orm.$count(auditEntries, and(inChain, ...filters)),
    };
  // Entries are numbered without gaps, so the whole record needs no counting and no skipping.
  const [head] = await db.orm
    .select({ seq: max(auditEntries.seq) })
    .from(auditEntries)
    .where(inChain);
  const total = head?.seq ?? 0;
  return { rows: await newest(lte(auditEntries.seq, total - offset)), total };
}

const ENTRIES_PER_READ = 2000;

/** Entries, oldest first, a stretch at a time. */
export async function* readChain(db: Database, chain: string, filter: AuditFilter = {}): AsyncGenerator<AuditEntry[]> {
  for (let after = 0; ; ) {
    const where = and(eq(auditEntries.chain, chain), gt(auditEntries.seq, after), ...conditions(filter));
    const entries = await db.orm
      .select()
      .from(auditEntries)
      .where(where)
      .orderBy(asc(auditEntries.seq))
      .limit(ENTRIES_PER_READ);
    const last = entries.at(-1);
    if (!last) return;
    yield entries;
    after = last.seq;
  }
}
