import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { gapsOf } from '../../coverage/gaps.ts';
import { wordingFindings } from '../../coverage/wording.ts';
import { labelOf } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { archivedItems, searchItems } from '../../search/search.ts';
import { itemPath, projectPath, withQuery } from '../paths.ts';
import { get } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { Filters, LinkButton } from '../ui/forms.tsx';
import { ItemNumber } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, PagedTable, Tag } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

function itemsPage({ workspace, query }: ProjectVisit) {
  const { graph, principal } = workspace;
  const { project } = graph;
  const search = { query: query.get('q').slice(0, 2000), type: query.get('type') };
  const archived = query.get('show') === 'archived';
  const window = query.window(50);
  const page: ReturnType<typeof searchItems> = archived
    ? pageOf(archivedItems(graph, search), window)
    : searchItems(graph, search, window);
  const narrowed = search.query || search.type || archived;
  return (
    <Page
      title="Items"
      actions={
        can(principal, 'decide') && (
          <LinkButton tone="primary" href={withQuery(projectPath(workspace, '/new-item'), { type: search.type })}>
            New item
          </LinkButton>
        )
      }
    >
      <Filters action={projectPath(workspace, '/items')} label="Search">
        <Input name="q" label="Words or number" type="search" value={search.query} />
        <Select
          name="type"
          label="Type"
          value={search.type}
          choices={[['', 'Any'], ...project.structure.itemTypes.map(({ slug, name }) => [slug, name] as const)]}
        />
        <Select
          name="show"
          label="Show"
          value={query.get('show')}
          choices={[
            ['', 'Current items'],
            ['archived', 'Archived items'],
          ]}
        />
      </Filters>
      {page.partial && <Callout tone="info">No item holds every word. These are the closest.</Callout>}
      <PagedTable
        page={page}
        window={window}
        empty={
          narrowed ? (
            'No item matches.'
          ) : (
            <>
              No items yet. <a href={projectPath(workspace, '/exchange')}>Import a spreadsheet or ReqIF file</a>, or
              write the first one.
            </>
          )
        }
        columns={[
          ['Number', (item) => <ItemNumber item={item} />, 'tight'],
          [
            'Title',
            (item) => (
              <a class="item-link" href={itemPath(workspace, item)}>
                <bdi>{labelOf(item)}</bdi>
              </a>
            ),
          ],
          ['Type', (item) => project.itemType(item.type).name, 'tight'],
          [
            'Findings',
            (item) => {
              const gaps = gapsOf(graph, item).length;
              return (
                <span class="row">
                  {gaps > 0 && <Tag tone="warn">{plural(gaps, 'gap')}</Tag>}
                  {wordingFindings(project, item).length > 0 && <Tag>Wording</Tag>}
                </span>
              );
            },
            'tight',
          ],
        ]}
      />
    </Page>
  );
}

export const itemListRoutes = [get('/p/:key/items', 'read', itemsPage)];
