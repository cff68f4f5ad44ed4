import { index, integer, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { time } from './columns.ts';

export const auditEntries = pgTable(
  'audit_entries',
  {
    /** A project's id, or "instance" for accounts. */
    chain: text().notNull(),
    seq: integer().notNull(),
    at: time().notNull(),
    actorId: text(),
    actorName: text().notNull(),
    event: text().notNull(),
    subject: text().notNull(),
    before: jsonb(),
    after: jsonb(),
    reason: text(),
    batchId: uuid(),
    hash: text().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.chain, t.seq] }),
    index().on(t.chain, t.subject, t.seq),
    index().on(t.chain, t.event, t.seq),
  ],
);
