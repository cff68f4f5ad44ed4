import { pageOf } from '../../common/paging.ts';
import { sha256 } from '../../common/text.ts';
import { differences } from '../../graph/content.ts';
import { type Item, isSuspect, type Link, linkKey, otherEnd } from '../../graph/item.ts';
import { MATCHES_NO_TEXT } from '../../graph/plan.ts';
import { revisionAt } from '../../graph/repository.ts';
import { can } from '../../identity/principal.ts';
import { clearSuspect, type LinkEnds, removeLink } from '../../review/edit.ts';
import { linksInOrder } from '../../search/search.ts';
import { itemPath } from '../paths.ts';
import { Differences } from '../ui/diff.tsx';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Form, LinkButton, Submit } from '../ui/forms.tsx';
import { ItemLink, linkWords } from '../ui/item.tsx';
import { Callout, PagedTable, Section, Tag, Why } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { Neighbourhood } from './neighbourhood.tsx';

export async function linksSection({ workspace, query }: ProjectVisit, item: Item) {
  const { db, graph, principal } = workspace;
  const { project } = graph;
  const editable = can(principal, 'decide');
  const window = query.window(30, 'links');
  const links = linksInOrder(graph, item);
  const page = pageOf(links, window);
  // An address for each link, so that what was typed for one never shows beside another.
  const path = (link: Link, verb: string) =>
    itemPath(workspace, item, `/links/${sha256(linkKey(link)).slice(0, 12)}/${verb}`);
  const ends = (link: Link) => ({ from: link.fromId, linkType: link.type, to: link.toId });

  const textKey = (link: Link) => `${link.toId} ${link.toRevision}`;
  const suspects = new Map(page.rows.filter((link) => isSuspect(graph, link)).map((link) => [textKey(link), link]));
  const linkedTexts = new Map(
    await Promise.all(
      [...suspects].map(
        async ([key, link]) => [key, await revisionAt(db, project.id, link.toId, link.toRevision)] as const,
      ),
    ),
  );

  function Suspicion({ link }: { link: Link }) {
    const target = graph.item(link.toId);
    const changes = differences(project.itemType(target.type), linkedTexts.get(textKey(link)) ?? target, target);
    return (
      <Callout tone="warn">
        <p>
          {link.fingerprint === MATCHES_NO_TEXT
            ? 'This link was already suspect when it was imported.'
            : `${target.number} has changed since this link was made${changes.length ? ':' : ', and was changed back.'}`}
        </p>
        <Differences changes={changes} />
        {editable && (
          <Form action={path(link, 'clear')} class="row filters" values={{ ...ends(link), revision: target.revision }}>
            <Input name="reason" label="Why the link still holds" required />
            <Submit tone="plain">Clear suspicion</Submit>
          </Form>
        )}
      </Callout>
    );
  }

  return (
    <Section title="Links" total={links.length}>
      {links.length > 0 && (
        <div class="panel figure">
          <Neighbourhood item={item} links={links} />
        </div>
      )}
      <PagedTable
        page={page}
        window={window}
        name="links"
        empty="Nothing is linked to this item."
        columns={[
          [
            'This item',
            (link) => (link.fromId === item.id ? linkWords(link.type) : project.linkType(link.type).inverse),
            'tight',
          ],
          [
            'Other item',
            (link) => (
              <>
                <ItemLink item={otherEnd(graph, link, item.id)} />
                {link.rationale && <Why>{link.rationale}</Why>}
                {isSuspect(graph, link) && (
                  <>
                    {' '}
                    <Tag tone="warn">Suspect</Tag>
                    <Suspicion link={link} />
                  </>
                )}
              </>
            ),
          ],
          [
            'Remove',
            (link) =>
              editable && (
                <FoldedForm summary="Remove" action={path(link, 'remove')} values={ends(link)}>
                  <Input name="reason" label="Reason" />
                  <Submit tone="danger">Remove link</Submit>
                </FoldedForm>
              ),
            'controls',
          ],
        ]}
      />
      {editable && !item.archived && <LinkButton href={itemPath(workspace, item, '/new-link')}>Add a link</LinkButton>}
    </Section>
  );
}

export const postedEnds = ({ form }: ProjectVisit): LinkEnds => ({
  from: form.get('from'),
  linkType: form.get('linkType'),
  to: form.get('to'),
});

export const postRemoval = (visit: ProjectVisit): Promise<void> =>
  removeLink(visit.workspace, postedEnds(visit), visit.form.get('reason'));

export const postClearance = (visit: ProjectVisit): Promise<void> =>
  clearSuspect(visit.workspace, postedEnds(visit), Number(visit.form.get('revision')), visit.form.get('reason'));
