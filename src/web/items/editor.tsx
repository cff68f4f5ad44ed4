import { NO_CONTENT } from '../../graph/content.ts';
import { createItem, editItem } from '../../review/edit.ts';
import { itemPath, projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input, TextArea } from '../ui/fields.tsx';
import { Form, LinkButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Tabs } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { ItemFields, postedEdit } from './item-fields.tsx';

const Reason = () => (
  <Input name="reason" label="Reason for the change" hint="It goes into the item's history and the audit record." />
);

function newItemPage({ workspace, query }: ProjectVisit) {
  const { project } = workspace.graph;
  const types = project.structure.itemTypes;
  const type = project.itemType(query.get('type') || (types[0]?.slug ?? ''));
  const pathFor = (slug: string) => withQuery(projectPath(workspace, '/new-item'), { type: slug });
  return (
    <Page title="New item" section="Items">
      <Tabs label="Item type" current={type.name} tabs={types.map(({ slug, name }) => [name, pathFor(slug)])} />
      <Form action={pathFor(type.slug)} class="stack panel">
        <ItemFields type={type} content={NO_CONTENT} />
        <Reason />
        <Submit>Create {type.name.toLowerCase()}</Submit>
      </Form>
    </Page>
  );
}

async function create({ workspace, query, form }: ProjectVisit) {
  const item = await createItem(workspace, query.get('type'), postedEdit(form, NO_CONTENT), form.get('reason'));
  return redirect(itemPath(workspace, item), `Created ${item.number}.`);
}

function editPage({ workspace, param }: ProjectVisit) {
  const { graph } = workspace;
  const item = graph.require(param('item'));
  const type = graph.project.itemType(item.type);
  return (
    <Page title={`Edit ${item.number}`} section="Items">
      <Form action={itemPath(workspace, item, '/edit')} class="stack panel">
        <ItemFields type={type} content={item} />
        <div class="field-grid">
          {Object.entries(item.extra).map(([name, value]) => (
            <TextArea name={`extra.${name}`} label={`${name} (imported)`} value={value} rows={2} />
          ))}
        </div>
        <Reason />
        <div class="row">
          <Submit>Save</Submit>
          <LinkButton href={itemPath(workspace, item)} data-discard>
            Cancel
          </LinkButton>
        </div>
      </Form>
    </Page>
  );
}

async function save({ workspace, param, form }: ProjectVisit) {
  const item = workspace.graph.require(param('item'));
  const changed = await editItem(workspace, item.id, (present) => postedEdit(form, present), form.get('reason'));
  return redirect(itemPath(workspace, item), changed ? 'Saved.' : 'Nothing was changed.');
}

export const itemEditorRoutes = [
  get('/p/:key/new-item', 'decide', newItemPage),
  post('/p/:key/new-item', 'decide', create, newItemPage),
  get('/p/:key/items/:item/edit', 'decide', editPage),
  post('/p/:key/items/:item/edit', 'decide', save, editPage),
];
