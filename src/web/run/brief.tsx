import { issueBrief, jobFor } from '../../briefs/brief.ts';
import { estimateTokens } from '../../common/text.ts';
import { actionAt } from '../../projects/repository.ts';
import { readAnswer } from '../../proposals/answer.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { propose, requireBrief } from '../../proposals/propose.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input, TextArea } from '../ui/fields.tsx';
import { Form, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Copyable, count, Section } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

export async function newBrief({ workspace, form, param }: ProjectVisit) {
  const { id } = await issueBrief(workspace, jobFor(workspace, form.get('slug'), param('item')));
  return redirect(projectPath(workspace, `/briefs/${id}`));
}

async function briefPage({ workspace, param, req }: ProjectVisit) {
  const { text, actionSlug, actionVersion, itemId } = await requireBrief(workspace, param('brief'));
  const { db, graph } = workspace;
  const { name } = await actionAt(db, graph.project, actionSlug, actionVersion);
  return (
    <Page
      title={`${name} · ${graph.item(itemId).number}`}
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

export const briefRoutes = [
  post('/p/:key/items/:item/brief', 'generate', newBrief),
  get('/p/:key/briefs/:brief', 'generate', briefPage),
  post('/p/:key/briefs/:brief', 'generate', pasteAnswer, briefPage),
];
