import { Refusal } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import type { Action } from '../../projects/project.ts';
import { actionSchema, type Step } from '../../projects/template-schema.ts';
import { saveAction } from '../../review/configure.ts';
import { mergedInto } from '../form/typed.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Checks, Input, Select, TextArea } from '../ui/fields.tsx';
import { Form, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import type { ProjectVisit, Values } from '../visit.ts';
import { actionNamed } from './actions.tsx';

const pathText = (path: Step[]) =>
  path.map(({ direction, link, depth }) => `${direction} ${link}${depth > 1 ? ` ${depth}` : ''}`).join(' > ');

function readPath(line: string) {
  return line.split('>').map((step) => {
    const [, direction, link, depth = '1'] = /^\s*(up|down)\s+(\S+)(?:\s+(\d+))?\s*$/.exec(step) ?? [];
    if (link) return { direction, link, depth: Number(depth) };
    throw new Refusal(
      'invalid_input',
      `${quote(step.trim())} is not a step. Write "up" or "down", a link type and, if you like, a depth.`,
    );
  });
}

/** An action as the editor's fields hold it. */
function valuesOf(action?: Action) {
  const { follow, budget, ...context } = action?.context ?? actionSchema.shape.context.parse({});
  const {
    maxItems,
    updates = '',
    updateFields = [],
    ...proposes
  } = action?.proposes ?? actionSchema.shape.proposes.parse({});
  const {
    name = '',
    slug = '',
    category = '',
    description = '',
    instructions = '',
    sourceItemType = '',
  } = action ?? {};
  return {
    ...{ name, slug, category, description, instructions, sourceItemType, updates, ...context, ...proposes },
    follow: follow.map(pathText).join('\n'),
    budget: String(budget),
    maxItems: String(maxItems),
    updateFields: updateFields.join(', '),
  };
}

function editorPage({ workspace, req }: ProjectVisit, given?: Action, existing?: boolean) {
  const { itemTypes, linkTypes } = workspace.graph.project.structure;
  const types = itemTypes.map(({ slug, name }) => [slug, name] as const);
  const links = linkTypes.map(({ slug }) => slug);
  const values = valuesOf(given);
  return (
    <Page
      title={existing ? `Edit ${given?.name}` : 'New action'}
      section="Actions"
      lead="Saving makes a new version. Earlier batches keep the version that they ran on."
    >
      <Form action={req.originalUrl}>
        <div class="panel stack">
          <div class="field-grid">
            <Input name="name" label="Name" value={values.name} required />
            {!existing && (
              <Input
                name="slug"
                label="Slug"
                value={values.slug}
                hint="Lower-case letters, digits and hyphens. It cannot be changed."
                required
              />
            )}
            <Input name="category" label="Category" value={values.category} required />
            <Select name="sourceItemType" label="Runs on" value={given?.sourceItemType} choices={types} />
          </div>
          <Input
            name="description"
            label="Description"
            value={values.description}
            hint="A client's model chooses the action by this sentence."
            required
          />
          <TextArea
            name="instructions"
            label="Instructions"
            value={values.instructions}
            rows={16}
            hint="Brief a colleague: what good looks like, what to avoid, and when to propose nothing. The answer format and the rule about TBD are added for you."
            required
          />
        </div>
        <div class="panel stack">
          <h2>What the brief shows</h2>
          <TextArea
            name="follow"
            label="Paths to follow, one to a line"
            value={values.follow}
            class="mono"
            hint='Direct links are always shown. "up" leads to what an item depends on. Example: up satisfies > down verifies. A number after a step repeats it.'
          />
          <Checks name="candidates" label="Types to search for candidates" choices={types} chosen={values.candidates} />
          <Checks name="background" label="Types to show as background" choices={types} chosen={values.background} />
          <Checks
            name="include"
            label="Also include"
            choices={[
              ['wording', 'Wording findings'],
              ['suspect-links', 'The changes behind suspect links'],
            ]}
            chosen={values.include}
          />
          <div class="field-grid">
            <Input
              name="budget"
              label="Token budget"
              type="number"
              value={values.budget}
              hint="4,000 to 15,000."
              required
            />
          </div>
        </div>
        <div class="panel stack">
          <h2>What it may propose</h2>
          <Checks name="items" label="New items" choices={types} chosen={values.items} />
          <Checks name="links" label="New links" choices={links} chosen={values.links} />
          <Checks name="removeLinks" label="Removal of links" choices={links} chosen={values.removeLinks} />
          <div class="field-grid">
            <Input name="maxItems" label="Most new items" type="number" value={values.maxItems} required />
            <Select
              name="updates"
              label="Edits"
              value={values.updates}
              choices={[
                ['', 'None'],
                ['subject', 'The subject'],
                ['suspect-dependents', 'Items with suspect links to it'],
              ]}
            />
            <Input
              name="updateFields"
              label="Only these fields"
              value={values.updateFields}
              hint="Field keys, separated by commas. Empty allows all."
            />
          </div>
        </div>
        <Submit>Save action</Submit>
      </Form>
    </Page>
  );
}

function postedAction(form: Values, fixed: { slug: string; active: boolean }) {
  const texts = Object.fromEntries(
    ['name', 'description', 'category', 'sourceItemType', 'instructions'].map((name) => [name, form.get(name)]),
  );
  const lists = (...names: string[]) => Object.fromEntries(names.map((name) => [name, form.all(name)]));
  const updateFields = form
    .get('updateFields')
    .split(/[\s,]+/)
    .filter(Boolean);
  return {
    ...texts,
    ...fixed,
    context: {
      ...lists('candidates', 'background', 'include'),
      follow: form.lines('follow').map(readPath),
      budget: Number(form.get('budget')),
    },
    proposes: {
      ...lists('items', 'links', 'removeLinks'),
      maxItems: Number(form.get('maxItems')),
      updates: form.get('updates') || undefined,
      updateFields: updateFields.length ? updateFields : undefined,
    },
  };
}

function newActionPage(visit: ProjectVisit) {
  const original = visit.query.has('from')
    ? actionNamed(visit.workspace.graph.project, visit.query.get('from'))
    : undefined;
  return editorPage(visit, original && { ...original, slug: `${original.slug}-copy`, name: `${original.name} (copy)` });
}

const editActionPage = (visit: ProjectVisit) =>
  editorPage(visit, actionNamed(visit.workspace.graph.project, visit.param('slug')), true);

async function create({ workspace, form }: ProjectVisit) {
  const slug = form.get('slug').trim();
  await saveAction(workspace, ({ actions }) => {
    if (!actions.some((action) => action.slug === slug)) return postedAction(form, { slug, active: true });
    throw new Refusal('already_exists', `There is an action ${slug} already. Choose another slug.`);
  });
  return redirect(projectPath(workspace, `/actions/${slug}`), 'Saved.');
}

async function save({ workspace, form, param }: ProjectVisit) {
  await saveAction(workspace, (project) => {
    const present = actionNamed(project, param('slug'));
    return postedAction(mergedInto(form, valuesOf(present)), { slug: present.slug, active: present.active });
  });
  return redirect(projectPath(workspace, `/actions/${param('slug')}`), 'Saved.');
}

export const actionEditorRoutes = [
  get('/p/:key/new-action', 'configure', newActionPage),
  post('/p/:key/new-action', 'configure', create, newActionPage),
  get('/p/:key/actions/:slug/edit', 'configure', editActionPage),
  post('/p/:key/actions/:slug/edit', 'configure', save, editActionPage),
];
