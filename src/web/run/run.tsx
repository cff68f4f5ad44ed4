import { jobFor } from '../../briefs/brief.ts';
import { isUuid } from '../../common/text.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { inquire } from '../../runs/leases.ts';
import { explain } from '../../server/failures.ts';
import { itemPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { PostButton } from '../ui/forms.tsx';
import { ItemLink } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import type { ProjectVisit } from '../visit.ts';
import { newBrief } from './brief.tsx';

async function startRun(visit: ProjectVisit) {
  const { workspace, services, form, param, res } = visit;
  const { runner, limits, log } = services;
  if (!runner) return newBrief(visit);
  const job = jobFor(workspace, form.get('slug'), param('item'));
  await limits.runs.take(workspace.principal.id);
  const runId = await runner.start(workspace, job, (error) => explain(log, error, res.locals.requestId));
  return redirect(withQuery(itemPath(workspace, job.subject, `/runs/${runId}`), { action: job.action.slug }));
}

/** While the page answers with this status, its script goes on asking. */
const STILL_RUNNING = 202;

const ABANDONED =
  "This run has no outcome on record: the server stopped during it, or it was over an hour ago. If it got as far as a batch, the item's page lists that.";

async function runPage({ workspace, param, query, res }: ProjectVisit) {
  const { db, graph } = workspace;
  const { project } = graph;
  const item = graph.require(param('item'));
  const slug = query.get('action');
  const state = isUuid(param('run')) ? await inquire(db, project.id, param('run')) : 'abandoned';
  if (typeof state === 'object' && 'batchId' in state) return redirect(reviewPath(project.key, state.batchId));
  if (state === 'running') res.status(STILL_RUNNING);
  const again = (path: string, label: string) => (
    <PostButton action={itemPath(workspace, item, path)} values={{ slug }}>
      {label}
    </PostButton>
  );
  const name = project.actions.find((action) => action.slug === slug)?.name ?? 'Run';
  return (
    <Page title={`${name} · ${item.number}`} section="Items" lead={<ItemLink item={item} />}>
      {state === 'running' ? (
        <>
          <output class="working" data-poll>
            Waiting for the model
          </output>
          <p class="muted">You can leave this page. The batch will be under Changes.</p>
          <noscript>
            <meta http-equiv="refresh" content="2" />
          </noscript>
        </>
      ) : (
        <>
          <p class="callout bad prose" role="alert">
            {state === 'abandoned' ? ABANDONED : `${state.message} Nothing was saved.`}
          </p>
          <div class="row">
            {again('/run', 'Try again')}
            {again('/brief', 'Use a chat assistant instead')}
          </div>
        </>
      )}
    </Page>
  );
}

export const runRoutes = [
  post('/p/:key/items/:item/run', 'generate', startRun),
  get('/p/:key/items/:item/runs/:run', 'generate', runPage),
];
