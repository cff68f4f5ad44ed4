import { listed } from '../../common/text.ts';
import { differences, NO_CONTENT } from '../../graph/content.ts';
import type { Gap } from '../../graph/gaps.ts';
import { labelOf, linkText } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { creatorOf, type Flag, type Proposal } from '../../proposals/batch.ts';
import { isLink, type LinkDescriptor, proposedContent } from '../../proposals/descriptor.ts';
import type { Card } from '../../review/cards.ts';
import { Differences, Marked } from '../ui/diff.tsx';
import { PostButton } from '../ui/forms.tsx';
import { ItemContent, ItemLink, ItemNumber, linkWords, RiskVerdicts } from '../ui/item.tsx';
import { Callout, Facts, Tag, Time } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';
import { STATUS_TONES } from './batch-table.tsx';
import { CardControls } from './card-controls.tsx';

interface Props {
  card: Card;
  proposals: Proposal[];
  /** The batch's path. */
  path: string;
}

const FLAG_NAMES: Record<Flag['code'], string> = {
  'unsourced-value': 'Unsourced value',
  'changed-value': 'Changed value',
  duplicate: 'Duplicate',
  'previously-dismissed': 'Dismissed before',
  wording: 'Wording',
  unlinked: 'Not linked',
};

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const draftLabel = ({ descriptor, edited: kept }: Proposal) => {
  const final = kept ?? descriptor;
  return isLink(final) ? '' : labelOf(proposedContent(final));
};

function End({ reference, card, proposals }: Omit<Props, 'path'> & { reference: string }) {
  const { graph } = useWorkspace();
  const creator = creatorOf(proposals, reference);
  if (creator === card.lead) return <span class="muted">this item</span>;
  const item = creator ? graph.find(creator.newItemId ?? '') : graph.find(reference);
  return item ? (
    <ItemLink item={item} />
  ) : (
    <span>
      <Tag tone="info">New</Tag> {creator && draftLabel(creator)}
    </span>
  );
}

const LinkSentence = ({ link, ...within }: Omit<Props, 'path'> & { link: LinkDescriptor }) => (
  <>
    <End reference={link.from} {...within} /> <span class="link-type">{linkWords(link.linkType)}</span>{' '}
    <End reference={link.to} {...within} />
  </>
);

function Heading({ card }: Omit<Props, 'path'>) {
  const { graph } = useWorkspace();
  const { descriptor, newItemId, flags, edited: kept } = card.lead;
  if (isLink(descriptor)) {
    const removal = descriptor.op === 'remove_link';
    return (
      <>
        <Tag tone={removal ? 'bad' : 'neutral'}>{removal ? 'Remove link' : 'Link'}</Tag> {descriptor.from}{' '}
        {linkWords(descriptor.linkType)} {descriptor.to}
      </>
    );
  }
  if (descriptor.op === 'update_item')
    return (
      <>
        <Tag>Edit</Tag> {descriptor.item} <bdi>{labelOf(graph.require(descriptor.item))}</bdi>
      </>
    );
  const kind = graph.project.findItemType(descriptor.type)?.name.toLowerCase() ?? descriptor.type;
  const title = kept || !descriptor.title ? draftLabel(card.lead) : descriptor.title;
  return (
    <>
      <Tag>{newItemId ? graph.item(newItemId).number : `New ${kind}`}</Tag>{' '}
      <bdi>
        <Marked text={title} marks={flags.flatMap((flag) => flag.marks ?? [])} />
      </bdi>
    </>
  );
}

function Proposed({ card }: Omit<Props, 'path'>) {
  const { graph } = useWorkspace();
  const { descriptor, flags, edited: kept } = card.lead;
  const marks = flags.flatMap((flag) => flag.marks ?? []);
  if (isLink(descriptor)) {
    const ends = [descriptor.from, descriptor.to].flatMap((number) => graph.find(number) ?? []);
    return (
      <Facts
        facts={ends.map((item, at) => [
          at ? capitalised(linkWords(descriptor.linkType)) : 'This item',
          <>
            <ItemLink item={item} />
            {item.title && <p class="muted">{item.description.slice(0, 600)}</p>}
          </>,
        ])}
      />
    );
  }
  const type = graph.project.findItemType(
    descriptor.op === 'create_item' ? descriptor.type : (card.edit?.item.type ?? ''),
  );
  if (!type) return <pre>{JSON.stringify(descriptor, null, 2)}</pre>;
  const proposed = card.edit?.after ?? { ...NO_CONTENT, ...proposedContent(descriptor) };
  const final = kept && !isLink(kept) && { ...proposed, ...proposedContent(kept), extra: proposed.extra };
  return (
    <>
      {card.edit ? (
        <>
          <Differences changes={differences(type, card.edit.before, proposed)} marks={marks} />
          <RiskVerdicts item={{ type: type.slug, fields: proposed.fields }} />
        </>
      ) : (
        <ItemContent type={type} content={proposed} marks={marks} />
      )}
      {final && (
        <Callout tone="info">
          <p>The reviewer changed it before accepting:</p>
          <Differences changes={differences(type, proposed, final)} />
        </Callout>
      )}
    </>
  );
}

function CardLinks({ card, proposals, path }: Props) {
  const { principal } = useWorkspace();
  const button = (link: Proposal, verb: string) => (
    <PostButton action={`${path}/${link.position}/${verb}`} values={{ position: link.position }} tone="quiet">
      {capitalised(verb)} link
    </PostButton>
  );
  return (
    <ul class="card-links">
      {card.links.map((link) => (
        <li class={link.status}>
          <span>
            <LinkSentence link={link.descriptor as LinkDescriptor} card={card} proposals={proposals} />
            {link.descriptor.rationale && <bdi class="rationale">{link.descriptor.rationale}</bdi>}
          </span>
          <span class="row">
            {link.status !== 'pending' && <Tag tone={STATUS_TONES[link.status]}>{capitalised(link.status)}</Tag>}
            {can(principal, 'decide') && link.status === 'pending' && card.pending.length > 1 && (
              <>
                {card.outdatedBy.length === 0 && button(link, 'accept')}
                {button(link, 'dismiss')}
              </>
            )}
            {can(principal, 'decide') &&
              link.status === 'dismissed' &&
              card.lead.status !== 'dismissed' &&
              button(link, 'reopen')}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Effects({ card: { preview, brings } }: { card: Card }) {
  const { graph } = useWorkspace();
  if (!preview) return null;
  const gaps = (list: Gap[]) => {
    const sentences = (existing: boolean) => list.filter(({ item }) => Boolean(graph.find(item.id)) === existing);
    const fresh = sentences(false).map(({ message }) => message);
    return [
      ...sentences(true).map(({ item, message }) => `${item.number}: ${message}`),
      ...(fresh.length ? [`New item: ${[...new Set(fresh)].join(' ')}`] : []),
    ]
      .slice(0, 6)
      .join('\n');
  };
  return (
    <div class="effects">
      <Facts
        facts={[
          [
            'Also accepts',
            brings.length > 0 && (
              <strong>{listed(brings.map((each) => `“${draftLabel(each)}”`))}, which a link here needs</strong>
            ),
          ],
          ['Closes gaps', gaps(preview.closed)],
          ['Opens gaps', gaps(preview.opened)],
          [
            'Makes suspect',
            preview.suspect.length > 0 &&
              listed(
                preview.suspect.map((link) => linkText(preview.plan, link)),
                6,
              ),
          ],
        ]}
      />
    </div>
  );
}

function Body(props: Props) {
  const { lead, links, outdatedBy, obstacle } = props.card;
  const flags = [lead, ...links].flatMap((proposal) => proposal.flags);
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
      <Proposed {...props} />
      {links.length > 0 && <CardLinks {...props} />}
      {lead.descriptor.rationale && (
        <p class="rationale">
          <span>Why</span> <bdi>{lead.descriptor.rationale}</bdi>
        </p>
      )}
      {flags.length > 0 && (
        <ul class="flags">
          {flags.map(({ code, message }) => (
            <li>
              <Tag tone="warn">{FLAG_NAMES[code]}</Tag> {message}
            </li>
          ))}
        </ul>
      )}
      <Effects card={props.card} />
    </>
  );
}

export function ProposalCard(props: Props) {
  const { graph, principal } = useWorkspace();
  const { card, path } = props;
  const { position, status, decidedBy, changedAt, reason, newItemId, edited: kept } = card.lead;
  const attributes = { id: `p${position}`, tabIndex: -1, 'aria-labelledby': `p${position}-title` };
  const heading = (
    <h3 id={`p${position}-title`}>
      <Heading {...props} />
    </h3>
  );
  if (card.pending.length > 0) {
    return (
      <article class="card pending" {...attributes}>
        <div class="card-head">
          {heading}
          {status !== 'pending' && <Tag tone={STATUS_TONES[status]}>{capitalised(status)}</Tag>}
        </div>
        <Body {...props} />
        {can(principal, 'decide') && <CardControls card={card} path={path} />}
      </article>
    );
  }
  return (
    <article class={`card decided ${status}`} {...attributes}>
      <details>
        <summary class="card-head">
          {heading}
          <Tag tone={STATUS_TONES[status]}>{kept ? 'Edited and accepted' : capitalised(status)}</Tag>
        </summary>
        <Body {...props} />
        <div class="row controls">
          <span class="muted">
            {capitalised(status)} by {decidedBy}, <Time at={changedAt} />. {reason}
          </span>
          {newItemId && <ItemNumber item={graph.item(newItemId)} />}
          {status === 'dismissed' && can(principal, 'decide') && (
            <PostButton action={`${path}/${position}/reopen`} values={{ position }}>
              Reopen
            </PostButton>
          )}
        </div>
      </details>
    </article>
  );
}
