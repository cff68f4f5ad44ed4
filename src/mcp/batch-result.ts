import { z } from 'zod';
import { reviewPath } from '../proposals/batch.ts';
import type { LoadedBatch } from '../proposals/repository.ts';
import { fitting, jsonSize, RESULT_BYTES } from './shapes.ts';
import type { Call } from './tool.ts';

const note = z.object({ index: z.int(), code: z.string(), message: z.string() });

export const batchOutput = {
  batchId: z.string(),
  descriptorCount: z.int(),
  skippedCount: z.int(),
  actionSlug: z.string().nullable(),
  sourceItemNumber: z.string().nullable(),
  reviewLink: z.string(),
  summary: z.string(),
  skipped: z.array(note),
  flags: z.array(note),
  cautions: z.array(z.string()),
  next: z.string(),
};

export const reviewLinkOf = ({ services, workspace }: Call, batchId: string): string =>
  services.publicUrl + reviewPath(workspace.graph.project.key, batchId);

export const sourceNumberOf = ({ workspace }: Call, { sourceItemId }: { sourceItemId: string | null }): string | null =>
  (sourceItemId && workspace.graph.find(sourceItemId)?.number) ?? null;

export function batchResult(batch: LoadedBatch, call: Call) {
  const reviewLink = reviewLinkOf(call, batch.id);
  const allFlags = batch.proposals.flatMap(({ position, flags }) =>
    flags.map(({ code, message }) => ({ index: position, code, message })),
  );
  const room = RESULT_BYTES - jsonSize(batch.summary);
  const skipped = fitting(batch.skipped, room / 2);
  const flags = fitting(allFlags, room - jsonSize(skipped));
  const unlisted = allFlags.length - flags.length + batch.skipped.length - skipped.length;
  const next = [
    `Nothing is in the project until a person accepts it. Give the user this link: [Review the proposals](${reviewLink})`,
    flags.length + skipped.length > 0 &&
      `To fix what was flagged or skipped, send the whole corrected list to propose_item_actions with replacesBatchId "${batch.id}"${batch.briefId ? ` and briefId "${batch.briefId}"` : ''}. A flag that you judge wrong, or a deliberate TBD, can stay.`,
    unlisted > 0 && `${unlisted} more notes did not fit here; the review page has them all.`,
  ];
  return {
    batchId: batch.id,
    descriptorCount: batch.proposals.filter(({ status }) => status === 'pending').length,
    skippedCount: batch.skipped.length,
    actionSlug: batch.actionSlug,
    sourceItemNumber: sourceNumberOf(call, batch),
    reviewLink,
    summary: batch.summary,
    skipped,
    flags,
    cautions: call.workspace.graph.project.cautions,
    next: next.filter(Boolean).join(' '),
  };
}
