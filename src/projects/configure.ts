import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Actor, type AuditEvent, canonicalJson } from '../audit/append.ts';
import { recordChange } from '../audit/changes.ts';
import { kindOf } from '../audit/events.ts';
import { Refusal } from '../common/errors.ts';
import { parse, slug, textUpTo } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { nearestVersion } from './default-template.ts';
import type { Project } from './project.ts';
import { advanceCounter, insertActionVersion, insertProject } from './repository.ts';
import { refuseIdle } from './template.ts';
import { type ActionDefinition, contextSchema, type ProjectContext, type Template } from './template-schema.ts';

export const projectName = textUpTo(120).min(1);
const naming = z.object({ key: slug, name: projectName });

export interface NewProject {
  key: string;
  name?: string;
  template: Template;
  context?: ProjectContext;
  sample?: boolean;
}

/** Stores a project with its actions and returns its id. */
export function createProject(db: Database, actor: Actor, input: NewProject): Promise<string> {
  const { key, name } = parse(naming, { key: input.key, name: input.name || input.key });
  const { actions, ...structure } = input.template;
  const context = input.context ?? contextSchema.parse({});
  const base = nearestVersion(input.template);
  const id = randomUUID();
  return db.transaction(async () => {
    if (!(await insertProject(db, { id, key, name, structure, context, sample: input.sample ?? false }, base))) {
      throw new Refusal('already_exists', `A project with the key ${key} already exists. Choose another key.`);
    }
    const created: AuditEvent = {
      event: 'project.created',
      subject: key,
      after: auditedConfiguration({ name, structure, context }),
    };
    await record(db, id, actor, [created, ...actionEvents([], actions)]);
    return id;
  });
}

/** What the audit record holds of a project's configuration. Its hashes fix these keys for good. */
export const auditedConfiguration = ({
  name,
  structure,
  context,
}: Pick<Project, 'name' | 'structure' | 'context'>) => ({
  name,
  model: structure,
  context,
});

export type AuditedConfiguration = ReturnType<typeof auditedConfiguration>;

export interface Reconfiguration {
  name?: string;
  context?: ProjectContext;
  template?: Template;
  reason?: string;
}

/** Stores whatever differs from `project`. The caller holds the project's lock and has checked the template. */
export async function reconfigure(
  db: Database,
  project: Project,
  actor: Actor,
  change: Reconfiguration,
): Promise<void> {
  const formerActions = project.template.actions;
  const { actions, ...structure } = change.template ?? project.template;
  const configuration = { name: change.name ?? project.name, structure, context: change.context ?? project.context };
  const [before, after] = [auditedConfiguration(project), auditedConfiguration(configuration)];

  // Batches refer to actions, so one that a template leaves out gets a last version that retires it.
  const dropped = formerActions.filter((former) => !actions.some((action) => action.slug === former.slug));
  const wanted = [...actions, ...dropped.map((action) => ({ ...action, active: false, retired: true }))];
  const events = actionEvents(formerActions, wanted);
  if (canonicalJson(before) !== canonicalJson(after)) {
    events.unshift({ event: 'project.changed', subject: project.key, before, after });
  }
  if (events.length === 0) return;
  await advanceCounter(db, project.id, configuration);
  await record(
    db,
    project.id,
    actor,
    events.map((event) => ({ ...event, reason: change.reason })),
  );
}

/** Records a change, and stores the version of each action in it. */
async function record(db: Database, projectId: string, actor: Actor, events: AuditEvent[]): Promise<void> {
  const at = await recordChange(db, projectId, actor, events);
  for (const { event, after } of events)
    if (kindOf(event) === 'action') await insertActionVersion(db, projectId, after as ActionDefinition, actor.name, at);
}

function actionEvents(former: ActionDefinition[], wanted: ActionDefinition[]): AuditEvent[] {
  const events: AuditEvent[] = [];
  for (const after of wanted) {
    const before = former.find((action) => action.slug === after.slug);
    if (before && canonicalJson(before) === canonicalJson(after)) continue;
    if (!before || canonicalJson([before.active, before.proposes]) !== canonicalJson([after.active, after.proposes]))
      refuseIdle(after);
    events.push({ event: before ? 'action.changed' : 'action.created', subject: after.slug, before, after });
  }
  return events;
}
