// Brings stored data up to this release: the tables, and then each project's copy of the default template.
import { TRACEGATE } from '../audit/append.ts';
import { attempt, Refusal } from '../common/errors.ts';
import type { Database } from '../db/database.ts';
import { migrate } from '../db/migrate.ts';
import type { Graph } from '../graph/graph.ts';
import { privateGraph } from '../graph/store.ts';
import { fitted } from '../graph/template-fit.ts';
import { reconfigure } from '../projects/configure.ts';
import { DEFAULT_VERSION, defaultTemplate, descendsFrom } from '../projects/default-template.ts';
import { lockProject, projectsBasedBefore, readBaseVersion, saveBaseVersion } from '../projects/repository.ts';
import { changesBetween, mergeTemplates, overlap, type PartChange } from '../projects/template-merge.ts';
import type { Template } from '../projects/template-schema.ts';
import { sealEarlierBatches } from '../records/batches.ts';

const REASON = 'Corrections and additions from the default template, at an upgrade of Tracegate.';

/** The project's template with what the default has changed since `base`, apart from what its admins changed. */
function corrected(graph: Graph, base: Template, latest: Template): Template {
  const ours = graph.project.template;
  const ownChanges = changesBetween(base, ours);
  // The scales and the matrix are the team's policy, even where they have kept the default's.
  const corrections = changesBetween(base, latest).filter(
    (change) => change.path[0] !== 'risk' && !ownChanges.some((own) => overlap(own, change)),
  );
  const withOnly = (taken: PartChange[]) =>
    attempt(() =>
      fitted(
        graph,
        mergeTemplates(ours, latest, (change) => taken.some((each) => overlap(each, change))),
      ),
    );
  const whole = withOnly(corrections);
  if (!(whole instanceof Refusal)) return whole;

  // Some correction rests on a part that the admins removed. Take those that fit, until no more do.
  const taken: PartChange[] = [];
  const nextFitting = () =>
    corrections.find((each) => !taken.includes(each) && !(withOnly([...taken, each]) instanceof Refusal));
  for (let next = nextFitting(); next; next = nextFitting()) taken.push(next);
  return taken.length ? (withOnly(taken) as Template) : ours;
}

async function upgradeTemplate(db: Database, projectId: string): Promise<void> {
  await lockProject(db, projectId);
  const baseVersion = await readBaseVersion(db, projectId);
  if (baseVersion >= DEFAULT_VERSION) return;
  // Every project of storage format 2 comes by here, once.
  await sealEarlierBatches(db, projectId);
  const [graph, base, latest] = [await privateGraph(db, projectId), defaultTemplate(baseVersion), defaultTemplate()];
  if (descendsFrom(graph.project.template, base)) {
    await reconfigure(db, graph.project, TRACEGATE, { template: corrected(graph, base, latest), reason: REASON });
  }
  await saveBaseVersion(db, projectId, DEFAULT_VERSION);
}

export async function upgradeTemplates(db: Database): Promise<void> {
  for (const id of await projectsBasedBefore(db, DEFAULT_VERSION)) await db.queued(id, () => upgradeTemplate(db, id));
}

export async function upgrade(db: Database): Promise<void> {
  await migrate(db);
  await upgradeTemplates(db);
}
