import { latestChange } from '../../audit/changes.ts';
import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { FORMATS } from '../../exchange/export/export.ts';
import { type Baseline, listBaselines } from '../../history/baselines.ts';
import { can } from '../../identity/principal.ts';
import { createBaseline } from '../../review/baseline.ts';
import { baselinePath, projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { Form, Submit } from '../ui/forms.tsx';
import { PagedTable, Section, Time } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { HistoryPage } from './history-page.tsx';

async function baselinesPage({ workspace, query }: ProjectVisit) {
  const { db, principal } = workspace;
  const [all, latest] = await Promise.all([
    listBaselines(db, principal.projectId),
    latestChange(db, principal.projectId),
  ]);
  const window = query.window(20);
  const about = ({ name, note, digest }: Baseline) => (
    <div class="stack entry">
      <p>
        <a href={baselinePath(workspace, name, '/items')}>
          <strong>
            <bdi>{name}</bdi>
          </strong>
        </a>
      </p>
      {note && <p class="prose">{note}</p>}
      <p class="muted mono digest">SHA-256 {digest}</p>
    </div>
  );
  const made = ({ actorName, createdAt }: Baseline) => (
    <>
      {actorName}, <Time at={createdAt} />
    </>
  );
  const since = ({ name, change }: Baseline) =>
    change === latest.number ? (
      'Nothing'
    ) : (
      <a href={withQuery(projectPath(workspace, '/history/compare'), { since: name })}>
        {plural(latest.number - change, 'change')}
      </a>
    );
  const downloads = ({ name }: Baseline) => (
    <span class="row">
      {FORMATS.map((format) => (
        <a href={baselinePath(workspace, name, `/export/${format}`)}>{format.toUpperCase()}</a>
      ))}
    </span>
  );
  return (
    <HistoryPage tab="Baselines">
      <PagedTable
        page={pageOf(all, window)}
        window={window}
        empty="There is no baseline yet. A baseline names the design as it stands, for a review to refer to."
        columns={[
          ['Baseline', about],
          ['Made by', made, 'labelled'],
          ['Since then', since, 'labelled'],
          ['Export', downloads, 'labelled'],
        ]}
      />
      {can(principal, 'decide') && (
        <Section title="New baseline">
          <Form action={projectPath(workspace, '/history')} class="panel stack" values={{ seen: latest.number }}>
            <p>
              It names the project as it stands after{' '}
              <a href={projectPath(workspace, `/history/changes/${latest.number}`)}>change {latest.number}</a>, and can
              never be changed or deleted.
            </p>
            <div class="field-grid">
              <Input name="name" label="Name" placeholder="Design review 1" required />
              <Input name="note" label="Note" />
            </div>
            <p>
              <Submit>Create the baseline</Submit>
            </p>
          </Form>
        </Section>
      )}
    </HistoryPage>
  );
}

async function create({ workspace, form }: ProjectVisit) {
  const { principal } = workspace;
  const given = {
    name: form.get('name'),
    note: form.get('note'),
    seen: form.has('seen') ? Number(form.get('seen')) : undefined,
  };
  const { name } = await createBaseline(workspace, principal.projectId, principal, given);
  return redirect(projectPath(workspace, '/history'), `The baseline “${name}” is created.`);
}

export const baselineRoutes = [
  get('/p/:key/history', 'read', baselinesPage),
  post('/p/:key/history', 'decide', create, baselinesPage),
];
