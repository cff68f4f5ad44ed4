import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { coverageOf } from '../../coverage/coverage.ts';
import { membershipsOf } from '../../identity/members.ts';
import { createProject } from '../../projects/configure.ts';
import { defaultTemplate } from '../../projects/default-template.ts';
import { countBatches } from '../../proposals/repository.ts';
import { itemPath, projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { count, PagedTable, Section } from '../ui/parts.tsx';
import type { PersonVisit, ProjectVisit } from '../visit.ts';
import { ConnectAClient } from './connect.tsx';

async function projectsPage({ services, person, query }: PersonVisit) {
  const window = query.window(50);
  return (
    <Page title="Projects" lead="A project is one product's trace graph. Open one to see what to do next.">
      <PagedTable
        page={pageOf(await membershipsOf(services.db, person), window)}
        window={window}
        empty={
          person.instanceAdmin
            ? 'No projects yet. Create the first one below.'
            : 'You are not in any project yet. Ask a project admin for an invitation.'
        }
        columns={[
          ['Project', ({ key, name }) => <a href={`/p/${key}`}>{name}</a>],
          ['Key', ({ key }) => <code>{key}</code>],
          ['Your role', ({ role }) => role],
        ]}
      />
      {person.instanceAdmin && (
        <FoldedForm summary="New project" action="/projects" class="stack panel narrow">
          <Input name="name" label="Product name" required />
          <Input
            name="key"
            label="Key"
            hint="For URLs and commands: lower-case letters, digits and hyphens. It cannot be changed."
            required
          />
          <Submit>Create project</Submit>
        </FoldedForm>
      )}
      <ConnectAClient />
    </Page>
  );
}

async function newProject({ services, person, form }: PersonVisit) {
  const key = form.get('key').trim();
  await createProject(services.db, person, { key, name: form.get('name'), template: defaultTemplate() });
  return redirect(`/p/${key}`, 'The project is created.');
}

async function overviewPage({ workspace }: ProjectVisit) {
  const { db, graph } = workspace;
  const { project } = graph;
  const path = (rest: string) => projectPath(workspace, rest);
  const waiting = await countBatches(db, project.id, { status: 'pending' });
  const { gaps } = coverageOf(graph);
  const closable = gaps.find((gap) => gap.actionSlug);
  const suggestion = project.actions.find(({ slug }) => slug === closable?.actionSlug);
  const steps = [
    waiting > 0 && (
      <>
        <a href={path('/changes')}>Review {plural(waiting, 'batch', 'batches')} of proposals.</a> Nothing enters the
        project until someone accepts it.
      </>
    ),
    !project.context.intendedUse && (
      <>
        <a href={path('/settings')}>State the intended use.</a> Every brief includes it, and answers are much better for
        it.
      </>
    ),
    project.structure.risk && !project.context.matrixConfirmed && (
      <>
        <a href={path('/settings#risk-matrix')}>Confirm the risk matrix.</a> Until then, acceptability is provisional.
      </>
    ),
    graph.inOrder().length === 0 && (
      <>
        <a href={path('/exchange')}>Import your requirements</a> from a spreadsheet or ReqIF, or{' '}
        <a href={path('/items')}>write the first item</a>.
      </>
    ),
    closable && suggestion && (
      <>
        Connect a client and ask it: “{suggestion.name} for {closable.item.number}”. Or{' '}
        <a href={itemPath(workspace, closable.item)}>run that action from the item's page</a>.
      </>
    ),
    gaps.length > 0 && <a href={path('/trace')}>Work through {plural(gaps.length, 'gap')} in the trace.</a>,
  ].filter(Boolean);
  return (
    <Page title={project.name} section="Overview" lead={project.context.intendedUse}>
      <div class="tiles">
        {project.structure.itemTypes.map(({ slug, name }) => (
          <a class="tile" href={withQuery(path('/items'), { type: slug })}>
            <strong>{count(graph.inOrder(slug).length)}</strong> {name}
          </a>
        ))}
      </div>
      <Section title="What to do next">
        {steps.length ? (
          <ol class="steps panel">
            {steps.map((step) => (
              <li>{step}</li>
            ))}
          </ol>
        ) : (
          <p class="panel">Nothing is waiting, and the trace has no gaps.</p>
        )}
      </Section>
      <ConnectAClient />
    </Page>
  );
}

export const homeRoutes = [
  get('/', 'signed-in', projectsPage),
  post('/projects', 'instance-admin', newProject, projectsPage),
  get('/p/:key', 'read', overviewPage),
];
