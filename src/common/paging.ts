import { Refusal } from './errors.ts';
import { quote } from './text.ts';

export interface Window {
  offset: number;
  limit: number;
}

export interface Page<Row> {
  rows: Row[];
  total: number;
}

export const pageOf = <Row>(all: readonly Row[], { offset, limit }: Window): Page<Row> => ({
  rows: all.slice(offset, offset + limit),
  total: all.length,
});

export function offsetOf(cursor: string | undefined): number {
  if (!cursor) return 0;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw new Refusal('invalid_input', `${quote(cursor)} is not a cursor. Pass the last result's nextCursor, or none.`);
}

export function* chunks<Row>(rows: Iterable<Row>, size: number): Generator<Row[]> {
  let chunk: Row[] = [];
  for (const row of rows) {
    if (chunk.push(row) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length) yield chunk;
}

/** The most characters in each form of a tool's result. Real clients cut or hide what goes much beyond it. */
export const MAX_RESULT_LENGTH = 38_000;
