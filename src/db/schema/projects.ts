import { boolean, integer, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { timeNow } from './columns.ts';

export const projects = pgTable('projects', {
  id: uuid().primaryKey(),
  key: text().notNull().unique(),
  name: text().notNull(),
  sample: boolean().notNull(),
  /** The template without its actions. */
  structure: jsonb('model').notNull(),
  context: jsonb().notNull(),
  /** The version of the default template that it last took over, which tells its admins' changes from the default's. */
  baseVersion: integer().notNull(),
  /** Advances with every change to the graph or the configuration; rows carry the value they were written at. */
  counter: integer().notNull().default(1),
  configStamp: integer().notNull().default(1),
  createdAt: timeNow(),
});

export const inProject = () =>
  uuid()
    .notNull()
    .references(() => projects.id);

export const actionVersions = pgTable(
  'action_versions',
  {
    projectId: inProject(),
    slug: text().notNull(),
    version: integer().notNull(),
    definition: jsonb().notNull(),
    actorName: text().notNull(),
    createdAt: timeNow(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.slug, t.version] })],
);
