import { z } from 'zod';
import { type Actor, audit } from '../audit/append.ts';
import { latestChange } from '../audit/changes.ts';
import { Refusal } from '../common/errors.ts';
import { oneLine, quote } from '../common/text.ts';
import { parse, textUpTo } from '../common/validation.ts';
import { baselines } from '../db/schema/audit.ts';
import type { Storage } from '../graph/workspace.ts';
import { type Baseline, digestOf, findBaseline } from '../history/baselines.ts';
import { isReserved } from '../history/points.ts';

const schema = z.object({
  name: textUpTo(80)
    .overwrite(oneLine)
    .min(1)
    .refine((name) => !isReserved(name), 'must not read as a date, "now" or "change 12"'),
  note: textUpTo(2000).default(''),
});

export interface NewBaseline {
  name: string;
  note?: string;
  /** The latest change that the person knew of. */
  seen?: number;
}

/** Names the project as it stands. The caller has checked that the actor may. */
export function createBaseline(
  { db, graphs }: Storage,
  projectId: string,
  actor: Actor,
  { seen, ...given }: NewBaseline,
): Promise<Baseline> {
  const { name, note } = parse(schema, given);
  return graphs.locked(projectId, async (graph) => {
    if (await findBaseline(db, projectId, name))
      throw new Refusal(
        'already_exists',
        `There is a baseline ${quote(name)} already, and a baseline never changes. Choose another name.`,
      );
    const { number: change, actorName } = await latestChange(db, projectId);
    if (seen !== undefined && seen !== change)
      throw new Refusal(
        'outdated',
        `${actorName} has changed the project since this page was opened, so no baseline was made. Look at change ${change}, then send this again.`,
      );
    const after = { note, change, digest: await digestOf(graph) };
    const { at } = await audit(db, projectId, actor, [{ event: 'baseline.created', subject: name, after }]);
    const baseline = { projectId, name, ...after, actorId: actor.id, actorName: actor.name, createdAt: at };
    await db.orm.insert(baselines).values(baseline);
    return baseline;
  });
}
