import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import { time } from './columns.ts';
import { inProject } from './projects.ts';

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

/** Numbers the runs of entries that changed a project's graph or configuration. */
export const changes = pgTable(
  'changes',
  {
    projectId: inProject(),
    number: integer().notNull(),
    firstSeq: integer().notNull(),
    lastSeq: integer().notNull(),
    at: time().notNull(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.number] })],
);

export const baselines = pgTable(
  'baselines',
  {
    projectId: inProject(),
    name: text().notNull(),
    note: text().notNull(),
    /** The number of the last change that it holds. */
    change: integer().notNull(),
    digest: text().notNull(),
    actorId: text(),
    actorName: text().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [uniqueIndex('baselines_name').on(t.projectId, sql`lower(${t.name})`)],
);
