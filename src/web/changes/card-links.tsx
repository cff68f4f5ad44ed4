import { capitalised } from '../../common/text.ts';
import { labelOf } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { creatorOf, type Proposal } from '../../proposals/batch.ts';
import { isLink, type LinkDescriptor, proposedContent } from '../../proposals/descriptor.ts';
import type { Card } from '../../views/cards.ts';
import { PostButton, Submit } from '../ui/forms.tsx';
import { ItemContent, ItemLink, linkWords } from '../ui/item.tsx';
import { Facts, Tag } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';
import { STATUS_TONES } from './batch-table.tsx';
import { acceptFormId } from './card-controls.tsx';
import { Flags } from './draft.tsx';

export interface CardProps {
  card: Card;
  proposals: Proposal[];
  /** The batch's path. */
  path: string;
}

function End({ reference, card, proposals }: CardProps & { reference: string }) {
  const { graph } = useWorkspace();
  const creator = creatorOf(proposals, reference);
  if (creator === card.lead) return <span class="muted">this item</span>;
  const item = graph.find(creator ? (creator.newItemId ?? '') : reference);
  if (item) return <ItemLink item={item} />;
  return (
    <span>
      <Tag tone="info">New</Tag>{' '}
      {creator && !isLink(creator.descriptor) && labelOf(proposedContent(creator.descriptor))}
    </span>
  );
}

/** The two items of a link that is a card by itself, with enough of their text to judge it by. */
export function LinkEnds({ link }: { link: LinkDescriptor }) {
  const { graph } = useWorkspace();
  const ends = [link.from, link.to].flatMap((number) => graph.find(number) ?? []);
  return (
    <Facts
      facts={ends.map((item, at) => [
        at ? capitalised(linkWords(link.linkType)) : 'This item',
        <>
          <ItemLink item={item} />
          {item.description !== labelOf(item) && (
            <ItemContent
              type={graph.project.itemType(item.type)}
              content={{ ...item, fields: {}, extra: {} }}
              most={2000}
            />
          )}
        </>,
      ])}
    />
  );
}

function LinkButtons({ link, card, path }: CardProps & { link: Proposal }) {
  const button = (verb: string) => (
    <PostButton action={`${path}/${link.position}/${verb}`} values={{ position: link.position }} tone="quiet">
      {capitalised(verb)} link
    </PostButton>
  );
  if (link.status === 'dismissed') return card.lead.status === 'dismissed' ? null : button('reopen');
  if (link.status !== 'pending' || card.pending.length < 2) return null;
  return (
    <>
      {card.outdatedBy.length === 0 && (
        <Submit tone="quiet" form={acceptFormId(card)} name="only" value={String(link.position)}>
          Accept link
        </Submit>
      )}
      {button('dismiss')}
    </>
  );
}

export function CardLinks(props: CardProps) {
  const { principal } = useWorkspace();
  return (
    <ul class="card-links">
      {props.card.links.map((link) => {
        const { from, linkType, to, rationale } = link.descriptor as LinkDescriptor;
        return (
          <li class={link.status}>
            <div>
              <End reference={from} {...props} /> <span class="link-type">{linkWords(linkType)}</span>{' '}
              <End reference={to} {...props} />
              {rationale && <bdi class="rationale">{rationale}</bdi>}
              <Flags flags={link.flags} />
            </div>
            <div class="row">
              {link.status !== 'pending' && <Tag tone={STATUS_TONES[link.status]}>{capitalised(link.status)}</Tag>}
              {can(principal, 'decide') && <LinkButtons link={link} {...props} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
