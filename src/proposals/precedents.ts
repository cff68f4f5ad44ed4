// Earlier proposals that bear on a new brief or batch. Every read is bounded, so its cost does not grow with history.
import { and, desc, eq, isNotNull, type SQL, sql } from 'drizzle-orm';
import { unionAll } from 'drizzle-orm/pg-core';
import { type Database, type Orm, prepared } from '../db/database.ts';
import { proposals } from '../db/schema/proposals.ts';
import type { Status } from './batch.ts';
import type { Descriptor } from './descriptor.ts';

export interface Precedent {
  id: string;
  batchId: string;
  status: Status;
  descriptor: Descriptor;
  sourceItemId: string | null;
  newItemId: string | null;
  reason: string | null;
}

/** Recorded on the links that are dismissed along with their item. They teach a model nothing. */
export const DISMISSED_WITH_ITEM = 'Its new item was dismissed.';

const { placeholder } = sql;
const { id, batchId, status, descriptor, sourceItemId, newItemId, reason } = proposals;

// Statuses and limits are written into the statement, so that one plan serves every call.
const latest = (orm: Orm, state: Status, most: number, ...where: (SQL | undefined)[]) =>
  orm
    .select({ id, batchId, status, descriptor, sourceItemId, newItemId, reason })
    .from(proposals)
    .where(and(eq(proposals.projectId, placeholder('projectId')), eq(status, sql.raw(`'${state}'`)), ...where))
    .orderBy(desc(proposals.changedAt), proposals.position)
    .limit(sql.raw(String(most)) as never);

const ofSubject = eq(sourceItemId, placeholder('itemId'));
const touchingSubject = sql`${proposals.basis} ? ${placeholder('itemKey')}`;
const ofAction = eq(proposals.actionSlug, placeholder('slug'));
const ofType = eq(proposals.newType, placeholder('type'));
const byAPerson = sql`${reason} is distinct from ${DISMISSED_WITH_ITEM}`;

const MOST_PENDING_SHOWN = 60;

const forBrief = prepared((orm) =>
  unionAll(
    latest(orm, 'pending', MOST_PENDING_SHOWN + 1, ofSubject),
    latest(orm, 'pending', MOST_PENDING_SHOWN + 1, touchingSubject),
    latest(orm, 'dismissed', 8, ofSubject, ofAction, byAPerson),
    latest(orm, 'dismissed', 6, ofAction, byAPerson),
    latest(orm, 'accepted', 6, ofAction, isNotNull(newItemId)),
  ).prepare('precedents_for_brief'),
);

const forItem = prepared((orm) =>
  unionAll(
    latest(orm, 'pending', 100, ofSubject),
    latest(orm, 'dismissed', 100, ofSubject),
    latest(orm, 'pending', 100, touchingSubject),
    latest(orm, 'dismissed', 100, touchingSubject),
  ).prepare('precedents_for_item'),
);

const forType = prepared((orm) =>
  unionAll(latest(orm, 'pending', 100, ofType), latest(orm, 'dismissed', 50, ofType)).prepare('precedents_for_type'),
);

const distinct = (rows: unknown[]) => [...new Map((rows as Precedent[]).map((row) => [row.id, row])).values()];

/** What is pending for the subject, and what this action lately had accepted and dismissed. */
export const precedentsForBrief = async (db: Database, projectId: string, slug: string, itemId: string) =>
  distinct(await forBrief(db).execute({ projectId, slug, itemId, itemKey: itemId }));

/** The latest pending and dismissed proposals about these items, and those that draft an item of these types. */
export async function precedentsForBatch(
  db: Database,
  projectId: string,
  itemIds: string[],
  types: string[],
): Promise<Precedent[]> {
  const reads = [
    ...itemIds.map((itemId) => forItem(db).execute({ projectId, itemId, itemKey: itemId })),
    ...types.map((type) => forType(db).execute({ projectId, type })),
  ];
  return distinct((await Promise.all(reads)).flat());
}
