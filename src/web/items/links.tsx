import { pageOf } from '../../common/paging.ts';
import { differences } from '../../graph/content.ts';
import { type Item, isSuspect, type Link, otherEnd } from '../../graph/item.ts';
import { revisionAt } from '../../graph/repository.ts';
import { linksInOrder } from '../../graph/search.ts';
import { can } from '../../identity/principal.ts';
import { addLink, clearSuspect, type LinkEnds, removeLink } from '../../review/edit.ts';
import { itemPath } from '../paths.ts';
import { Differences } from '../ui/diff.tsx';
import { FoldedForm, Form, Input, Select, Submit } from '../ui/forms.tsx';
import { ItemLink, linkWords } from '../ui/item.tsx';
import { Callout, PagedTable, Section, Tag } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { Neighbourhood } from './neighbourhood.tsx';

export async function linksSection({ workspace, query }: ProjectVisit, item: Item) {
  const { db, graph, principal } = workspace;
  const { project } = graph;
  const editable = can(principal, 'decide');
  const window = query.window(30, 'links');
  const links = linksInOrder(graph, item);
  const page = pageOf(links, window);
  const path = (index: number, verb: string) => itemPath(workspace, item, `/links/${index}/${verb}`);
  const ends = (link: Link) => ({ from: link.fromId, linkType: link.type, to: link.toId });

  const baselineKey = (link: Link) => `${link.toId} ${link.toRevision}`;
  const suspects = new Map(page.rows.filter((link) => isSuspect(graph, link)).map((link) => [baselineKey(link), link]));
  const baselines = new Map(
    await Promise.all(
      [...suspects].map(
        async ([key, link]) => [key, await revisionAt(db, project.id, link.toId, link.toRevision)] as const,
      ),
    ),
  );

  function Suspicion({ link, index }: { link: Link; index: number }) {
    const target = graph.item(link.toId);
    const changes = differences(project.itemType(target.type), baselines.get(baselineKey(link)) ?? target, target);
    return (
      <Callout tone="warn">
        <p>
          {changes.length
            ? `${target.number} has changed since this link was made:`
            : 'This link was already suspect when it was imported.'}
        </p>
        <Differences changes={changes} />
        {editable && (
          <Form action={path(index, 'clear')} class="row filters" values={{ ...ends(link), revision: target.revision }}>
            <Input name="reason" label="Why the link still holds" required />
            <Submit tone="plain">Clear suspicion</Submit>
          </Form>
        )}
      </Callout>
    );
  }

  const fitting = (end: 'from' | 'to') =>
    project.model.linkTypes.filter((type) => (type.general ? end === 'from' : type[end].includes(item.type)));
  const relations = [
    ...fitting('from').map(({ slug }) => [`up ${slug}`, linkWords(slug)] as const),
    ...fitting('to').map(({ slug, inverse }) => [`down ${slug}`, inverse] as const),
  ];
  return (
    <Section title="Links" total={links.length}>
      {links.length > 0 && (
        <div class="panel figure">
          <Neighbourhood item={item} links={links} />
        </div>
      )}
      <PagedTable
        page={{ ...page, rows: page.rows.map((link, index) => ({ link, index })) }}
        window={window}
        name="links"
        empty="Nothing is linked to this item."
        columns={[
          [
            'This item',
            ({ link }) => (link.fromId === item.id ? linkWords(link.type) : project.linkType(link.type).inverse),
            'tight',
          ],
          [
            'Other item',
            ({ link, index }) => (
              <>
                <ItemLink item={otherEnd(graph, link, item.id)} />
                {isSuspect(graph, link) && (
                  <>
                    {' '}
                    <Tag tone="warn">Suspect</Tag>
                    <Suspicion link={link} index={index} />
                  </>
                )}
              </>
            ),
          ],
          [
            'Remove',
            ({ link, index }) =>
              editable && (
                <FoldedForm summary="Remove" action={path(index, 'remove')} values={ends(link)}>
                  <Input name="reason" label="Reason" />
                  <Submit tone="danger">Remove link</Submit>
                </FoldedForm>
              ),
            'controls',
          ],
        ]}
      />
      {editable && !item.archived && (
        <FoldedForm summary="Add a link" action={itemPath(workspace, item, '/links')} class="row filters panel">
          <Select name="relation" label={item.number} choices={relations} />
          <Input name="other" label="Number of the other item" required />
          <Submit>Add link</Submit>
        </FoldedForm>
      )}
    </Section>
  );
}

const postedEnds = ({ form }: ProjectVisit): LinkEnds => ({
  from: form.get('from'),
  linkType: form.get('linkType'),
  to: form.get('to'),
});

export function postLink({ workspace, form, param }: ProjectVisit): Promise<void> {
  const [direction, linkType = ''] = form.get('relation').split(' ');
  const [own, other] = [param('item'), form.get('other')];
  return addLink(
    workspace,
    direction === 'up' ? { from: own, linkType, to: other } : { from: other, linkType, to: own },
  );
}

export const postRemoval = (visit: ProjectVisit): Promise<void> =>
  removeLink(visit.workspace, postedEnds(visit), visit.form.get('reason'));

export const postClearance = (visit: ProjectVisit): Promise<void> =>
  clearSuspect(visit.workspace, postedEnds(visit), Number(visit.form.get('revision')), visit.form.get('reason'));
