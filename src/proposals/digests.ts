// What the audit record holds of a batch: a digest for each column, so that verification can name the one that differs.
import { getTableColumns } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { canonicalJson } from '../audit/append.ts';
import { sha256 } from '../common/text.ts';
import { batches, briefs, proposals } from '../db/schema/proposals.ts';
import type { Batch, Proposal } from './batch.ts';
import type { BriefRecord } from './brief-records.ts';

export type Digests = Record<string, string>;

/** A column that is empty throughout is left out, so that a later release can add one. */
function digestsOf(rows: object[], keys: string[]): Digests {
  const digests = keys.flatMap((key) => {
    const values = rows.map((row) => (row as Record<string, unknown>)[key] ?? null);
    return values.some((value) => value !== null) ? [[key, sha256(canonicalJson(values)).slice(0, 32)]] : [];
  });
  return Object.fromEntries(digests);
}

const columnsOf = (table: PgTable, but: string[]) =>
  Object.keys(getTableColumns(table)).filter((key) => !but.includes(key));

/** A proposal's own decision records these. */
const DECISION = ['status', 'edited', 'decidedBy', 'reason', 'changedAt'];
/** These change with any decision in the batch. */
const PROGRESS = ['basis', 'newItemId'];

export const progressOf = (all: Proposal[]): Digests => digestsOf(all, PROGRESS);

export const sealOf = (batch: Batch, all: Proposal[], brief?: BriefRecord) => ({
  batch: digestsOf([batch], columnsOf(batches, ['open'])),
  brief: brief ? digestsOf([brief], columnsOf(briefs, ['createdAt'])) : null,
  proposals: digestsOf(all, columnsOf(proposals, [...DECISION, ...PROGRESS])),
  progress: progressOf(all),
});

export type Seal = ReturnType<typeof sealOf>;
