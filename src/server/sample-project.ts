import { z } from 'zod';
import type { Actor } from '../audit/append.ts';
import { packageText } from '../common/package.ts';
import type { Database } from '../db/database.ts';
import { applyPlan } from '../graph/apply.ts';
import { Plan } from '../graph/plan.ts';
import { privateGraph } from '../graph/store.ts';
import { createProject } from '../projects/configure.ts';
import { defaultTemplate } from '../projects/default-template.ts';
import { listProjects } from '../projects/repository.ts';
import { readYaml } from '../projects/template.ts';
import { contextSchema } from '../projects/template-schema.ts';

const edit = z
  .strictObject({ title: z.string(), description: z.string(), fields: z.record(z.string(), z.string()) })
  .partial();

const sampleSchema = z.strictObject({
  key: z.string(),
  name: z.string(),
  context: contextSchema,
  items: z.record(z.string(), edit.extend({ links: z.record(z.string(), z.array(z.string())).default({}) })),
  laterEdits: z.record(z.string(), edit.extend({ reason: z.string() })),
});

const actor: Actor = { id: null, name: 'Sample data' };

/** Makes the sample project if there is no project yet. Replicas that start together make it once. */
export function createSampleProject(db: Database): Promise<void> {
  return db.exclusively('sample project', async () => {
    if ((await listProjects(db)).length > 0) return;
    const { items, laterEdits, ...project } = sampleSchema.parse(readYaml(packageText('templates/demo.yaml')));
    const id = await createProject(db, actor, { ...project, template: defaultTemplate(), sample: true });

    const plan = new Plan(await privateGraph(db, id));
    const idOf = (number: string) => plan.numbered(number)?.id ?? plan.graph.require(number).id;
    for (const [number, item] of Object.entries(items)) plan.create(number.replace(/-.*/, ''), item, { number });
    for (const [number, { links }] of Object.entries(items)) {
      for (const [type, targets] of Object.entries(links))
        for (const target of targets) plan.link(idOf(number), type, idOf(target));
    }
    await applyPlan(db, plan, { actor });

    for (const [number, { reason, ...change }] of Object.entries(laterEdits)) {
      const later = new Plan(await privateGraph(db, id));
      later.update(idOf(number), change);
      await applyPlan(db, later, { actor, reason });
    }
  });
}
