import { bigint, index, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { user } from './auth.ts';
import { time, timeNow } from './columns.ts';
import { inProject, projects } from './projects.ts';

const ROLES = ['viewer', 'author', 'reviewer', 'admin'] as const;

export const person = () =>
  text()
    .notNull()
    .references(() => user.id);

export const members = pgTable(
  'members',
  { projectId: inProject(), userId: person(), role: text({ enum: ROLES }).notNull(), createdAt: timeNow() },
  (t) => [primaryKey({ columns: [t.projectId, t.userId] }), index().on(t.userId)],
);

/** What a bearer token stands for: an API token (with `secretHash`) or a connected app (with `clientId`). */
export const grants = pgTable(
  'grants',
  {
    id: uuid().primaryKey(),
    projectId: inProject(),
    userId: person(),
    name: text().notNull(),
    scopes: text({ enum: ['read', 'generate'] })
      .array()
      .notNull(),
    secretHash: text().unique(),
    clientId: text(),
    createdAt: timeNow(),
    expiresAt: time(),
    lastUsedAt: time(),
    revokedAt: time(),
  },
  (t) => [index().on(t.userId), index().on(t.projectId)],
);

export const oneTimeLinks = pgTable('one_time_links', {
  id: uuid().primaryKey(),
  secretHash: text().notNull().unique(),
  purpose: text({ enum: ['setup', 'invitation', 'reset'] }).notNull(),
  email: text(),
  projectId: uuid().references(() => projects.id),
  role: text({ enum: ROLES }),
  issuedBy: text().references(() => user.id),
  createdAt: timeNow(),
  expiresAt: time().notNull(),
});

export const secrets = pgTable('secrets', { name: text().primaryKey(), value: text().notNull() });

/** The shape that rate-limiter-flexible expects. */
export const rateLimits = pgTable('rate_limits', {
  key: text().primaryKey(),
  points: integer().notNull(),
  expire: bigint({ mode: 'number' }),
});
