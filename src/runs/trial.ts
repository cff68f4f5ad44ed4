// One small real run on the server's model, on a made-up project that exists only in memory.
import { randomUUID } from 'node:crypto';
import { answerSchema } from '../briefs/answer-schema.ts';
import { compose } from '../briefs/compose.ts';
import { Refusal } from '../common/errors.ts';
import { listed, plural } from '../common/text.ts';
import { Graph } from '../graph/graph.ts';
import { Plan } from '../graph/plan.ts';
import { defaultTemplate } from '../projects/default-template.ts';
import { Project } from '../projects/project.ts';
import { contextSchema } from '../projects/template-schema.ts';
import { screen } from '../proposals/screening.ts';
import { type ModelSettings, ServerModel } from './model.ts';

const STATEMENT = 'The nurse needs to read the remaining infusion time from the door of the room, by day and by night.';

/** The default template's first action, and a project that holds nothing but its subject. */
function trialJob() {
  const { actions, ...structure } = defaultTemplate();
  const context = contextSchema.parse({ intendedUse: 'An infusion pump for hospital wards.' });
  const record = { id: randomUUID(), key: 'trial', name: 'Trial', sample: true, structure, context, configStamp: 1 };
  const project = new Project(
    record,
    actions.map((action) => ({ ...action, version: 1 })),
  );
  const [graph, action] = [new Graph(project), project.actions[0] as Project['actions'][number]];
  const subject = new Plan(graph).create(action.sourceItemType, { description: STATEMENT });
  graph.absorb({ counter: 1, project, items: [subject], links: [], removedLinks: [] });
  return { graph, action, subject };
}

export async function tryModel(settings: ModelSettings | undefined): Promise<string> {
  if (!settings)
    throw new Refusal('no_server_model', "ANTHROPIC_API_KEY is not set. Run this with the server's settings.");
  const job = trialJob();
  const { graph, action } = job;
  const brief = compose({ ...job, id: randomUUID(), precedents: [], changes: [] }, { enforced: true });
  const [started, deadline] = [Date.now(), AbortSignal.timeout(settings.timeoutMs)];
  const { descriptors, model, usage } = await new ServerModel(settings)
    .answer(brief, answerSchema(graph.project, action), deadline, () => {})
    .catch((error: unknown) => {
      throw deadline.aborted
        ? new Refusal('model_timeout', `The model had not finished after ${settings.timeoutMs / 1000} s.`)
        : error;
    });
  const { valid, skipped } = screen(graph, descriptors);
  if (valid.length === 0) {
    const reasons = skipped.length
      ? listed(
          skipped.map(({ message }) => message),
          3,
        )
      : 'it proposed nothing.';
    throw new Refusal('model_malformed', `${model} answered, but not usably: ${reasons}`);
  }
  const cost = `${((Date.now() - started) / 1000).toFixed(1)} s and ${plural(usage.output_tokens ?? 0, 'output token')}`;
  return `${model} ran ${action.slug} in ${cost}: ${plural(valid.length, 'valid descriptor')}, ${skipped.length} skipped. Nothing was stored.`;
}
