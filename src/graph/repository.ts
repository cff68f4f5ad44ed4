import { and, type Column, eq, getTableColumns, gt, inArray, type SQLChunk, sql } from 'drizzle-orm';
import { addTo } from '../common/lists.ts';
import { chunks } from '../common/paging.ts';
import type { Database } from '../db/database.ts';
import { items, links, revisions } from '../db/schema/graph.ts';
import { loadProject, readStamps } from '../projects/repository.ts';
import type { Delta, Graph } from './graph.ts';
import { type Item, type Link, linkKey, type Origin } from './item.ts';

const ROWS_PER_STRETCH = 2000;

/** The rows that were written after a stamp, in the order of `key`, and never all in the driver's buffers at once. */
async function* writtenSince<Row>(
  db: Database,
  table: typeof items | typeof links,
  key: string[],
  { projectId, since }: { projectId: string; since: number },
): AsyncGenerator<Row[]> {
  const { projectId: _own, ...columns }: Record<string, Column> = getTableColumns(table);
  const list = (parts: SQLChunk[]) => sql.join(parts, sql`, `);
  const named = list(Object.entries(columns).map(([name, column]) => sql`${column} as ${sql.identifier(name)}`));
  const order = list(key.map((name) => columns[name]));
  for (let after = gt(table.stamp, since); ; ) {
    // One JSON text crosses from either database faster than its rows would.
    const [read] = await db.rows<{ json: string | null }>(sql`select json_agg(stretch)::text as json from (
      select ${named} from ${table} where ${table.projectId} = ${projectId} and ${after}
      order by ${order} limit ${ROWS_PER_STRETCH}) stretch`);
    const rows = JSON.parse(read?.json ?? '[]');
    yield rows;
    if (rows.length < ROWS_PER_STRETCH) return;
    after = sql`(${order}) > (${list(key.map((name) => sql`${rows.at(-1)[name]}`))})`;
  }
}

const NOTHING: Record<string, string> = Object.freeze({});
const shared = (record: Record<string, string>) => (Object.keys(record).length ? record : NOTHING);

/** Everything that `known` has not seen yet, or the whole project. */
export function readDelta(db: Database, projectId: string, known?: Graph): Promise<Delta> {
  const unseen = { projectId, since: known?.counter ?? 0 };
  const knownProject = known?.project;
  return db.snapshot(async () => {
    const { counter, configStamp } = await readStamps(db, projectId);
    const project = knownProject?.configStamp === configStamp ? knownProject : await loadProject(db, projectId);
    const delta: Delta = { counter, project, items: [], links: [], removedLinks: [] };
    for await (const rows of writtenSince<Item>(db, items, ['stamp', 'id'], unseen))
      delta.items.push(...rows.map(toItem));
    const linkOrder = ['stamp', 'fromId', 'type', 'toId'];
    for await (const rows of writtenSince<Link & { removed: boolean }>(db, links, linkOrder, unseen)) {
      for (const { fromId, type, toId, fingerprint, toRevision, rationale, origin, removed } of rows) {
        const link = { fromId, type, toId, fingerprint, toRevision, rationale, origin };
        (removed ? delta.removedLinks : delta.links).push(link);
      }
    }
    return delta;
  });
}

const toItem = (row: Item): Item => ({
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
  origin: row.origin,
});

/** The links that people have removed: each one's origin, by its key. */
export async function removedLinks(db: Database, projectId: string): Promise<Map<string, Origin | null>> {
  const { fromId, type, toId, origin } = links;
  const rows = await db.orm
    .select({ fromId, type, toId, origin })
    .from(links)
    .where(and(eq(links.projectId, projectId), eq(links.removed, true)));
  return new Map(rows.map((row) => [linkKey(row), row.origin as Origin | null]));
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

/** The revisions of many items, oldest first, by the item's id. */
export async function revisionsOf(
  db: Database,
  projectId: string,
  itemIds: string[],
): Promise<Map<string, Revision[]>> {
  const histories = new Map<string, Revision[]>();
  for (const some of chunks(itemIds, ROWS_PER_STRETCH)) {
    const where = and(eq(revisions.projectId, projectId), inArray(revisions.itemId, some));
    for (const row of await db.orm.select().from(revisions).where(where).orderBy(revisions.revision))
      addTo(histories, row.itemId, row);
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
      and writer.revision <= present.revision and ${partsIn('writer')} -> part.key = part.value
      and not exists (
        select from revisions older
        where older.item_id = present.item_id and older.revision = writer.revision - 1
          and ${partsIn('older')} -> part.key = part.value)
    order by writer.revision`);
  return new Map(rows.map((row) => [row.key, row.batch_id]));
}
