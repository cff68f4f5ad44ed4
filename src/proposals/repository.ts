import { and, desc, eq, exists, inArray, or, type SQL, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { isUuid, quote } from '../common/text.ts';
import { writeRows } from '../db/bulk.ts';
import { type Database, prepared } from '../db/database.ts';
import { user } from '../db/schema/auth.ts';
import { projects } from '../db/schema/projects.ts';
import { batches, proposals } from '../db/schema/proposals.ts';
import type { Batch, Proposal, Status } from './batch.ts';

const { placeholder } = sql;

export interface LoadedBatch extends Batch {
  askedBy: string;
  /** The action's name at the version that the batch ran on. */
  actionName: string | null;
  /** The project's change counter when the batch was read. */
  counter: number;
  proposals: Proposal[];
}

const actionName = sql<string | null>`(select definition ->> 'name' from action_versions as ran
  where (ran.project_id, ran.slug, ran.version) = (${batches.projectId}, ${batches.actionSlug}, ${batches.actionVersion}))`;

const selectBatch = prepared((orm) =>
  orm
    .select({ batch: batches, askedBy: user.name, actionName, counter: projects.counter })
    .from(batches)
    .innerJoin(projects, eq(projects.id, batches.projectId))
    .innerJoin(user, eq(user.id, batches.userId))
    .where(and(eq(batches.projectId, placeholder('projectId')), eq(batches.id, placeholder('id'))))
    .prepare('select_batch'),
);

const selectProposals = prepared((orm) =>
  orm
    .select()
    .from(proposals)
    .where(and(eq(proposals.projectId, placeholder('projectId')), eq(proposals.batchId, placeholder('id'))))
    .orderBy(proposals.position)
    .prepare('select_proposals'),
);

export async function loadBatch(db: Database, projectId: string, id: string): Promise<LoadedBatch> {
  // The proposals are read first, so that the counter covers every item that they name.
  const rows = isUuid(id) ? await selectProposals(db).execute({ projectId, id }) : undefined;
  const [row] = rows ? await selectBatch(db).execute({ projectId, id }) : [];
  if (!row) throw new Refusal('batch_not_found', `There is no batch ${quote(id)} in this project.`);
  const { batch, ...about } = row;
  return { ...batch, ...about, proposals: rows as Proposal[] };
}

export async function insertBatch(db: Database, batch: Batch, rows: Proposal[]): Promise<void> {
  await writeRows(db, batches, [batch]);
  await writeRows(db, proposals, rows);
}

/** An earlier batch with the same content that still waits for a decision, or that proposed nothing. */
export async function findRepeat(
  db: Database,
  projectId: string,
  { contentHash, summary }: { contentHash: string; summary?: string },
  empty: boolean,
): Promise<string | undefined> {
  const [row] = await db.orm
    .select({ id: batches.id })
    .from(batches)
    .where(
      and(
        eq(batches.contentHash, contentHash),
        eq(batches.projectId, projectId),
        summary === undefined ? undefined : eq(batches.summary, summary),
        empty ? undefined : eq(batches.open, true),
      ),
    )
    .limit(1);
  return row?.id;
}

/** Stores changed proposals of a batch, given all of them as they now stand. The caller holds the project's lock. */
export async function saveProposals(db: Database, batch: LoadedBatch, changed: Iterable<Proposal>): Promise<void> {
  await writeRows(db, proposals, changed, [proposals.id]);
  const open = batch.proposals.some((proposal) => proposal.status === 'pending');
  if (open !== batch.open) await db.orm.update(batches).set({ open }).where(eq(batches.id, batch.id));
}

export interface BatchFilter {
  /** Batches that hold a proposal in this state; or `decided`, for those with nothing pending. */
  status?: Status | 'decided';
  actionSlug?: string;
  itemId?: string;
  userId?: string;
}

export type Counts = Record<Status, number>;

export type BatchSummary = Pick<
  LoadedBatch,
  'id' | 'actionSlug' | 'actionName' | 'sourceItemId' | 'summary' | 'askedBy' | 'createdAt'
> & {
  skipped: number;
  /** Proposals, as a client counts them. */
  counts: Counts;
  /** Cards, as a reviewer does. */
  cards: Counts;
  flaggedCards: number;
};

const touches = (itemId: string) => sql`${proposals.basis} ? ${itemId}`;

function matching(
  db: Database,
  projectId: string,
  { status, actionSlug, itemId, userId }: BatchFilter,
): SQL | undefined {
  const conditions: (SQL | undefined)[] = [eq(batches.projectId, projectId)];
  const batchIds = (where: SQL | undefined) => db.orm.select({ id: proposals.batchId }).from(proposals).where(where);
  if (status === 'pending' || status === 'decided') conditions.push(eq(batches.open, status === 'pending'));
  else if (status)
    conditions.push(exists(batchIds(and(eq(proposals.batchId, batches.id), eq(proposals.status, status)))));
  if (actionSlug) conditions.push(eq(batches.actionSlug, actionSlug));
  if (userId) conditions.push(eq(batches.userId, userId));
  if (itemId)
    conditions.push(
      or(eq(batches.sourceItemId, itemId), sql`${batches.id} = any(array(${batchIds(touches(itemId))}))`),
    );
  return and(...conditions);
}

export const countBatches = (db: Database, projectId: string, filter: BatchFilter): Promise<number> =>
  db.orm.$count(batches, matching(db, projectId, filter));

const counted = (where: SQL) => sql`count(*) filter (where ${where})`.mapWith(Number);
const withStatus = (status: Status) => counted(eq(proposals.status, status));
const statusCounts = {
  pending: withStatus('pending'),
  accepted: withStatus('accepted'),
  dismissed: withStatus('dismissed'),
  superseded: withStatus('superseded'),
};

const noCounts = (): Counts => ({ pending: 0, accepted: 0, dismissed: 0, superseded: 0 });

function tally(rows: (Pick<Proposal, 'position' | 'card' | 'status'> & { flagged: boolean })[]) {
  const [counts, cards] = [noCounts(), noCounts()];
  const waiting = rows.filter(({ status }) => status === 'pending');
  for (const { position, card, status } of rows) {
    counts[status]++;
    if (position === card) cards[waiting.some((other) => other.card === card) ? 'pending' : status]++;
  }
  return {
    counts,
    cards,
    flaggedCards: new Set(waiting.filter(({ flagged }) => flagged).map(({ card }) => card)).size,
  };
}

export async function listBatches(
  db: Database,
  projectId: string,
  filter: BatchFilter,
  window: Window,
): Promise<Page<BatchSummary>> {
  const { id, actionSlug, sourceItemId, summary, createdAt } = batches;
  const skipped = sql`jsonb_array_length(${batches.skipped})`.mapWith(Number);
  const page = await db.orm
    .select({ id, actionSlug, actionName, sourceItemId, summary, skipped, createdAt, askedBy: user.name })
    .from(batches)
    .innerJoin(user, eq(user.id, batches.userId))
    .where(matching(db, projectId, filter))
    .orderBy(desc(createdAt), desc(id))
    .offset(window.offset)
    .limit(window.limit);
  if (page.length === 0 && window.offset === 0) return { rows: [], total: 0 };
  const { batchId, position, card, status } = proposals;
  const rows = await db.orm
    .select({ batchId, position, card, status, flagged: sql<boolean>`flags <> '[]'` })
    .from(proposals)
    .where(
      inArray(
        batchId,
        page.map((batch) => batch.id),
      ),
    );
  return {
    rows: page.map((batch) => ({ ...batch, ...tally(rows.filter((row) => row.batchId === batch.id)) })),
    total: await countBatches(db, projectId, filter),
  };
}

/** The people who have asked for a batch in this project. */
export const proposers = (db: Database, projectId: string) =>
  db.orm
    .select({ id: user.id, name: user.name })
    .from(user)
    .where(
      exists(
        db.orm
          .select({ id: batches.id })
          .from(batches)
          .where(and(eq(batches.projectId, projectId), eq(batches.userId, user.id))),
      ),
    )
    .orderBy(user.name)
    .limit(200);

/** How an action's proposals have fared, by version and model. */
export const actionOutcomes = (db: Database, projectId: string, slug: string) =>
  db.orm
    .select({
      version: batches.actionVersion,
      model: batches.model,
      reported: sql<boolean>`${batches.route} <> 'server'`,
      counts: statusCounts,
      edited: counted(sql`${proposals.edited} is not null`),
    })
    .from(batches)
    .innerJoin(proposals, eq(proposals.batchId, batches.id))
    .where(and(eq(batches.projectId, projectId), eq(batches.actionSlug, slug)))
    .groupBy(batches.actionVersion, batches.model, sql`${batches.route} <> 'server'`)
    .orderBy(desc(batches.actionVersion), batches.model)
    .limit(100);
