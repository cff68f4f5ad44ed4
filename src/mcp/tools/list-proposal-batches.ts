import { z } from 'zod';
import { clip } from '../../common/text.ts';
import { STATUSES } from '../../proposals/batch.ts';
import { listBatches } from '../../proposals/repository.ts';
import { reviewLinkOf, sourceNumberOf } from '../batch-result.ts';
import { cursorArgument, itemArgument, pageOutput, presented, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const listProposalBatches = defineTool({
  name: 'list_proposal_batches',
  title: 'List batches of proposals',
  scope: 'read',
  effect: 'reads',
  description: `Lists batches of proposals, newest first, with how many in each are pending, accepted, dismissed or superseded. Use it for "what is waiting for review?", or to find the result of a run whose reply was lost. Give the user each reviewLink as a markdown link.`,
  input: {
    status: z
      .enum([...STATUSES, 'decided'])
      .optional()
      .describe('Only batches with a proposal in this state; decided means none is pending'),
    item: itemArgument.optional().describe('Only batches about this item (number or UUID)'),
    cursor: cursorArgument,
  },
  output: {
    batches: z.array(
      z.object({
        batchId: z.string(),
        actionSlug: z.string().nullable(),
        sourceItemNumber: z.string().nullable(),
        summary: z.string(),
        askedBy: z.string(),
        createdAt: z.string(),
        counts: z.object({ pending: z.int(), accepted: z.int(), dismissed: z.int(), superseded: z.int() }),
        reviewLink: z.string(),
      }),
    ),
    ...pageOutput,
  },
  async handler({ status, item, cursor }, call) {
    const { db, graph, principal } = call.workspace;
    const window = windowOf({ cursor, limit: 20 });
    const page = await listBatches(db, principal.projectId, { status, itemId: item && graph.require(item).id }, window);
    const { rows, paging } = presented(page, window, (batch) => ({
      batchId: batch.id,
      actionSlug: batch.actionSlug,
      sourceItemNumber: sourceNumberOf(call, batch),
      summary: clip(batch.summary, 300),
      askedBy: batch.askedBy,
      createdAt: batch.createdAt.toISOString(),
      counts: batch.counts,
      reviewLink: reviewLinkOf(call, batch.id),
    }));
    return { batches: rows, ...paging };
  },
});
