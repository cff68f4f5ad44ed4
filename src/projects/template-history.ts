import { type AuditEntry, TRACEGATE } from '../audit/append.ts';
import { listEntries } from '../audit/entries.ts';
import type { Database } from '../db/database.ts';
import { DEFAULT_VERSIONS, defaultTemplate } from './default-template.ts';
import type { Project } from './project.ts';
import { changesBetween, overlap, type PartChange } from './template-merge.ts';
import type { ActionDefinition, Structure, Template } from './template-schema.ts';

/** One change to a project's template, and the template before it. */
interface Step {
  by: string;
  /** Missing for a correction to the default that is older than the project. */
  at?: Date;
  changes: PartChange[];
  before: Template;
}

const MOST_STEPS = 300;

function undone(template: Template, { event, subject, before }: AuditEntry): Template {
  if (event === 'project.changed') return { ...(before as { model: Structure }).model, actions: template.actions };
  const others = template.actions.filter(({ slug }) => slug !== subject);
  return { ...template, actions: before ? [...others, before as ActionDefinition] : others };
}

/** The latest changes, newest first, from the audit record. */
async function stepsOf(db: Database, project: Project): Promise<Step[]> {
  const kinds = ['project', 'action'] as const;
  const { rows: entries } = await listEntries(db, project.id, { kinds }, { offset: 0, limit: 2 * MOST_STEPS });
  const createdAt = entries.find(({ event }) => event === 'project.created')?.at.getTime();
  const steps: Step[] = [];
  let after = project.template;
  for (const entry of entries.filter(({ at }) => at.getTime() !== createdAt).slice(0, MOST_STEPS)) {
    const before = undone(after, entry);
    steps.push({ by: entry.actorName, at: entry.at, changes: changesBetween(before, after), before });
    after = before;
  }
  return steps;
}

const correctionsToDefault = (): Step[] =>
  DEFAULT_VERSIONS.slice(1).map((version) => {
    const before = defaultTemplate(version);
    return { by: TRACEGATE.name, changes: changesBetween(before, defaultTemplate(version + 1)), before };
  });

export interface Offered extends PartChange {
  /** The later change in the project that this one would replace. */
  undoes?: Pick<Step, 'by' | 'at'>;
}

/**
 * How a file differs from the project's template, and which differences would undo newer work: those that bring a
 * part back to what it was, and any in a part that changed after the file was downloaded. A file does not say when that
 * was, so it is taken to stem from the version that it is most like: the oldest, if several are.
 */
export async function changesOffered(db: Database, project: Project, file: Template): Promise<Offered[]> {
  const withDifferences = (step: Step) => ({ ...step, differences: changesBetween(step.before, file) });
  const own = (await stepsOf(db, project)).map(withDifferences);
  const offered = changesBetween(project.template, file);
  const distances = [offered.length, ...own.map(({ differences }) => differences.length)];
  const since = own.slice(0, distances.lastIndexOf(Math.min(...distances)));
  const steps = [...own, ...correctionsToDefault().map(withDifferences)];
  return offered.map((change) => {
    const isIn = (changes: PartChange[]) => changes.some((other) => overlap(other, change));
    const step = steps.find((each) => isIn(each.changes) && (since.includes(each) || !isIn(each.differences)));
    return { ...change, undoes: step && { by: step.by, at: step.at } };
  });
}
