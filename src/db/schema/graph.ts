import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import { inProject } from './projects.ts';

const content = () => ({
  title: text().notNull(),
  description: text().notNull(),
  fields: jsonb().$type<Record<string, string>>().notNull(),
  extra: jsonb().$type<Record<string, string>>().notNull(),
  archived: boolean().notNull(),
});

const itemId = () =>
  uuid()
    .notNull()
    .references(() => items.id);

export const items = pgTable(
  'items',
  {
    id: uuid().primaryKey(),
    projectId: inProject(),
    number: text().notNull(),
    type: text().notNull(),
    ...content(),
    revision: integer().notNull(),
    fingerprint: text().notNull(),
    /** The revision that the last import left; an item beyond it holds work done here. */
    importedRevision: integer(),
    /** What identifies the item in the file it came from, and where that file differs from the imported revision. */
    origin: jsonb(),
    stamp: integer().notNull(),
  },
  (t) => [
    uniqueIndex('items_number').on(t.projectId, sql`lower(${t.number} collate "C")`),
    index().on(t.projectId, t.stamp, t.id),
  ],
);

export const revisions = pgTable(
  'revisions',
  {
    projectId: uuid().notNull(),
    itemId: itemId(),
    revision: integer().notNull(),
    ...content(),
    actorName: text().notNull(),
    reason: text(),
    batchId: uuid(),
  },
  (t) => [primaryKey({ columns: [t.itemId, t.revision] })],
);

export const links = pgTable(
  'links',
  {
    projectId: uuid().notNull(),
    fromId: itemId(),
    type: text().notNull(),
    toId: itemId(),
    /** The target's fingerprint and revision when the link was made or last confirmed. */
    fingerprint: text().notNull(),
    toRevision: integer().notNull(),
    rationale: text(),
    origin: jsonb(),
    /** A tombstone, so that every replica's copy of the graph hears of the removal. */
    removed: boolean().notNull(),
    stamp: integer().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.fromId, t.type, t.toId] }),
    index().on(t.projectId, t.stamp, t.fromId, t.type, t.toId),
    index('links_removed').on(t.toId).where(sql`${t.removed}`),
  ],
);
