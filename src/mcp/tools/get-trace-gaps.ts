import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { coverageOf } from '../../coverage/coverage.ts';
import { cursorArgument, limitArgument, pageOutput, presented, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const getTraceGaps = defineTool({
  name: 'get_trace_gaps',
  title: 'Get the gaps in the trace',
  scope: 'read',
  effect: 'reads',
  description: `Lists what is missing from the trace by the project's coverage rules: needs without inputs, inputs without a planned verification, uncontrolled risks, placeholders, suspect links and so on. Use it for "what is missing?" or "what should we do next?". Where a gap has an actionSlug, running that action on the gap's item proposes what closes it. Pending proposals do not count as coverage, and a linked test is planned, not passed.`,
  input: {
    type: shortText.optional().describe('Only the gaps of items of this type'),
    limit: limitArgument,
    cursor: cursorArgument,
  },
  output: {
    gaps: z.array(
      z.object({ item: z.string(), rule: z.string(), message: z.string(), actionSlug: z.string().optional() }),
    ),
    ...pageOutput,
  },
  handler(input, { workspace: { graph } }) {
    const { gaps, gapsByType } = coverageOf(graph);
    const window = windowOf(input);
    const chosen = input.type ? (gapsByType.get(graph.project.itemType(input.type).slug) ?? []) : gaps;
    const { rows, paging } = presented(pageOf(chosen, window), window, ({ item, rule, message, actionSlug }) => ({
      item: item.number,
      rule,
      message,
      actionSlug,
    }));
    return { gaps: rows, ...paging };
  },
});
