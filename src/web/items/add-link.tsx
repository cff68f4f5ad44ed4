import type { Item } from '../../graph/item.ts';
import { addLink } from '../../review/edit.ts';
import { likelyPartners, linksBetween } from '../../search/link-choices.ts';
import { itemPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { Filters, Form, Submit } from '../ui/forms.tsx';
import { ItemLink, linkWords } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Empty, Table } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

const MOST_OFFERED = 20;

function pickerPage({ workspace, param, query }: ProjectVisit) {
  const { graph } = workspace;
  const item = graph.require(param('item'));
  const path = itemPath(workspace, item, '/new-link');
  const search = { query: query.get('q').slice(0, 2000), type: query.get('type') };
  const others = likelyPartners(graph, item, search, MOST_OFFERED);
  const buttons = (other: Item) => (
    <div class="row">
      {linksBetween(graph, item, other).map(({ from, type, to }) => (
        <Submit name="link" value={`${from.id} ${type.slug} ${to.id}`} tone={type.general ? 'quiet' : 'plain'}>
          {item.number} {from === item ? linkWords(type.slug) : type.inverse} {other.number}
        </Submit>
      ))}
    </div>
  );
  return (
    <Page title={`Add a link to ${item.number}`} section="Items" lead={<ItemLink item={item} />}>
      <Filters action={path} label="Search">
        <Input name="q" label="Words or number of the other item" type="search" value={search.query} />
        <Select
          name="type"
          label="Type"
          value={search.type}
          choices={[['', 'Any'], ...graph.project.structure.itemTypes.map(({ slug, name }) => [slug, name] as const)]}
        />
      </Filters>
      {others.length === 0 ? (
        <Empty>No item matches.</Empty>
      ) : (
        <Form action={`${path}?${query.params}`}>
          {/* Enter presses a form's first button, which must not be a link's. */}
          <button type="submit" hidden disabled />
          <Input name="reason" label="Why the link holds" hint="It stays with the link." />
          <Table
            rows={others}
            columns={[
              ['Other item', (other) => <ItemLink item={other} />],
              ['Add the link', buttons],
            ]}
          />
        </Form>
      )}
      <p class="muted">
        The {MOST_OFFERED} likeliest at most; search for any other. A link on a pale button counts for nothing in the
        trace.
      </p>
    </Page>
  );
}

async function add(visit: ProjectVisit) {
  const { workspace, param, form } = visit;
  const item = workspace.graph.require(param('item'));
  const [from = '', linkType = '', to = ''] = form.get('link').split(' ');
  await addLink(workspace, { from, linkType, to }, form.get('reason'));
  return redirect(itemPath(workspace, item, '#links'), 'The link is added.');
}

export const addLinkRoutes = [
  get('/p/:key/items/:item/new-link', 'decide', pickerPage),
  post('/p/:key/items/:item/new-link', 'decide', add, pickerPage),
];
