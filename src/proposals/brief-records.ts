import { and, eq, lt, notExists, sql } from 'drizzle-orm';
import { isUuid } from '../common/text.ts';
import { type Database, prepared } from '../db/database.ts';
import { batches, briefs } from '../db/schema/proposals.ts';

export type BriefRecord = Omit<typeof briefs.$inferSelect, 'createdAt'>;

const { placeholder } = sql;

const insert = prepared((orm) =>
  orm
    .insert(briefs)
    .values({
      id: placeholder('id'),
      projectId: placeholder('projectId'),
      userId: placeholder('userId'),
      actionSlug: placeholder('actionSlug'),
      actionVersion: placeholder('actionVersion'),
      itemId: placeholder('itemId'),
      text: placeholder('text'),
      shown: placeholder('shown'),
      shortened: placeholder('shortened'),
      sourceStart: placeholder('sourceStart'),
      sourceEnd: placeholder('sourceEnd'),
    })
    .prepare('insert_brief'),
);

const select = prepared((orm) =>
  orm
    .select()
    .from(briefs)
    .where(and(eq(briefs.projectId, placeholder('projectId')), eq(briefs.id, placeholder('id'))))
    .prepare('select_brief'),
);

export async function saveBrief(db: Database, brief: BriefRecord): Promise<void> {
  await insert(db).execute(brief);
}

export async function findBrief(db: Database, projectId: string, id: string): Promise<BriefRecord | undefined> {
  return isUuid(id) ? (await select(db).execute({ projectId, id }))[0] : undefined;
}

/** Deletes the briefs that led to nothing within a week. */
export async function pruneBriefs(db: Database): Promise<void> {
  const answered = db.orm.select({ id: batches.id }).from(batches).where(eq(batches.briefId, briefs.id));
  await db.orm.delete(briefs).where(and(lt(briefs.createdAt, sql`now() - interval '7 days'`), notExists(answered)));
}
