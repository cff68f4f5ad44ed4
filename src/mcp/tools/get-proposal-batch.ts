import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { isOutdated, STATUSES } from '../../proposals/batch.ts';
import { loadBatch } from '../../proposals/repository.ts';
import { reviewLinkOf, sourceNumberOf } from '../batch-result.ts';
import { cursorArgument, pageOutput, presented, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const getProposalBatch = defineTool({
  name: 'get_proposal_batch',
  title: 'Get a batch of proposals',
  scope: 'read',
  effect: 'reads',
  description: `Returns a batch's proposals and what became of each: its status, its flags, the number that an accepted item received, and the reviewer's reason for a dismissal. Use it to summarise a run, or to continue from what the user has accepted. A pending proposal is outdated when an item it rests on has changed since.`,
  input: { batchId: shortText.describe('From a batch result or list_proposal_batches'), cursor: cursorArgument },
  output: {
    batchId: z.string(),
    reviewLink: z.string(),
    actionSlug: z.string().nullable(),
    sourceItemNumber: z.string().nullable(),
    summary: z.string(),
    proposals: z.array(
      z.object({
        index: z.int(),
        status: z.enum(STATUSES),
        descriptor: z.record(z.string(), z.unknown()),
        flags: z.array(z.object({ code: z.string(), message: z.string() })),
        itemNumber: z.string().optional(),
        reason: z.string().optional(),
        edited: z.boolean().optional(),
        outdated: z.boolean().optional(),
      }),
    ),
    ...pageOutput,
  },
  async handler({ batchId, cursor }, call) {
    const { db, graphs, principal } = call.workspace;
    const batch = await loadBatch(db, principal.projectId, batchId.trim());
    const graph = await graphs.at(batch.projectId, batch.counter);
    const window = windowOf({ cursor, limit: 100 });
    const { rows, paging } = presented(pageOf(batch.proposals, window), window, (proposal) => {
      const { position, status, descriptor, flags, newItemId, reason, edited } = proposal;
      const editedNumber = status === 'accepted' && descriptor.op === 'update_item' ? descriptor.item : undefined;
      return {
        index: position,
        status,
        descriptor,
        flags: flags.map(({ code, message }) => ({ code, message })),
        itemNumber: newItemId ? graph.item(newItemId).number : editedNumber,
        reason: reason ?? undefined,
        edited: edited ? true : undefined,
        outdated: isOutdated(graph, proposal) || undefined,
      };
    });
    const { id, actionSlug, summary } = batch;
    return {
      batchId: id,
      reviewLink: reviewLinkOf(call, id),
      actionSlug,
      sourceItemNumber: sourceNumberOf(call, batch),
      summary,
      proposals: rows,
      ...paging,
    };
  },
});
