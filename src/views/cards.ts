// A batch as a reviewer meets it: what is decided together as one card, and what accepting each card would do.
import { attempt, Refusal } from '../common/errors.ts';
import { type Consequences, consequencesOf } from '../coverage/consequences.ts';
import { type Difference, differences } from '../graph/content.ts';
import type { Item } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import type { Workspace } from '../graph/workspace.ts';
import { planAcceptance } from '../proposals/acceptance.ts';
import { changedSince, neededBy, type Proposal } from '../proposals/batch.ts';
import { isLink } from '../proposals/descriptor.ts';
import { type Draft, draftOf } from '../proposals/drafts.ts';
import { originsOf } from '../proposals/origins.ts';
import { leaningIn } from './leaning.ts';

export interface Card {
  lead: Proposal;
  /** None for a link, one for a new item or an edit, and more for a split. */
  drafts: Draft[];
  /** The links of its new items. */
  links: Proposal[];
  pending: Proposal[];
  /** What accepting this card takes with it from other cards. */
  brings: Draft[];
  /** Proposals on other cards that it was drafted to go with, and that are not accepted. */
  leansOn: Proposal[];
  /** What has changed under all of those since they were proposed. */
  outdatedBy: { item: Item; changes: Difference[] }[];
  preview?: Consequences & { plan: Plan };
  /** Why it cannot be accepted as the project now stands. */
  obstacle?: string;
}

export async function cardsOf({ db, graph }: Workspace, proposals: Proposal[]): Promise<Card[]> {
  const origins = await originsOf(db, graph, proposals);
  const drafts = new Map(proposals.map((proposal) => [proposal, draftOf(graph, proposal, origins)]));
  const draftsOf = (some: Proposal[]) => some.flatMap((proposal) => drafts.get(proposal) ?? []);
  const isPending = ({ status }: Proposal) => status === 'pending';
  const leansOn = leaningIn(proposals, draftsOf(proposals));

  function cardOf(lead: Proposal): Card {
    const others = proposals.filter((proposal) => proposal.card === lead.position && proposal !== lead);
    const pending = [lead, ...others].filter(isPending);
    const brought = neededBy(proposals, pending).filter(isPending);
    const accepted = [...pending, ...brought];
    const changed = new Map(
      accepted.flatMap((proposal) => changedSince(graph, proposal).map((item) => [item, proposal] as const)),
    );
    const card = {
      lead,
      drafts: draftsOf([lead, ...others]),
      links: others.filter(({ descriptor }) => isLink(descriptor)),
      pending,
      brings: draftsOf(brought),
      leansOn: pending.flatMap(leansOn).filter(({ status }) => status !== 'accepted'),
      outdatedBy: [...changed].map(([item, proposal]) => ({
        item,
        changes: differences(graph.project.itemType(item.type), origins.asSeen(item, proposal), item),
      })),
    };
    if (pending.length === 0) return card;
    const staged = attempt(() => planAcceptance(graph, proposals, accepted, origins));
    return staged instanceof Refusal
      ? { ...card, obstacle: staged.message }
      : { ...card, preview: { ...consequencesOf(staged.plan), plan: staged.plan } };
  }
  return proposals.filter(({ position, card }) => position === card).map(cardOf);
}

/** The proposals that one click may accept: on cards that pass `test`, and that need nothing that doesn't. */
export function acceptableTogether(cards: Card[], test: (card: Card) => boolean): Card[] {
  let chosen = cards.filter(
    (card) => card.pending.length > 0 && !card.obstacle && card.outdatedBy.length === 0 && test(card),
  );
  for (let size = -1; size !== chosen.length; ) {
    size = chosen.length;
    const taken = new Set(chosen.flatMap((card) => card.pending));
    chosen = chosen.filter((card) =>
      [...card.brings.map(({ proposal }) => proposal), ...card.leansOn].every((proposal) => taken.has(proposal)),
    );
  }
  return chosen;
}

export const isFlagged = (card: Card): boolean => card.pending.some((proposal) => proposal.flags.length > 0);
