import type { Workspace } from '../../graph/workspace.ts';
import { snapshotOf } from './columns.ts';
import { writeCsv } from './csv.ts';
import { reportsOf } from './reports.ts';
import { writeReqif } from './reqif.ts';

export const FORMATS = ['csv', 'xlsx', 'reqif'] as const;
export type Format = (typeof FORMATS)[number];

/** The file's content, piece by piece. */
export async function exportGraph(
  { graph, baseline }: Pick<Workspace, 'graph' | 'baseline'>,
  format: Format,
): Promise<Iterable<string> | AsyncIterable<Buffer>> {
  if (format !== 'xlsx') return (format === 'csv' ? writeCsv : writeReqif)(snapshotOf(graph, baseline));
  const { writeXlsx } = await import('./xlsx.ts');
  return writeXlsx(snapshotOf(graph, baseline), reportsOf(graph));
}
