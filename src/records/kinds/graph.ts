import { and, eq, or, sql } from 'drizzle-orm';
import { links, revisions } from '../../db/schema/graph.ts';
import { type AuditedItem, type AuditedLink, auditedItem, auditedLink } from '../../graph/audited.ts';
import { contentOf, type Link, linkKey, linksOf, linkText } from '../../graph/item.ts';
import { MATCHES_NO_TEXT } from '../../graph/plan.ts';
import type { Revision } from '../../graph/repository.ts';
import { linkValues } from '../../history/compare.ts';
import { itemValues } from '../../history/values.ts';
import { type Fact, inStretches, type RecordKind, type Tables } from './kind.ts';

const ROWS_PER_READ = 2000;

function numbersIn({ design }: Tables): (id: string) => string {
  const numbers = new Map(design?.items.map(({ id, number }) => [id, number]));
  return (id) => numbers.get(id) ?? id;
}

const itemFact = (item: AuditedItem): Fact => ({ key: item.id, name: `item ${item.number}`, state: auditedItem(item) });

const revisionFact = (number: string, row: Omit<Revision, 'projectId'>): Fact => ({
  key: `${row.itemId} ${row.revision}`,
  name: `revision ${row.revision} of ${number}`,
  state: { ...contentOf(row), actorName: row.actorName, reason: row.reason, batchId: row.batchId },
});

export const itemRecords: RecordKind<'item'> = {
  name: 'Items',
  sentences: {
    created: ({ subject }) => `created ${subject}`,
    changed: ({ subject, after }) => `changed ${subject}, to revision ${(after as AuditedItem).revision}`,
    archived: ({ subject }) => `archived ${subject}`,
    restored: ({ subject }) => `restored ${subject}`,
  },
  values: ({ before, after }, { graph }) =>
    itemValues(graph?.project, (after as AuditedItem).type, before as AuditedItem | null, after as AuditedItem),
  subjectsAbout: ({ number }) => [number],
  facts({ after, actorName, reason, batchId }) {
    const item = after as AuditedItem;
    return [itemFact(item), revisionFact(item.number, { ...item, itemId: item.id, actorName, reason, batchId })];
  },
  async *stored(tables) {
    const { db, chain, design } = tables;
    if (!design) return;
    yield design.items.map(itemFact);
    const read = (last?: Revision) =>
      db.orm
        .select()
        .from(revisions)
        .where(
          and(eq(revisions.projectId, chain), last && sql`(item_id, revision) > (${last.itemId}, ${last.revision})`),
        )
        .orderBy(revisions.itemId, revisions.revision)
        .limit(ROWS_PER_READ);
    const numberOf = numbersIn(tables);
    for await (const rows of inStretches(read)) yield rows.map((row) => revisionFact(numberOf(row.itemId), row));
  },
};

const isLessSure = (link: AuditedLink, than: AuditedLink) =>
  link.toRevision < than.toRevision || link.fingerprint === MATCHES_NO_TEXT;

/** An item's history finds a removed link by its row, so that must stay too. */
const REMOVED = { removed: true };

export const linkRecords: RecordKind<'link'> = {
  name: 'Links',
  sentences: {
    created: ({ subject }) => `added the link ${subject}`,
    removed: ({ subject }) => `removed the link ${subject}`,
    confirmed: ({ subject, before, after }) =>
      isLessSure(after as AuditedLink, before as AuditedLink)
        ? `took back the confirmation of the link ${subject}`
        : `confirmed the link ${subject}`,
  },
  // Its rationale is the entry's reason too.
  values: ({ before, after }) => (before && after ? linkValues(before as AuditedLink, after as AuditedLink) : []),
  async subjectsAbout({ id }, graph, db) {
    const { fromId, type, toId } = links;
    const removed = await db.orm
      .select({ fromId, type, toId })
      .from(links)
      .where(and(sql`${links.removed}`, or(eq(fromId, id), eq(toId, id))));
    const isKnown = (link: { fromId: string; toId: string }) => graph.find(link.fromId) && graph.find(link.toId);
    return [...linksOf(graph, id), ...removed.filter(isKnown)].map((link) => linkText(graph, link));
  },
  facts: ({ subject, before, after }) => [
    { key: linkKey((after ?? before) as AuditedLink), name: `the link ${subject}`, state: after ?? REMOVED },
  ],
  async *stored(tables) {
    const numberOf = numbersIn(tables);
    const factOf = (link: Link, state: object): Fact => ({
      key: linkKey(link),
      name: `the link ${numberOf(link.fromId)} ${link.type} ${numberOf(link.toId)}`,
      state,
    });
    yield (tables.design?.links ?? []).map((link) => factOf(link, auditedLink(link)));
    yield (tables.design?.removedLinks ?? []).map((link) => factOf(link, REMOVED));
  },
};
