import type { Graph } from '../graph/graph.ts';
import { type Proposal, refOf } from './batch.ts';
import type { Origins } from './origins.ts';
import { inPlanningOrder, Planner } from './planner.ts';

/** The plan that accepting `chosen` would apply, with what each proposal becomes, by its id. */
export function planAcceptance(graph: Graph, batch: Proposal[], chosen: Proposal[], { meant }: Origins) {
  const planner = new Planner(graph);
  for (const proposal of batch) {
    const ref = refOf(proposal);
    if (ref && proposal.newItemId) planner.bind(ref, proposal.newItemId);
  }
  const results = new Map(inPlanningOrder(chosen).map((each) => [each.id, planner.add(each.edited ?? meant(each))]));
  return { planner, plan: planner.plan, results };
}
