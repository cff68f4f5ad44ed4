import { capitalised, listed } from '../../common/text.ts';
import type { Gap } from '../../coverage/gaps.ts';
import { linkText } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { isLink, type LinkDescriptor } from '../../proposals/descriptor.ts';
import type { Card } from '../../views/cards.ts';
import { Differences } from '../ui/diff.tsx';
import { PostButton } from '../ui/forms.tsx';
import { ItemNumber, linkWords } from '../ui/item.tsx';
import { Callout, Facts, Tag, Time } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';
import { STATUS_TONES } from './batch-table.tsx';
import { acceptFormId, CardControls } from './card-controls.tsx';
import { CardLinks, type CardProps, LinkEnds } from './card-links.tsx';
import { DraftBody, DraftHeading, FurtherDraft, Remarks } from './draft.tsx';

function Heading({ card: { lead, drafts } }: { card: Card }) {
  const [draft] = drafts;
  if (draft) {
    return (
      <>
        {drafts.length > 1 && <Tag tone="info">Split in {drafts.length}</Tag>}
        <DraftHeading draft={draft} />
      </>
    );
  }
  const { op, from, linkType, to } = lead.descriptor as LinkDescriptor;
  return (
    <>
      {op === 'remove_link' ? <Tag tone="bad">Remove link</Tag> : <Tag>Link</Tag>} {from} {linkWords(linkType)} {to}
    </>
  );
}

const MOST_EFFECTS = 6;

function Effects({ card: { preview, leansOn } }: { card: Card }) {
  const { graph } = useWorkspace();
  function gaps(list: Gap[] = []): string {
    const of = (existing: boolean) => list.filter(({ item }) => Boolean(graph.find(item.id)) === existing);
    const fresh = [...new Set(of(false).map(({ message }) => message))];
    const lines = of(true).map(({ item, message }) => `${item.number}: ${message}`);
    const more = lines.length > MOST_EFFECTS ? [`and ${lines.length - MOST_EFFECTS} more`] : [];
    return [...lines.slice(0, MOST_EFFECTS), ...more, ...(fresh.length ? [`New item: ${fresh.join(' ')}`] : [])].join(
      '\n',
    );
  }
  const suspect = preview?.suspect.map((link) => linkText(preview.plan, link)) ?? [];
  const lostSupport = leansOn.find(({ status }) => status === 'dismissed');
  return (
    <div class="effects">
      {lostSupport && (
        <Callout tone="warn">
          It was drafted to go with <a href={`#p${lostSupport.card}`}>a proposal that is dismissed</a>. Check that it
          holds without that.
        </Callout>
      )}
      <Facts
        facts={[
          ['Closes gaps', gaps(preview?.closed)],
          ['Opens gaps', gaps(preview?.opened)],
          ['Makes suspect', suspect.length > 0 && listed(suspect, MOST_EFFECTS)],
        ]}
      />
    </div>
  );
}

function Body(props: CardProps) {
  const { lead, drafts, links, brings, outdatedBy, obstacle } = props.card;
  const [first, ...parts] = drafts;
  return (
    <>
      {outdatedBy.map(({ item, changes }) => (
        <Callout tone="warn">
          <p>
            <strong>Outdated.</strong> <ItemNumber item={item} /> {item.archived ? 'was archived' : 'changed'} after
            this was proposed. Check that it still holds, then confirm or dismiss it.
          </p>
          <Differences changes={changes} />
        </Callout>
      ))}
      {obstacle && <Callout tone="bad">This cannot be accepted as it stands. {obstacle}</Callout>}
      {first && <DraftBody draft={first} />}
      {isLink(lead.descriptor) && (
        <>
          <LinkEnds link={lead.descriptor} />
          <Remarks proposal={lead} />
        </>
      )}
      {parts.map((draft) => (
        <FurtherDraft draft={draft} why="Takes over part of it, and is decided with it" />
      ))}
      {links.length > 0 && <CardLinks {...props} />}
      {brings.map((draft) => (
        <FurtherDraft draft={draft} why="Also accepts this from another card, since a link here needs it" />
      ))}
      <Effects card={props.card} />
    </>
  );
}

function Decision({ card: { lead }, path }: CardProps) {
  const { graph, principal } = useWorkspace();
  const { position, status, decidedBy, changedAt, reason, newItemId } = lead;
  return (
    <div class="row controls">
      <span class="muted">
        {capitalised(status)} by {decidedBy}, <Time at={changedAt} />. {reason}
      </span>
      {newItemId && <ItemNumber item={graph.item(newItemId)} />}
      {status === 'dismissed' && can(principal, 'decide') && (
        <PostButton action={`${path}/${position}/reopen`} values={{ position }} data-key="u">
          Reopen
        </PostButton>
      )}
      {status === 'accepted' && can(principal, 'decide') && (
        <PostButton
          action={`${path}/${position}/undo`}
          values={{ position, acceptedAt: changedAt.toISOString() }}
          data-key="u"
        >
          Undo
        </PostButton>
      )}
    </div>
  );
}

export function ProposalCard(props: CardProps) {
  const { principal } = useWorkspace();
  const { card, path } = props;
  const { lead, drafts, links, pending, outdatedBy, obstacle } = card;
  const { position, status } = lead;
  const attributes = {
    id: `p${position}`,
    tabIndex: -1,
    'aria-labelledby': `p${position}-title`,
    // What the script compares, to tell whether a card has changed and how.
    'data-statuses': [lead, ...links, ...card.brings.map(({ proposal }) => proposal)].map((each) => each.status).join(),
    'data-footing': [...outdatedBy.map(({ item }) => item.revision), obstacle].join(),
  };
  const head = (
    <>
      <h3 id={`p${position}-title`}>
        <Heading card={card} />
      </h3>
      {status !== 'pending' && (
        <Tag tone={STATUS_TONES[status]}>
          {drafts.some(({ final }) => final) ? 'Edited and accepted' : capitalised(status)}
        </Tag>
      )}
    </>
  );
  if (pending.length === 0) {
    return (
      <article class={`card decided ${status}`} {...attributes}>
        <details>
          <summary class="card-head">{head}</summary>
          <Body {...props} />
        </details>
        <Decision {...props} />
      </article>
    );
  }
  const decides = can(principal, 'decide');
  return (
    <article class="card pending" {...attributes}>
      {/* Enter in a field presses its form's first button, which must not be a link's. */}
      {decides && <button type="submit" form={acceptFormId(card)} hidden />}
      <div class="card-head">{head}</div>
      <Body {...props} />
      {decides && <CardControls card={card} path={path} />}
    </article>
  );
}
