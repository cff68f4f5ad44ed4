// Two views of the same things, which must agree: what the audit record says there is, and what the tables hold.
import { and, eq, isNull, ne, sql } from 'drizzle-orm';
import { type AuditEntry, canonicalJson, INSTANCE_CHAIN } from '../audit/append.ts';
import { sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { user } from '../db/schema/auth.ts';
import { revisions } from '../db/schema/graph.ts';
import { grants, members } from '../db/schema/identity.ts';
import { proposals } from '../db/schema/proposals.ts';
import { auditedItem, auditedLink } from '../graph/apply.ts';
import { contentOf, type Item, type Link, linkKey } from '../graph/item.ts';
import { readDelta } from '../graph/repository.ts';
import { auditedConfiguration } from '../projects/configure.ts';

export interface Fact {
  key: string;
  /** What to call it in a message. */
  name: string;
  /** A digest of its state, or null where it no longer exists. */
  state: string | null;
}

const fact = (key: string, name: string, state: unknown): Fact => ({
  key,
  name,
  state: state == null ? null : sha256(canonicalJson(state)).slice(0, 24),
});

const revisionFact = (
  id: string,
  number: string,
  revision: number,
  content: Parameters<typeof contentOf>[0],
  who: string,
  why: string | null,
) => fact(`${id} ${revision}`, `revision ${revision} of ${number}`, [contentOf(content), who, why]);

/** What an entry says about the present, unless a later one says otherwise. */
export function factsIn({ event, subject, before, after, actorName, reason }: AuditEntry): Fact[] {
  const [kind, verb] = event.split('.');
  const details = (after ?? before) as Record<string, unknown>;
  if (kind === 'item') {
    const item = after as Item;
    return [
      fact(item.id, `item ${subject}`, after),
      revisionFact(item.id, subject, item.revision, item, actorName, reason),
    ];
  }
  if (kind === 'link') return [fact(linkKey(details as unknown as Link), `the link ${subject}`, after)];
  if (kind === 'action') return [fact(`action ${subject}`, `the action ${subject}`, details.retired ? null : after)];
  if (kind === 'project') return [fact('project', 'the template or context', after)];
  if (kind === 'member' && !verb?.startsWith('invit'))
    return [fact(`member ${subject}`, `the membership of ${subject}`, after)];
  if (kind === 'token') return [fact(String(details.id), `the token ${subject}`, after)];
  if (kind === 'proposal')
    return [
      fact(
        subject,
        `proposal ${subject}`,
        verb === 'reopened' ? null : [verb, (before as { descriptor: unknown }).descriptor],
      ),
    ];
  if (event === 'account.created' || event === 'account.changed') {
    return [fact(subject, `the account ${subject}`, [details.active ?? true, details.instanceAdmin])];
  }
  return [];
}

const ROWS_PER_READ = 2000;

async function* revisionFacts(
  db: Database,
  projectId: string,
  numberOf: (id: string) => string,
): AsyncGenerator<Fact[]> {
  for (let last: typeof revisions.$inferSelect | undefined; ; ) {
    const after = last && sql`(item_id, revision) > (${last.itemId}, ${last.revision})`;
    const rows = await db.orm
      .select()
      .from(revisions)
      .where(and(eq(revisions.projectId, projectId), after))
      .orderBy(revisions.itemId, revisions.revision)
      .limit(ROWS_PER_READ);
    yield rows.map((row) =>
      revisionFact(row.itemId, numberOf(row.itemId), row.revision, row, row.actorName, row.reason),
    );
    last = rows.at(-1);
    if (!last) return;
  }
}

export async function* storedFacts(db: Database, chain: string): AsyncGenerator<Fact[]> {
  if (chain === INSTANCE_CHAIN) {
    yield (await db.orm.select().from(user)).map(({ email, deactivatedAt, instanceAdmin }) =>
      fact(email, `the account ${email}`, [!deactivatedAt, instanceAdmin]),
    );
    return;
  }
  const { project, items, links } = await readDelta(db, chain);
  const numbers = new Map(items.map(({ id, number }) => [id, number]));
  const numberOf = (id: string) => numbers.get(id) ?? id;
  const { actions } = project.template;
  yield [fact('project', 'the template or context', auditedConfiguration(project))];
  yield actions.map((action) => fact(`action ${action.slug}`, `the action ${action.slug}`, action));
  yield items.map((item) => fact(item.id, `item ${item.number}`, auditedItem(item)));
  yield links.map((link) =>
    fact(linkKey(link), `the link ${numberOf(link.fromId)} ${link.type} ${numberOf(link.toId)}`, auditedLink(link)),
  );
  yield* revisionFacts(db, chain, numberOf);

  const roles = await db.orm
    .select({ email: user.email, role: members.role })
    .from(members)
    .innerJoin(user, eq(user.id, members.userId))
    .where(eq(members.projectId, chain));
  yield roles.map(({ email, role }) => fact(`member ${email}`, `the membership of ${email}`, { role }));
  const live = await db.orm
    .select()
    .from(grants)
    .where(and(eq(grants.projectId, chain), isNull(grants.revokedAt)));
  yield live.map(({ id, name, userId, scopes, expiresAt }) =>
    fact(id, `the token ${name}`, { id, userId, scopes, expiresAt }),
  );
  const { id, status, descriptor } = proposals;
  const decided = await db.orm
    .select({ id, status, descriptor })
    .from(proposals)
    .where(and(eq(proposals.projectId, chain), ne(status, 'pending')));
  yield decided.map((proposal) => fact(proposal.id, `proposal ${proposal.id}`, [proposal.status, proposal.descriptor]));
}
