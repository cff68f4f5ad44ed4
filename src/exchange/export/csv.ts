import Papa from 'papaparse';
import { chunks } from '../../common/paging.ts';
import { NEEDS_GUARD } from '../formula-guard.ts';
import { type ItemColumn, itemColumns, markColumns, type Snapshot } from './columns.ts';

/** Excel reads a CSV file as UTF-8 only if it begins with this. */
export const BYTE_ORDER_MARK = '\uFEFF';

export const csvLines = (rows: unknown[][]): string => `${Papa.unparse(rows, { escapeFormulae: NEEDS_GUARD })}\r\n`;

/** One table: an item to a row, with a column for each link type. A cell holds its numbers one to a line. */
export function* writeCsv(snapshot: Snapshot): Generator<string> {
  const { project, items, links } = snapshot;
  const columns: ItemColumn[] = [
    ...itemColumns(project, items),
    ...project.structure.linkTypes.map(
      ({ slug }): ItemColumn => ({
        header: slug,
        value: (item) =>
          (links.get(item) ?? [])
            .filter(({ type }) => type === slug)
            .map(({ to }) => to.number)
            .join('\n'),
      }),
    ),
    {
      header: 'suspect links',
      value: (item) =>
        (links.get(item) ?? [])
          .filter(({ suspect }) => suspect)
          .map(({ type, to }) => `${type} ${to.number}`)
          .join('\n'),
    },
    ...markColumns(snapshot),
  ];
  yield BYTE_ORDER_MARK + csvLines([columns.map(({ header }) => header)]);
  for (const chunk of chunks(items, 1000)) yield csvLines(chunk.map((item) => columns.map(({ value }) => value(item))));
}
