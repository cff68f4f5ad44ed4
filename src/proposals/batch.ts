import { fold } from '../common/text.ts';
import type { batches, proposals } from '../db/schema/proposals.ts';
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import { type Descriptor, isLink, referencesOf } from './descriptor.ts';

export const STATUSES = ['pending', 'accepted', 'dismissed', 'superseded'] as const;
export type Status = (typeof STATUSES)[number];

export interface Flag {
  code:
    | 'unsourced-value'
    | 'changed-value'
    | 'dropped-text'
    | 'duplicate'
    | 'previously-dismissed'
    | 'wording'
    | 'unlinked';
  message: string;
  /** The stretches of the proposed text that the flag is about. */
  marks?: string[];
}

export type Batch = typeof batches.$inferSelect;

export interface Proposal extends Omit<typeof proposals.$inferSelect, 'descriptor' | 'edited' | 'flags'> {
  descriptor: Descriptor;
  edited: Descriptor | null;
  flags: Flag[];
}

export const reviewPath = (projectKey: string, batchId: string): string => `/p/${projectKey}/changes/${batchId}`;

/** The items that have changed since the proposal saw them. Any one makes it outdated. */
export const changedSince = (graph: Graph, { basis }: Proposal): Item[] =>
  Object.entries(basis)
    .map(([id, revision]) => ({ item: graph.item(id), revision }))
    .filter(({ item, revision }) => item.revision !== revision)
    .map(({ item }) => item);

export const isOutdated = (graph: Graph, proposal: Proposal): boolean =>
  proposal.status === 'pending' && changedSince(graph, proposal).length > 0;

export const refOf = ({ descriptor }: Proposal): string | undefined =>
  descriptor.op === 'create_item' ? descriptor.ref : undefined;

/** The proposal in the batch that creates the item called `reference`, if it is a ref. */
export const creatorOf = (batch: Proposal[], reference: string): Proposal | undefined =>
  batch.find((proposal) => fold(refOf(proposal) ?? '') === fold(reference));

/** The new items that a link needs. */
export const prerequisitesOf = (batch: Proposal[], proposal: Proposal): Proposal[] =>
  referencesOf(proposal.descriptor).flatMap((reference) => creatorOf(batch, reference) ?? []);

/** The links that need a new item. */
export const dependentsOf = (batch: Proposal[], proposal: Proposal): Proposal[] =>
  refOf(proposal) === undefined ? [] : batch.filter((other) => prerequisitesOf([proposal], other).length > 0);

/** The edit and the new items that share a card with an item's proposal, itself among them. */
export const partnersOf = (batch: Proposal[], proposal: Proposal): Proposal[] =>
  isLink(proposal.descriptor)
    ? []
    : batch.filter(({ card, descriptor }) => card === proposal.card && !isLink(descriptor));

/** What must be accepted with these proposals, or reopened: the new items that links need, and all of a split. */
export function neededBy(batch: Proposal[], chosen: Proposal[]): Proposal[] {
  const items = [...chosen, ...chosen.flatMap((proposal) => prerequisitesOf(batch, proposal))];
  return [...new Set(items.flatMap((proposal) => partnersOf(batch, proposal)))].filter(
    (proposal) => !chosen.includes(proposal),
  );
}
