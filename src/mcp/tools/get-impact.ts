import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { isSuspect, labelOf, linkText } from '../../graph/item.ts';
import { pathTo, reachable } from '../../graph/traversal.ts';
import { cursorArgument, itemArgument, pageOutput, presented, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const getImpact = defineTool({
  name: 'get_impact',
  title: 'Get the impact of changing an item',
  scope: 'read',
  effect: 'reads',
  description: `Lists everything that depends on an item, directly or through others, nearest first, each with the links that lead to it. Use it for "what is affected if we change DI-014?". deeper is true when more depends on it beyond the depth asked for.`,
  input: {
    item: itemArgument.describe("The item's number or UUID"),
    depth: z.int().min(1).max(50).optional().describe('How many links to follow, 5 by default'),
    cursor: cursorArgument,
  },
  output: {
    item: z.string(),
    dependents: z.array(
      z.object({
        number: z.string(),
        type: z.string(),
        title: z.string(),
        depth: z.int(),
        path: z.array(z.string()),
        suspect: z.boolean(),
      }),
    ),
    deeper: z.boolean(),
    ...pageOutput,
  },
  handler({ item: reference, depth = 5, cursor }, { workspace: { graph } }) {
    const item = graph.require(reference);
    const reached = reachable(graph, [item], { direction: 'down', depth: depth + 1 });
    const within = reached.filter((each) => each.depth <= depth);
    const window = windowOf({ cursor, limit: 100 });
    const { rows, paging } = presented(pageOf(within, window), window, (each) => ({
      number: each.item.number,
      type: each.item.type,
      title: labelOf(each.item),
      depth: each.depth,
      path: pathTo(each).map((link) => linkText(graph, link)),
      suspect: isSuspect(graph, each.via),
    }));
    return { item: item.number, dependents: rows, deeper: within.length < reached.length, ...paging };
  },
});
