import canonicalize from 'canonicalize';
import { desc, eq, sql } from 'drizzle-orm';
import { sha256 } from '../common/text.ts';
import { writeRows } from '../db/bulk.ts';
import { type Database, prepared } from '../db/database.ts';
import { auditEntries } from '../db/schema/audit.ts';
import type { EventName } from './events.ts';

/** The chain for accounts, which span projects. Every project has a chain of its own, named by its id. */
export const INSTANCE_CHAIN = 'instance';

export interface Actor {
  id: string | null;
  name: string;
}

/** Whoever can run the command line owns the installation, but has no account. */
export const OPERATOR: Actor = { id: null, name: 'Command line' };

/** For what the server does by itself. */
export const TRACEGATE: Actor = { id: null, name: 'Tracegate' };

export interface AuditEvent {
  event: EventName;
  subject: string;
  before?: object | null;
  after?: object | null;
  reason?: string | null;
  batchId?: string | null;
}

export type AuditEntry = typeof auditEntries.$inferSelect;

export const canonicalJson = (value: unknown): string => canonicalize(value) ?? '';

export const entryHash = (previousHash: string, entry: Omit<AuditEntry, 'hash'>): string =>
  sha256(previousHash + canonicalJson(entry));

const headOf = prepared((orm) =>
  orm
    .select({ seq: auditEntries.seq, hash: auditEntries.hash, at: auditEntries.at })
    .from(auditEntries)
    .where(eq(auditEntries.chain, sql.placeholder('chain')))
    .orderBy(desc(auditEntries.seq))
    .limit(1)
    .prepare('audit_head'),
);

/** A head that is further ahead means that the clock was set back, and the record then says what the clock says. */
const MOST_LEAD_MS = 10;

/** Appends to a chain, in the transaction of the change that it records. */
export async function audit(
  db: Database,
  chain: string,
  actor: Actor,
  events: Iterable<AuditEvent>,
): Promise<{ firstSeq: number; lastSeq: number; at: Date }> {
  if (!db.inTransaction) throw new Error('An audit entry belongs in the transaction of its change');
  await db.lock(`audit ${chain}`);
  const [head] = await headOf(db).execute({ chain });
  // Entries that share a time are one step, so two steps in one millisecond must not.
  const now = Date.now();
  const lead = (head?.at.getTime() ?? 0) - now;
  const at = new Date(lead >= 0 && lead < MOST_LEAD_MS ? now + lead + 1 : now);
  let { seq, hash } = head ?? { seq: 0, hash: '' };
  const firstSeq = seq + 1;

  function* entries(): Generator<AuditEntry> {
    for (const { event, subject, before = null, after = null, reason = null, batchId = null } of events) {
      seq += 1;
      const entry = {
        chain,
        seq,
        at,
        actorId: actor.id,
        actorName: actor.name,
        event,
        subject,
        before,
        after,
        reason,
        batchId,
      };
      hash = entryHash(hash, entry);
      yield { ...entry, hash };
    }
  }
  await writeRows(db, auditEntries, entries());
  return { firstSeq, lastSeq: seq, at };
}
