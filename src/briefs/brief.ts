import { randomUUID } from 'node:crypto';
import { Refusal } from '../common/errors.ts';
import type { Item } from '../graph/item.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import type { Action } from '../projects/project.ts';
import { type BriefRecord, saveBrief } from '../proposals/brief-records.ts';
import { precedentsForBrief } from '../proposals/precedents.ts';
import { type Composed, compose, type Delivery } from './compose.ts';
import { changeLines } from './history-text.ts';

export interface Job {
  action: Action;
  subject: Item;
}

export type Brief = BriefRecord & Composed;

/** An active action and an item that it can run on. */
export function jobFor({ graph }: Workspace, slug: string, item: string): Job {
  const subject = graph.require(item);
  const action = graph.project.actionFor(slug, subject);
  if (subject.archived) throw new Refusal('item_archived', `${subject.number} is archived, so no action runs on it.`);
  return { action, subject };
}

/** The brief as a model would get it now, without keeping it. */
export async function draftBrief(
  { db, graph, principal }: Workspace,
  { action, subject }: Job,
  delivery: Delivery = {},
): Promise<Brief> {
  const { projectId } = principal;
  const precedents = await precedentsForBrief(db, projectId, action.slug, subject.id);
  const current = graph.item(subject.id);
  const changes = action.context.include.includes('suspect-links') ? await changeLines(db, graph, current) : [];
  const id = randomUUID();
  const about = {
    id,
    projectId,
    userId: principal.id,
    actionSlug: action.slug,
    actionVersion: action.version,
    itemId: subject.id,
  };
  return { ...about, ...compose({ id, graph, action, subject: current, precedents, changes }, delivery) };
}

/** A brief, kept so that its answer can be checked against exactly what the model saw. */
export async function issueBrief(workspace: Workspace, job: Job, delivery?: Delivery): Promise<Brief> {
  requirePermission(workspace.principal, 'generate');
  const brief = await draftBrief(workspace, job, delivery);
  await saveBrief(workspace.db, brief);
  return brief;
}
