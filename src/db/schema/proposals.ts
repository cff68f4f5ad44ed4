import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import { time, timeNow } from './columns.ts';
import { person } from './identity.ts';
import { inProject } from './projects.ts';

export const briefs = pgTable(
  'briefs',
  {
    id: uuid().primaryKey(),
    projectId: inProject(),
    userId: person(),
    actionSlug: text().notNull(),
    actionVersion: integer().notNull(),
    itemId: uuid().notNull(),
    text: text().notNull(),
    /** The revision of every item shown, by id. */
    shown: jsonb().$type<Record<string, number>>().notNull(),
    /** Where the action can edit: for each item not shown whole, the parts that were cut or left out. */
    shortened: jsonb().$type<Record<string, string[]>>().notNull(),
    /** The stretch of `text` that is accepted project text, and so a source for values. */
    sourceStart: integer().notNull(),
    sourceEnd: integer().notNull(),
    createdAt: timeNow(),
  },
  (t) => [index().on(t.createdAt)],
);

export const batches = pgTable(
  'batches',
  {
    id: uuid().primaryKey(),
    projectId: inProject(),
    userId: person(),
    briefId: uuid().references(() => briefs.id),
    actionSlug: text(),
    actionVersion: integer(),
    sourceItemId: uuid(),
    summary: text().notNull(),
    route: text({ enum: ['client', 'server', 'pasted'] }).notNull(),
    client: text().notNull(),
    model: text(),
    usage: jsonb().$type<Record<string, number>>(),
    rawAnswer: text().notNull(),
    contentHash: text().notNull(),
    skipped: jsonb().$type<{ index: number; code: string; message: string }[]>().notNull(),
    replacesBatchId: uuid(),
    /** Whether any proposal is pending. */
    open: boolean().notNull(),
    createdAt: timeNow(),
  },
  (t) => [
    index().on(t.projectId, t.createdAt),
    index().on(t.projectId, t.open, t.createdAt),
    index().on(t.projectId, t.actionSlug, t.createdAt),
    index().on(t.sourceItemId),
    index().on(t.projectId, t.userId, t.createdAt),
    index().on(t.contentHash),
    index().on(t.briefId),
  ],
);

export const proposals = pgTable(
  'proposals',
  {
    id: uuid().primaryKey(),
    projectId: uuid().notNull(),
    batchId: uuid()
      .notNull()
      .references(() => batches.id),
    /** The descriptor's index in the model's answer. */
    position: integer().notNull(),
    /** The position of the proposal that heads its card. */
    card: integer().notNull(),
    descriptor: jsonb().notNull(),
    /** What the reviewer accepted, where that differs from what was proposed. */
    edited: jsonb(),
    flags: jsonb().notNull(),
    /** The revision of every item that the proposal rests on, by id. */
    basis: jsonb().$type<Record<string, number>>().notNull(),
    status: text({ enum: ['pending', 'accepted', 'dismissed', 'superseded'] }).notNull(),
    // Copied from the batch, so that a brief finds earlier proposals by one index.
    actionSlug: text(),
    sourceItemId: uuid(),
    /** The type of the item that it would create, and that item once accepted. */
    newType: text(),
    newItemId: uuid(),
    decidedBy: text(),
    reason: text(),
    changedAt: timeNow(),
  },
  (t) => [
    uniqueIndex().on(t.batchId, t.position),
    index().on(t.sourceItemId, t.status, t.changedAt),
    index('proposals_by_action').on(t.projectId, t.actionSlug, t.status, t.changedAt),
    index('proposals_drafts').on(t.projectId, t.newType, t.status, t.changedAt).where(sql`${t.newType} is not null`),
    index().using('gin', t.basis).with({ fastupdate: false }),
  ],
);

/** One model call. While `lease` is set, an equal request joins this run instead of starting another. */
export const runs = pgTable('runs', {
  id: uuid().primaryKey(),
  projectId: inProject(),
  lease: text().unique(),
  expiresAt: time().notNull(),
  /** Until when a caller on another replica is known to be waiting. */
  wantedUntil: time(),
  outcome: jsonb(),
});
