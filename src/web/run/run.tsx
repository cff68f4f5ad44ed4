import { issueBrief, jobFor } from '../../briefs/brief.ts';
import { estimateTokens } from '../../common/text.ts';
import { readAnswer } from '../../proposals/answer.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { propose, requireBrief } from '../../proposals/propose.ts';
import { batchTitle } from '../changes/batch-table.tsx';
import { itemPath, projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Form, Input, PostButton, Submit, TextArea } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Copyable, count, Section } from '../ui/parts.tsx';
import { sendProgress } from '../ui/progress.tsx';
import type { ProjectVisit } from '../visit.ts';

async function newBrief({ workspace, form, param }: ProjectVisit) {
  const { id } = await issueBrief(workspace, jobFor(workspace, form.get('slug'), param('item')));
  return redirect(projectPath(workspace, `/briefs/${id}`));
}

async function runOnServer(visit: ProjectVisit) {
  const { workspace, services, form, param, res } = visit;
  const { runner, limits } = services;
  if (!runner) return newBrief(visit);
  const job = jobFor(workspace, form.get('slug'), param('item'));
  await limits.runs.take(workspace.principal.id);
  const closed = new AbortController();
  res.on('close', () => closed.abort());
  const again = (path: string, label: string) => (
    <PostButton action={itemPath(workspace, job.subject, path)} values={{ slug: job.action.slug }}>
      {label}
    </PostButton>
  );
  return sendProgress(visit, {
    title: `${job.action.name} · ${job.subject.number}`,
    section: 'Items',
    async run(onProgress) {
      const batch = await runner.run(workspace, job, { gone: closed.signal, goneCancels: false, onProgress });
      return reviewPath(workspace.graph.project.key, batch.id);
    },
    wayBack: () => (
      <div class="row">
        Nothing was saved. {again('/run', 'Try again')}
        {again('/brief', 'Use a chat assistant instead')}
      </div>
    ),
  });
}

async function briefPage({ workspace, param, req }: ProjectVisit) {
  const { text, actionSlug, itemId } = await requireBrief(workspace, param('brief'));
  return (
    <Page
      title={batchTitle(workspace.graph, { actionSlug, sourceItemId: itemId })}
      section="Items"
      lead="Any chat assistant can run this action. Its answer goes through the same checks and the same review."
    >
      <Section title="1. Copy the brief into your assistant">
        <Copyable label="Brief" text={text} rows={10} />
        <p class="muted">
          About {count(estimateTokens(text))} tokens. It holds project text, so use an assistant that your company
          allows.
        </p>
      </Section>
      <Section title="2. Paste its answer">
        <Form action={req.path} class="stack panel">
          <TextArea
            name="answer"
            label="Answer"
            hint="Paste the whole reply. Prose and code fences around the JSON are fine."
            rows={8}
            class="mono"
            required
          />
          <Input name="model" label="Model" hint="For the record, if you know it." />
          <Submit>Check and propose</Submit>
        </Form>
      </Section>
    </Page>
  );
}

async function pasteAnswer({ workspace, param, form }: ProjectVisit) {
  const brief = await requireBrief(workspace, param('brief'));
  const rawAnswer = form.get('answer');
  const batch = await propose(workspace, {
    ...readAnswer(rawAnswer),
    route: 'pasted',
    brief,
    rawAnswer,
    model: form.get('model'),
  });
  return redirect(reviewPath(workspace.graph.project.key, batch.id));
}

export const runRoutes = [
  post('/p/:key/items/:item/run', 'generate', runOnServer),
  post('/p/:key/items/:item/brief', 'generate', newBrief),
  get('/p/:key/briefs/:brief', 'generate', briefPage),
  post('/p/:key/briefs/:brief', 'generate', pasteAnswer, briefPage),
];
