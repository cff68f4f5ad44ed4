import type { Proposal } from '../../proposals/batch.ts';
import type { Card } from '../../views/cards.ts';
import { typedNames } from '../form/typed.ts';
import { ItemFields } from '../items/item-fields.tsx';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Form, Submit, useRefused } from '../ui/forms.tsx';
import { useVisit } from '../visit.ts';
import { draftName } from './draft.tsx';

const QUICK_REASONS = ['Already covered', 'Not correct', 'Out of scope', 'Too vague'];

export const positionsOf = (proposals: Proposal[]): number[] => proposals.map(({ position }) => position);

/** Begins the names of a draft's fields, since a card may hold several drafts. */
export const fieldPrefix = ({ position }: Proposal): string => `p${position}.`;

/** Every button that accepts anything on a card sends this one form, so none can leave an edit behind. */
export const acceptFormId = ({ lead }: Card): string => `p${lead.position}-accept`;

/** An outdated card's form carries the revisions that it showed, so that only those are confirmed. */
const confirmationsOf = ({ outdatedBy }: Card): string[] => outdatedBy.map(({ item }) => `${item.id}:${item.revision}`);

interface DismissProps {
  action: string;
  proposals: Proposal[];
  summary: string;
  shortcut?: string;
}

export function DismissForm({ action, proposals, summary, shortcut }: DismissProps) {
  return (
    <FoldedForm summary={summary} shortcut={shortcut} action={action} values={{ position: positionsOf(proposals) }}>
      <div class="row filters">
        <Input name="reason" label="Reason" placeholder="The next brief learns from it" />
        <Submit tone="danger">{summary}</Submit>
      </div>
      <div class="row">
        {QUICK_REASONS.map((reason) => (
          <Submit tone="quiet" name="quickReason" value={reason}>
            {reason}
          </Submit>
        ))}
      </div>
    </FoldedForm>
  );
}

export function CardControls({ card, path }: { card: Card; path: string }) {
  const { lead, pending, brings, obstacle, outdatedBy } = card;
  const brought = positionsOf(brings.map(({ proposal }) => proposal));
  const form = {
    id: acceptFormId(card),
    action: `${path}/${lead.position}/accept`,
    values: { position: positionsOf(pending), brings: brought, confirmed: confirmationsOf(card) },
  };
  const hasTyping = typedNames(useVisit().form).length > 0;
  const reopened = useRefused(form.action) && hasTyping;
  const drafts = card.drafts.filter(({ proposal }) => proposal.status === 'pending');
  const verb = outdatedBy.length ? 'Confirm and accept' : 'Accept';
  return (
    <div class="row controls">
      {!obstacle && (
        <Submit form={form.id} data-key={outdatedBy.length ? undefined : 'a'}>
          {verb} {outdatedBy.length === 0 && <kbd>a</kbd>}
        </Submit>
      )}
      {drafts.length === 0 ? (
        <Form {...form} class="unseen" />
      ) : (
        <FoldedForm {...form} summary="Edit" shortcut="e" open={reopened}>
          {drafts.map((draft) => (
            <fieldset class="stack">
              {drafts.length > 1 && <legend>{draftName(draft)}</legend>}
              {draft.type && (
                <ItemFields type={draft.type} content={draft.after} prefix={fieldPrefix(draft.proposal)} />
              )}
            </fieldset>
          ))}
          <div class="row">
            <Submit>{verb} with these edits</Submit>
            <button type="button" class="button plain needs-script" data-discard>
              Discard the edits
            </button>
          </div>
        </FoldedForm>
      )}
      <DismissForm action={`${path}/${lead.position}/dismiss`} proposals={pending} summary="Dismiss" shortcut="d" />
    </div>
  );
}
