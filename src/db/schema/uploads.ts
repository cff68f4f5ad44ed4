import { customType, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { timeNow } from './columns.ts';
import { person } from './identity.ts';
import { inProject } from './projects.ts';

const bytes = customType<{ data: Buffer; driverData: Uint8Array }>({
  dataType: () => 'bytea',
  fromDriver: (value) => Buffer.from(value),
});

/** A file between its upload and its import, kept here so that any replica can take the next step. */
export const uploads = pgTable('uploads', {
  id: uuid().primaryKey(),
  projectId: inProject(),
  userId: person(),
  fileName: text().notNull(),
  gzipped: bytes().notNull(),
  createdAt: timeNow(),
});

/** The mapping that was last confirmed for files with certain headers. */
export const keptMappings = pgTable(
  'kept_mappings',
  {
    projectId: inProject(),
    /** A digest of the headers. */
    headers: text().notNull(),
    fileName: text().notNull(),
    mapping: jsonb().notNull(),
    keptAt: timeNow(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.headers] })],
);
