import { differences } from '../../graph/content.ts';
import { labelOf } from '../../graph/item.ts';
import type { Flag, Proposal } from '../../proposals/batch.ts';
import type { Draft } from '../../proposals/drafts.ts';
import { Differences, Marked } from '../ui/diff.tsx';
import { ItemContent, RiskVerdicts } from '../ui/item.tsx';
import { Callout, Tag, Why } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';

const FLAG_NAMES: Record<Flag['code'], string> = {
  'unsourced-value': 'Unsourced value',
  'changed-value': 'Changed value',
  duplicate: 'Duplicate',
  'previously-dismissed': 'Dismissed before',
  wording: 'Wording',
  'dropped-text': 'Drops text',
  unlinked: 'Not linked',
};

const marksOf = ({ flags }: Proposal) => flags.flatMap((flag) => flag.marks ?? []);

export const draftName = ({ item, after, final }: Draft): string =>
  item ? `Edit of ${item.number}` : labelOf(final ?? after);

export function DraftHeading({ draft }: { draft: Draft }) {
  const { graph } = useWorkspace();
  const { proposal, type, item, after, final } = draft;
  if (item) {
    return (
      <>
        <Tag>Edit</Tag> {item.number} <bdi>{labelOf(item)}</bdi>
      </>
    );
  }
  const kind = type?.name.toLowerCase() ?? proposal.newType;
  return (
    <>
      <Tag>{proposal.newItemId ? graph.item(proposal.newItemId).number : `New ${kind}`}</Tag>{' '}
      <bdi>
        <Marked text={(final ?? after).title || draftName(draft)} marks={marksOf(proposal)} />
      </bdi>
    </>
  );
}

/** A proposal's rationale and flags. */
export const Remarks = ({ proposal: { descriptor, flags } }: { proposal: Proposal }) => (
  <>
    {descriptor.rationale && <Why>{descriptor.rationale}</Why>}
    <Flags flags={flags} />
  </>
);

export const Flags = ({ flags }: { flags: Flag[] }) =>
  flags.length > 0 ? (
    <ul class="flags">
      {flags.map(({ code, message }) => (
        <li>
          <Tag tone="warn">{FLAG_NAMES[code]}</Tag> {message}
        </li>
      ))}
    </ul>
  ) : null;

export function DraftBody({ draft: { proposal, type, item, before, after, final } }: { draft: Draft }) {
  if (!type) return <pre>{JSON.stringify(proposal.descriptor, null, 2)}</pre>;
  const marks = marksOf(proposal);
  return (
    <>
      {item ? (
        <>
          <Differences changes={differences(type, before, after)} marks={marks} />
          <RiskVerdicts item={{ type: type.slug, fields: after.fields }} />
        </>
      ) : (
        <ItemContent type={type} content={after} marks={marks} />
      )}
      {final && (
        <Callout tone="info">
          <p>The reviewer changed it before accepting:</p>
          <Differences changes={differences(type, after, final)} />
        </Callout>
      )}
      <Remarks proposal={proposal} />
    </>
  );
}

/** A draft that is decided with a card, but does not head it. */
export const FurtherDraft = ({ draft, why }: { draft: Draft; why: string }) => (
  <div class="further stack">
    <p class="eyebrow">{why}</p>
    <h4>
      <DraftHeading draft={draft} />
    </h4>
    <DraftBody draft={draft} />
  </div>
);
