import { z } from 'zod';
import { MAX_RESULT_LENGTH, pageOf } from '../../common/paging.ts';
import { clip } from '../../common/text.ts';
import { isOutdated, type Proposal, STATUSES } from '../../proposals/batch.ts';
import type { Descriptor } from '../../proposals/descriptor.ts';
import { loadBatch } from '../../proposals/repository.ts';
import { reviewLinkOf, sourceNumberOf } from '../batch-result.ts';
import { cursorArgument, jsonSize, pageOutput, presented, RESULT_BYTES, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

/** Enough for any name or number. */
const LEAST_TEXT = 200;

/** The characters left for a summary and one proposal, beside the ids, the link and the keys. */
const ROOM_FOR_ONE = MAX_RESULT_LENGTH - 1000;

/** A descriptor whose longest texts are clipped until it fits, and the mark that says so. */
function within(descriptor: Descriptor, room: number): { descriptor: Descriptor; shortened?: true } {
  if (JSON.stringify(descriptor).length <= room) return { descriptor };
  for (let length = Math.max(room, 1); ; length = Math.floor(length * 0.8)) {
    const json = JSON.stringify(descriptor, (_key, value) =>
      typeof value === 'string' ? clip(value, Math.max(length, LEAST_TEXT)) : value,
    );
    if (json.length <= room || length < LEAST_TEXT) return { descriptor: JSON.parse(json), shortened: true };
  }
}

export const getProposalBatch = defineTool({
  name: 'get_proposal_batch',
  title: 'Get a batch of proposals',
  scope: 'read',
  effect: 'reads',
  description: `Returns a batch's proposals and what became of each: its status, its flags, the number that an accepted item received, and the reviewer's reason for a dismissal. Use it to summarise a run, or to continue from what the user has accepted. A pending proposal is outdated when an item it rests on has changed since. A very long one is shortened; the review page has it whole.`,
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
        shortened: z.boolean().optional(),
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
    const room = RESULT_BYTES - jsonSize(batch.summary);
    const rowOf = (proposal: Proposal) => {
      const { position, status, descriptor, flags, newItemId, reason, edited } = proposal;
      const editedNumber = status === 'accepted' && descriptor.op === 'update_item' ? descriptor.item : undefined;
      return {
        index: position,
        status,
        ...within(descriptor, ROOM_FOR_ONE - JSON.stringify([batch.summary, flags, reason]).length),
        flags: flags.map(({ code, message }) => ({ code, message })),
        itemNumber: newItemId ? graph.item(newItemId).number : editedNumber,
        reason: reason ?? undefined,
        edited: edited ? true : undefined,
        outdated: isOutdated(graph, proposal) || undefined,
      };
    };
    const { rows, paging } = presented(pageOf(batch.proposals, window), window, rowOf, room);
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
