// A model often repeats parts of an item that it does not mean to change. Applied to a newer revision, those would
// take back a colleague's work, so an edit is read against the revision that it was written from.
import type { Database } from '../db/database.ts';
import type { Graph } from '../graph/graph.ts';
import type { Content, Item } from '../graph/item.ts';
import { revisionsAt } from '../graph/repository.ts';
import type { Proposal } from './batch.ts';
import type { Descriptor } from './descriptor.ts';

export interface Origins {
  /** An item as the proposal saw it. */
  asSeen(item: Item, proposal: Proposal): Content;
  /** The proposal's descriptor, with only what it changes. */
  meant(proposal: Proposal): Descriptor;
}

export async function originsOf(db: Database, graph: Graph, proposals: Proposal[]): Promise<Origins> {
  const keyOf = (itemId: string, revision?: number) => `${itemId} ${revision}`;
  const older = proposals
    .flatMap(({ basis }) => Object.entries(basis).map(([itemId, revision]) => ({ itemId, revision })))
    .filter(({ itemId, revision }) => graph.item(itemId).revision !== revision);
  const rows = older.length ? await revisionsAt(db, graph.project.id, older) : [];
  const revisions = new Map(rows.map((row) => [keyOf(row.itemId, row.revision), row]));
  const asSeen = (item: Item, { basis }: Proposal): Content => revisions.get(keyOf(item.id, basis[item.id])) ?? item;

  function meant(proposal: Proposal): Descriptor {
    const { descriptor } = proposal;
    if (descriptor.op !== 'update_item') return descriptor;
    const seen = asSeen(graph.require(descriptor.item), proposal);
    const unlessSame = (key: 'title' | 'description') => (descriptor[key] === seen[key] ? undefined : descriptor[key]);
    const fields = Object.entries(descriptor.fields ?? {}).filter(
      ([key, value]) => (value ?? undefined) !== seen.fields[key],
    );
    return {
      ...descriptor,
      title: unlessSame('title'),
      description: unlessSame('description'),
      fields: Object.fromEntries(fields),
    };
  }
  return { asSeen, meant };
}
