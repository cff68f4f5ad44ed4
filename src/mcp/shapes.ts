// Arguments and results that several tools share.
import { z } from 'zod';
import { MAX_RESULT_LENGTH, offsetOf, type Page, type Window } from '../common/paging.ts';
import { byteSize } from '../common/text.ts';

/** Imported numbers can be all digits, and a model may then send one as a JSON number. */
export const itemArgument = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().min(1).max(200),
);
export const shortText = z.string().max(200);
export const cursorArgument = shortText.optional().describe("The previous result's nextCursor");
export const limitArgument = z.int().min(1).max(200).optional().describe('Rows per page, 50 by default');

export const pageOutput = { total: z.int(), nextCursor: z.string().optional() };

export const windowOf = ({ cursor, limit = 50 }: { cursor?: string; limit?: number }): Window => ({
  offset: offsetOf(cursor),
  limit,
});

/** The room for a result's rows, which leaves some for the rest. Counting bytes bounds the tokens in any script too. */
export const RESULT_BYTES = MAX_RESULT_LENGTH - 6000;

export const jsonSize = (value: unknown): number => byteSize(JSON.stringify(value));

/** The leading rows that fit in `bytes`, and always one, so that paging makes progress. */
export function fitting<Row>(rows: Row[], bytes = RESULT_BYTES): Row[] {
  let used = 0;
  const end = rows.findIndex((row) => {
    used += jsonSize(row) + 1;
    return used > bytes;
  });
  return end < 0 ? rows : rows.slice(0, Math.max(1, end));
}

/** A page as a tool presents it, shortened to fit if need be, with the cursor that continues it. */
export function presented<From, To>(
  { rows, total }: Page<From>,
  { offset }: Window,
  present: (row: From) => To,
  bytes?: number,
) {
  const kept = fitting(rows.map(present), bytes);
  const end = offset + kept.length;
  return { rows: kept, paging: { total, ...(end < total && kept.length > 0 && { nextCursor: String(end) }) } };
}
