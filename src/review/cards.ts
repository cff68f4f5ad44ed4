// A batch as a reviewer meets it: each new item with its links as one card, and what accepting each would do.
import { attempt, Refusal } from '../common/errors.ts';
import { type Consequences, consequencesOf } from '../graph/consequences.ts';
import { type Difference, differences, edited } from '../graph/content.ts';
import type { Content, Item } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import { revisionAt } from '../graph/repository.ts';
import type { Workspace } from '../graph/workspace.ts';
import { changedSince, type Proposal, prerequisitesOf } from '../proposals/batch.ts';
import { stage } from './stage.ts';

export interface Card {
  lead: Proposal;
  links: Proposal[];
  pending: Proposal[];
  /** New items on other cards that accepting this one brings with it. */
  brings: Proposal[];
  /** What has changed under the pending proposals since they were made. */
  outdatedBy: { item: Item; changes: Difference[] }[];
  preview?: Consequences & { plan: Plan };
  /** Why it cannot be accepted as the project now stands. */
  obstacle?: string;
  /** For an edit: the item, and its text without and with the edit. */
  edit?: { item: Item; before: Content; after: Content };
}

export async function cardsOf({ db, graph }: Workspace, proposals: Proposal[]): Promise<Card[]> {
  const { project } = graph;
  const revisions = new Map<string, Promise<Content | undefined>>();
  function asProposed(item: Item, { basis }: Proposal): Promise<Content | undefined> {
    const key = `${item.id} ${basis[item.id]}`;
    if (!revisions.has(key)) revisions.set(key, revisionAt(db, project.id, item.id, basis[item.id] ?? item.revision));
    return revisions.get(key) as Promise<Content | undefined>;
  }

  async function editOf(lead: Proposal): Promise<Card['edit']> {
    const { descriptor } = lead;
    if (descriptor.op !== 'update_item') return undefined;
    const item = graph.require(descriptor.item);
    const before = lead.status === 'pending' ? item : ((await asProposed(item, lead)) ?? item);
    const after = attempt(() => edited(project, project.itemType(item.type), before, descriptor));
    return after instanceof Refusal ? undefined : { item, before, after };
  }

  async function cardOf(lead: Proposal, links: Proposal[]): Promise<Card> {
    const pending = [lead, ...links].filter(({ status }) => status === 'pending');
    const needed = new Set(pending.flatMap((proposal) => prerequisitesOf(proposals, proposal)));
    const brings = [...needed].filter((proposal) => proposal !== lead && proposal.status === 'pending');
    const changed = new Map(
      pending.flatMap((proposal) => changedSince(graph, proposal).map((item) => [item, proposal] as const)),
    );
    const outdatedBy = await Promise.all(
      [...changed].map(async ([item, proposal]) => ({
        item,
        changes: differences(project.itemType(item.type), (await asProposed(item, proposal)) ?? item, item),
      })),
    );
    const card = { lead, links, pending, brings, outdatedBy, edit: await editOf(lead) };
    if (pending.length === 0) return card;
    const staged = attempt(() => stage(graph, proposals, [...pending, ...brings]));
    return staged instanceof Refusal
      ? { ...card, obstacle: staged.message }
      : { ...card, preview: { ...consequencesOf(staged.plan), plan: staged.plan } };
  }

  const owners = new Map(proposals.map((proposal) => [proposal, prerequisitesOf(proposals, proposal)[0]]));
  const leads = proposals.filter((proposal) => !owners.get(proposal));
  return Promise.all(
    leads.map((lead) =>
      cardOf(
        lead,
        proposals.filter((proposal) => owners.get(proposal) === lead),
      ),
    ),
  );
}

/** The proposals that one click may accept: on cards that pass `test`, and that bring in nothing that doesn't. */
export function acceptableTogether(cards: Card[], test: (card: Card) => boolean): Card[] {
  let chosen = cards.filter(
    (card) => card.pending.length > 0 && !card.obstacle && card.outdatedBy.length === 0 && test(card),
  );
  for (let size = -1; size !== chosen.length; ) {
    size = chosen.length;
    const leads = new Set(chosen.map((card) => card.lead));
    chosen = chosen.filter((card) => card.brings.every((proposal) => leads.has(proposal)));
  }
  return chosen;
}

export const isFlagged = (card: Card): boolean => card.pending.some((proposal) => proposal.flags.length > 0);
