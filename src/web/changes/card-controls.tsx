import { NO_CONTENT } from '../../graph/content.ts';
import type { Proposal } from '../../proposals/batch.ts';
import { proposedContent } from '../../proposals/descriptor.ts';
import type { Card } from '../../review/cards.ts';
import { FoldedForm, Input, PostButton, Submit } from '../ui/forms.tsx';
import { ItemFields } from '../ui/item.tsx';
import { useWorkspace } from '../visit.ts';

const QUICK_REASONS = ['Already covered', 'Not correct', 'Out of scope', 'Too vague'];

export const positionsOf = (proposals: Proposal[]): number[] => proposals.map(({ position }) => position);

/** An outdated card's forms carry the revisions that it showed, so that only those are confirmed. */
const confirmationsOf = ({ outdatedBy }: Card): string[] => outdatedBy.map(({ item }) => `${item.id}:${item.revision}`);

export function DismissForm({
  action,
  proposals,
  summary,
  shortcut,
}: {
  action: string;
  proposals: Proposal[];
  summary: string;
  shortcut?: string;
}) {
  return (
    <FoldedForm
      summary={
        <>
          {summary} {shortcut && <kbd>{shortcut}</kbd>}
        </>
      }
      shortcut={shortcut}
      action={action}
      values={{ position: positionsOf(proposals) }}
    >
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
  const { project } = useWorkspace().graph;
  const { lead, pending, edit, obstacle, outdatedBy } = card;
  const { descriptor, position } = lead;
  const values = { position: positionsOf(pending), confirmed: confirmationsOf(card) };
  const type = project.findItemType(descriptor.op === 'create_item' ? descriptor.type : (edit?.item.type ?? ''));
  const content = descriptor.op === 'create_item' ? proposedContent(descriptor) : (edit?.after ?? NO_CONTENT);
  const verb = outdatedBy.length ? 'Confirm and accept' : 'Accept';
  return (
    <div class="row controls">
      {!obstacle && (
        <PostButton
          action={`${path}/${position}/accept`}
          values={values}
          tone="primary"
          data-key={outdatedBy.length ? undefined : 'a'}
        >
          {verb} {outdatedBy.length === 0 && <kbd>a</kbd>}
        </PostButton>
      )}
      {type && lead.status === 'pending' && (
        <FoldedForm
          summary={
            <>
              Edit <kbd>e</kbd>
            </>
          }
          shortcut="e"
          action={`${path}/${position}/edit`}
          values={values}
        >
          <ItemFields type={type} content={content} />
          <Submit>{verb} with these edits</Submit>
        </FoldedForm>
      )}
      <DismissForm action={`${path}/${position}/dismiss`} proposals={pending} summary="Dismiss" shortcut="d" />
    </div>
  );
}
