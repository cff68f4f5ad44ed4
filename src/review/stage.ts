import type { Graph } from '../graph/graph.ts';
import { type Proposal, refOf } from '../proposals/batch.ts';
import { inStagingOrder, Staging } from '../proposals/staging.ts';
import type { Origins } from './meant.ts';

/** The plan that accepting `chosen` would apply, with what each proposal becomes, by its id. */
export function stage(graph: Graph, batch: Proposal[], chosen: Proposal[], { meant }: Origins) {
  const staging = new Staging(graph);
  for (const proposal of batch) {
    const ref = refOf(proposal);
    if (ref && proposal.newItemId) staging.bind(ref, proposal.newItemId);
  }
  const results = new Map(inStagingOrder(chosen).map((each) => [each.id, staging.add(each.edited ?? meant(each))]));
  return { staging, plan: staging.plan, results };
}
