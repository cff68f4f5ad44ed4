import { and, eq, getTableColumns, gt, type SQL, sql } from 'drizzle-orm';
import { addTo } from '../common/lists.ts';
import { chunks } from '../common/paging.ts';
import type { Database } from '../db/database.ts';
import { items, links, revisions } from '../db/schema/graph.ts';
import { loadProject, readStamps } from '../projects/repository.ts';
import type { Delta, Graph } from './graph.ts';
import { type Item, linkKey, type Origin } from './item.ts';

const ROWS_PER_READ = 5000;

/** Reads in key order, a stretch at a time, so that a large project never sits in the driver's buffers whole. */
async function* stretches<Row>(read: (after: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row[]> {
  let rows = await read(undefined);
  yield rows;
  while (rows.length === ROWS_PER_READ) {
    rows = await read(rows.at(-1));
    yield rows;
  }
}

const NOTHING: Record<string, string> = Object.freeze({});
const shared = (record: Record<string, string>) => (Object.keys(record).length ? record : NOTHING);

/** Everything that `known` has not seen yet, or the whole project. */
export function readDelta(db: Database, projectId: string, known?: Graph): Promise<Delta> {
  const since = known?.counter ?? 0;
  const knownProject = known?.project;
  const changed = (table: typeof items | typeof links, after: SQL | undefined) =>
    and(eq(table.projectId, projectId), after ?? gt(table.stamp, since));

  const readItems = (last?: typeof items.$inferSelect) =>
    db.orm
      .select()
      .from(items)
      .where(changed(items, last && sql`(stamp, id) > (${last.stamp}, ${last.id})`))
      .orderBy(items.stamp, items.id)
      .limit(ROWS_PER_READ);
  const readLinks = (last?: typeof links.$inferSelect) =>
    db.orm
      .select()
      .from(links)
      .where(
        changed(
          links,
          last && sql`(stamp, from_id, type, to_id) > (${last.stamp}, ${last.fromId}, ${last.type}, ${last.toId})`,
        ),
      )
      .orderBy(links.stamp, links.fromId, links.type, links.toId)
      .limit(ROWS_PER_READ);

  return db.snapshot(async () => {
    const { counter, configStamp } = await readStamps(db, projectId);
    const project = knownProject?.configStamp === configStamp ? knownProject : await loadProject(db, projectId);
    const delta: Delta = { counter, project, items: [], links: [], removedLinks: [] };
    for await (const rows of stretches(readItems)) delta.items.push(...rows.map(toItem));
    for await (const rows of stretches(readLinks)) {
      for (const { fromId, type, toId, fingerprint, toRevision, rationale, origin, removed } of rows) {
        const link = { fromId, type, toId, fingerprint, toRevision, rationale, origin: origin as Origin | null };
        (removed ? delta.removedLinks : delta.links).push(link);
      }
    }
    return delta;
  });
}

const toItem = (row: typeof items.$inferSelect): Item => ({
  id: row.id,
  number: row.number,
  type: row.type,
  title: row.title,
  description: row.description,
  fields: shared(row.fields),
  extra: shared(row.extra),
  archived: row.archived,
  revision: row.revision,
  fingerprint: row.fingerprint,
  importedRevision: row.importedRevision,
  origin: row.origin as Origin | null,
});

/** The links that people have removed, by their keys. */
export async function removedLinks(db: Database, projectId: string): Promise<Set<string>> {
  const { fromId, type, toId } = links;
  const rows = await db.orm
    .select({ fromId, type, toId })
    .from(links)
    .where(and(eq(links.projectId, projectId), eq(links.removed, true)));
  return new Set(rows.map(linkKey));
}

export type Revision = typeof revisions.$inferSelect;

const ofItem = (projectId: string, itemId: string) =>
  and(eq(revisions.projectId, projectId), eq(revisions.itemId, itemId));

export async function revisionAt(
  db: Database,
  projectId: string,
  itemId: string,
  revision: number,
): Promise<Revision | undefined> {
  const [row] = await db.orm
    .select()
    .from(revisions)
    .where(and(ofItem(projectId, itemId), eq(revisions.revision, revision)));
  return row;
}

/** Many revisions in one read. */
export async function revisionsAt(
  db: Database,
  projectId: string,
  wanted: Pick<Revision, 'itemId' | 'revision'>[],
): Promise<Revision[]> {
  const pairs = sql`select * from json_to_recordset(${JSON.stringify(wanted)}::text::json) as r("itemId" uuid, revision integer)`;
  return db.orm
    .select()
    .from(revisions)
    .where(and(eq(revisions.projectId, projectId), sql`(item_id, revision) in (${pairs})`));
}

/** For each of many items, by its id, its revisions from a given one on. */
export async function revisionsSince(
  db: Database,
  projectId: string,
  wanted: Pick<Revision, 'itemId' | 'revision'>[],
): Promise<Map<string, Revision[]>> {
  const histories = new Map<string, Revision[]>();
  for (const some of chunks(wanted, ROWS_PER_READ)) {
    const starts = sql`json_to_recordset(${JSON.stringify(some)}::text::json) as start("itemId" uuid, revision integer)`;
    const rows = await db.orm
      .select(getTableColumns(revisions))
      .from(revisions)
      .innerJoin(starts, sql`start."itemId" = ${revisions.itemId} and start.revision <= ${revisions.revision}`)
      .where(eq(revisions.projectId, projectId))
      .orderBy(revisions.revision);
    for (const row of rows) addTo(histories, row.itemId, row);
  }
  return histories;
}

/** For each part of an item whose present text a model proposed, the batch that it came in. */
export async function proposedParts(db: Database, projectId: string, item: Item): Promise<Map<string, string>> {
  const partsIn = (alias: string) =>
    sql.raw(`(jsonb_build_object('title', ${alias}.title, 'description', ${alias}.description) || ${alias}.fields)`);
  const rows = await db.rows<{ key: string; batch_id: string }>(sql`
    select part.key, writer.batch_id
    from revisions present, jsonb_each(${partsIn('present')}) part, revisions writer
    where present.project_id = ${projectId} and present.item_id = ${item.id} and present.revision = ${item.revision}
      and writer.item_id = present.item_id and writer.batch_id is not null
      and exists (
        select from proposals
        where batch_id = writer.batch_id and part.value in (descriptor -> part.key, descriptor -> 'fields' -> part.key))
      and writer.revision = 1 + coalesce((
        select max(older.revision) from revisions older
        where older.item_id = present.item_id and older.revision < present.revision
          and ${partsIn('older')} -> part.key is distinct from part.value), 0)`);
  return new Map(rows.map((row) => [row.key, row.batch_id]));
}
