import { index, pgTable, text } from 'drizzle-orm/pg-core';
import { timeNow } from './columns.ts';

/** A form that was sent. Its outcome is empty while it is worked on, and then sealed with what the browser sent. */
export const sentForms = pgTable(
  'sent_forms',
  { id: text().primaryKey(), outcome: text(), createdAt: timeNow() },
  (t) => [index().on(t.createdAt)],
);
