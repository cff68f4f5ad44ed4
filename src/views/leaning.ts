// Proposals on different cards may have been drafted with each other in mind. Each can be decided by itself, but one
// click must not take the removal or the estimate and leave behind what made it right.
import type { Proposal } from '../proposals/batch.ts';
import { addedStems, droppedInto } from '../proposals/cards.ts';
import type { Draft } from '../proposals/drafts.ts';

/** For a proposal of the batch, those on other cards that it leans on. */
export function leaningIn(batch: Proposal[], drafts: Draft[]): (proposal: Proposal) => Proposal[] {
  const edits = drafts
    .filter(({ item }) => item)
    .map((draft) => ({ ...draft, added: new Set(addedStems(draft.before, draft.after)) }));

  function leansOn(proposal: Proposal): Proposal[] {
    const { descriptor } = proposal;
    const newLinks = (fits: (link: { from: string; linkType: string; to: string }) => boolean) =>
      batch.filter(({ descriptor: other }) => other.op === 'create_link' && fits(other));
    // A link that moves.
    if (descriptor.op === 'remove_link')
      return newLinks(
        ({ from, linkType, to }) =>
          linkType === descriptor.linkType && (from === descriptor.from || to === descriptor.to),
      );
    const edit = edits.find((each) => each.proposal === proposal);
    if (!edit || descriptor.op !== 'update_item') return [];
    // Text that moves to another item, and links such as those of the controls that a residual estimate counts on.
    const isTaken = droppedInto(edit.before, edit.after);
    const takers = edits.filter(({ added }) => isTaken(added)).map((each) => each.proposal);
    return [...takers, ...newLinks(({ to }) => to === descriptor.item)];
  }
  return (proposal) => leansOn(proposal).filter(({ card }) => card !== proposal.card);
}
