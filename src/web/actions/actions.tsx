import { draftBrief } from '../../briefs/brief.ts';
import { attempt, Refusal } from '../../common/errors.ts';
import { pageOf } from '../../common/paging.ts';
import { estimateTokens, plural, quote } from '../../common/text.ts';
import type { Item } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import type { Action, Project } from '../../projects/project.ts';
import { actionAt, actionHistory } from '../../projects/repository.ts';
import { writeYaml } from '../../projects/template.ts';
import { actionOutcomes } from '../../proposals/repository.ts';
import { saveAction } from '../../review/configure.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Differences } from '../ui/diff.tsx';
import { Input } from '../ui/fields.tsx';
import { Filters, LinkButton, PostButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { count, Empty, PagedTable, Pager, Section, Tag, Time } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

export function actionNamed(project: Project, slug: string): Action {
  const action = project.actions.find((each) => each.slug === slug);
  if (action) return action;
  throw new Refusal('action_not_configured', `${quote(slug)}: action not configured in this project.`);
}

function actionsPage({ workspace, query }: ProjectVisit) {
  const { project } = workspace.graph;
  const window = query.window(50);
  const create = can(workspace.principal, 'configure') && (
    <LinkButton tone="primary" href={projectPath(workspace, '/new-action')}>
      New action
    </LinkButton>
  );
  return (
    <Page
      title="Actions"
      lead="The jobs that a model can do in this project. Each has its instructions, the context it is given, and limits on what it may propose."
      actions={create}
    >
      <PagedTable
        page={pageOf(project.actions, window)}
        window={window}
        empty="No actions yet."
        columns={[
          [
            'Action',
            ({ slug, name, description }) => (
              <>
                <a class="strong" href={projectPath(workspace, `/actions/${slug}`)}>
                  {name}
                </a>
                <p class="muted">{description}</p>
              </>
            ),
          ],
          ['Runs on', ({ sourceItemType }) => project.itemType(sourceItemType).name, 'tight'],
          ['Version', ({ version }) => version, 'number'],
          ['State', ({ active }) => <Tag tone={active ? 'good' : 'neutral'}>{active ? 'On' : 'Off'}</Tag>, 'tight'],
        ]}
      />
    </Page>
  );
}

function versionChanges(before: Action, after: Action) {
  const texts = ({ name, description, category, sourceItemType, active, instructions, context, proposes }: Action) => ({
    Name: name,
    Description: description,
    Category: category,
    'Runs on': sourceItemType,
    State: active ? 'on' : 'off',
    Instructions: instructions,
    Context: writeYaml(context),
    Proposes: writeYaml(proposes),
  });
  const former = new Map(Object.entries(texts(before)));
  return Object.entries(texts(after))
    .map(([label, text]) => ({ key: label, label, before: former.get(label) ?? '', after: text }))
    .filter((change) => change.before !== change.after);
}

async function actionPage(visit: ProjectVisit) {
  const { workspace, query, param } = visit;
  const { db, graph, principal } = workspace;
  const action = actionNamed(workspace.graph.project, param('slug'));
  const path = projectPath(workspace, `/actions/${action.slug}`);
  const windows = { versions: query.window(10, 'versions'), outcomes: query.window(20, 'outcomes') };
  const history = await actionHistory(db, graph.project.id, action.slug, {
    ...windows.versions,
    limit: windows.versions.limit + 1,
  });
  const outcomes = await actionOutcomes(db, graph.project.id, action.slug);
  const rate = (part: number, { accepted, dismissed }: { accepted: number; dismissed: number }) =>
    accepted + dismissed ? `${Math.round((100 * part) / (accepted + dismissed))}% (${count(part)})` : '–';
  const type = graph.project.itemType(action.sourceItemType);
  return (
    <Page
      title={action.name}
      section="Actions"
      lead={
        <>
          <code>{action.slug}</code> · runs on a {type.name.toLowerCase()} · version {action.version}{' '}
          {!action.active && <Tag>Off</Tag>}
        </>
      }
      actions={
        can(principal, 'configure') && (
          <>
            <LinkButton href={`${path}/edit`}>Edit</LinkButton>
            <LinkButton href={withQuery(projectPath(workspace, '/new-action'), { from: action.slug })}>
              Duplicate
            </LinkButton>
            <PostButton action={`${path}/switch`} values={{ to: action.active ? 'off' : 'on' }}>
              {action.active ? 'Switch off' : 'Switch on'}
            </PostButton>
          </>
        )
      }
    >
      <p class="panel prose">{action.instructions}</p>
      <Section title="Preview the brief">
        <Filters action={`${path}/preview`} label="Preview">
          <Input name="item" label={`${type.name} number`} value={graph.inOrder(type.slug)[0]?.number} required />
        </Filters>
      </Section>
      <Section title="How its proposals fared">
        <PagedTable
          page={pageOf(outcomes, windows.outcomes)}
          window={windows.outcomes}
          name="outcomes"
          empty="This action has proposed nothing yet."
          columns={[
            ['Version', ({ version }) => version, 'tight'],
            [
              'Model',
              ({ model, reported }) => (model ? `${model}${reported ? ' (as reported)' : ''}` : 'Not reported'),
            ],
            ['Accepted as proposed', ({ counts, edited }) => rate(counts.accepted - edited, counts), 'number'],
            ['Edited', ({ counts, edited }) => rate(edited, counts), 'number'],
            ['Dismissed', ({ counts }) => rate(counts.dismissed, counts), 'number'],
            ['Pending', ({ counts }) => count(counts.pending), 'number'],
          ]}
        />
      </Section>
      <Section title="Versions" total={history.total}>
        <ol class="timeline">
          {history.rows.slice(0, windows.versions.limit).map((version, index) => {
            const previous = history.rows[index + 1];
            return (
              <li class="stack">
                <p class="row">
                  <strong>Version {version.version}</strong> <span>by {version.actorName}</span>{' '}
                  <span class="muted">
                    <Time at={version.createdAt} />
                  </span>
                </p>
                {previous && <Differences changes={versionChanges(previous, version)} />}
              </li>
            );
          })}
        </ol>
        <Pager total={history.total} window={windows.versions} name="versions" />
      </Section>
    </Page>
  );
}

async function previewPage(visit: ProjectVisit) {
  const { workspace, query, param } = visit;
  const action = actionNamed(workspace.graph.project, param('slug'));
  const path = projectPath(workspace, `/actions/${action.slug}`);
  const subject = attempt(() => fitting(action, workspace.graph.require(query.get('item'))));
  const brief = subject instanceof Refusal ? subject : await draftBrief(workspace, { action, subject });
  return (
    <Page title="Brief preview" section="Actions" lead={<a href={path}>{action.name}</a>}>
      <Filters action={`${path}/preview`} label="Preview">
        <Input name="item" label="Item number" value={query.get('item')} required />
      </Filters>
      {brief instanceof Refusal ? (
        <Empty>{brief.message}</Empty>
      ) : (
        <>
          <p>
            About <strong>{count(estimateTokens(brief.text))}</strong> of {count(action.context.budget)} tokens ·{' '}
            {plural(Object.keys(brief.shown).length, 'item')} shown, of which{' '}
            {plural(brief.candidates.length, 'candidate')}
          </p>
          <pre class="panel">{brief.text}</pre>
        </>
      )}
    </Page>
  );
}

/** An action that is switched off can be previewed too, so only the type is checked. */
function fitting(action: Action, item: Item): Item {
  if (item.type === action.sourceItemType) return item;
  throw new Refusal(
    'wrong_item_type',
    `This action runs on a ${action.sourceItemType}, but ${item.number} is a ${item.type}.`,
  );
}

/** What a batch ran on, which may since have been changed or removed. */
async function versionPage({ workspace, param }: ProjectVisit) {
  const { db, graph } = workspace;
  const version = Number.parseInt(param('version').slice(0, 9), 10) || 0;
  const action = await actionAt(db, graph.project, param('slug'), version);
  const present = graph.project.actions.find(({ slug }) => slug === action.slug);
  return (
    <Page
      title={`${action.name}, version ${version}`}
      section="Actions"
      lead={
        present ? (
          <a href={projectPath(workspace, `/actions/${action.slug}`)}>The action today, at version {present.version}</a>
        ) : (
          'This action has since been removed from the template.'
        )
      }
    >
      <p class="panel prose">{action.instructions}</p>
    </Page>
  );
}

async function switchAction({ workspace, param, form }: ProjectVisit) {
  const active = form.get('to') === 'on';
  await saveAction(workspace, (project) => {
    const { version: _version, ...action } = actionNamed(project, param('slug'));
    return { ...action, active };
  });
  return redirect(projectPath(workspace, `/actions/${param('slug')}`), `Switched ${active ? 'on' : 'off'}.`);
}

export const actionRoutes = [
  get('/p/:key/actions', 'read', actionsPage),
  get('/p/:key/actions/:slug', 'read', actionPage),
  get('/p/:key/actions/:slug/preview', 'read', previewPage),
  get('/p/:key/actions/:slug/versions/:version', 'read', versionPage),
  post('/p/:key/actions/:slug/switch', 'configure', switchAction, actionPage),
];
