// A baseline is a name for the project as it stood after one change. It stores no copy, only a digest.
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, desc, eq, sql } from 'drizzle-orm';
import { canonicalJson } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import { chunks } from '../common/paging.ts';
import { listed, quote } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { baselines } from '../db/schema/audit.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, isSuspect } from '../graph/item.ts';

export type Baseline = typeof baselines.$inferSelect;

/** Newest first. */
export const listBaselines = (db: Database, projectId: string): Promise<Baseline[]> =>
  db.orm
    .select()
    .from(baselines)
    .where(eq(baselines.projectId, projectId))
    .orderBy(desc(baselines.change), desc(baselines.createdAt));

export async function findBaseline(db: Database, projectId: string, name: string): Promise<Baseline | undefined> {
  const isNamed = sql`lower(${baselines.name}) = lower(${name.trim().replaceAll('\0', '')})`;
  return (
    await db.orm
      .select()
      .from(baselines)
      .where(and(eq(baselines.projectId, projectId), isNamed))
  )[0];
}

export const baselineNames = async (db: Database, projectId: string): Promise<string> =>
  listed((await listBaselines(db, projectId)).map(({ name }) => quote(name)));

export async function requireBaseline(db: Database, projectId: string, name: string): Promise<Baseline> {
  const baseline = await findBaseline(db, projectId, name);
  if (baseline) return baseline;
  throw new Refusal(
    'not_found',
    `There is no baseline ${quote(name)}. The baselines are: ${await baselineNames(db, projectId)}.`,
  );
}

const inCodeOrder = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const sortedPairs = (record: Record<string, string>) => Object.entries(record).sort(([a], [b]) => inCodeOrder(a, b));

const ITEMS_PER_TURN = 5000;

/** SHA-256 over everything in a graph, which must not change meanwhile. docs/records.md gives the exact form. */
export async function digestOf(graph: Graph): Promise<string> {
  const { name, template, context } = graph.project;
  const actions = template.actions.toSorted((a, b) => inCodeOrder(a.slug, b.slug));
  const hash = createHash('sha256').update(`${canonicalJson({ name, template: { ...template, actions }, context })}\n`);
  function lineOf({ id, number, type, revision, title, description, fields, extra, archived }: Item): string {
    const links = graph
      .linksFrom(id)
      .map((link) => [
        link.type,
        graph.item(link.toId).number,
        link.toRevision,
        isSuspect(graph, link),
        link.rationale,
      ]);
    links.sort((a, b) => inCodeOrder(a[0] as string, b[0] as string) || inCodeOrder(a[1] as string, b[1] as string));
    return `${JSON.stringify([number, type, revision, title, description, sortedPairs(fields), sortedPairs(extra), archived, links])}\n`;
  }
  for (const items of chunks(
    [...graph.items()].sort((a, b) => inCodeOrder(a.number, b.number)),
    ITEMS_PER_TURN,
  )) {
    for (const item of items) hash.update(lineOf(item));
    await nextTurn();
  }
  return hash.digest('hex');
}
