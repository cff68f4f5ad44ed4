// The headers and stamps that an export writes, so that an import reads it back as what it was.
import { listed, oneLine, quote, sha256 } from '../common/text.ts';
import type { Item } from '../graph/item.ts';
import type { Project } from '../projects/project.ts';
import type { Sheet } from './read/workbook.ts';

/** Begin the header of an extra attribute or a field whose bare name would be read as something else. */
export const EXTRA_MARK = 'extra:';
export const FIELD_MARK = 'field: ';
/** Ends the header of a column that continues the one before it, since a cell's length is limited. */
export const CONTINUED = ' (continued)';
/** Heads the sheets that an export adds for people to read. */
export const REPORT_BANNER = 'Tracegate report';
/** The rows above a report's own: the banner, a note and the header. */
export const REPORT_HEAD_ROWS = 3;
export const CHECK_HEADER = 'Row check';
export const BASELINE_HEADER = 'Tracegate baseline';
export const STAMP_HEADER = 'Tracegate stamp';

export const extraName = (header: string): string =>
  header.toLowerCase().startsWith(EXTRA_MARK) ? header.slice(EXTRA_MARK.length).trim() : header;

/** In another project the stamps mean nothing, and the header tells. */
export const stampHeader = (project: Project): string => `${STAMP_HEADER} ${sha256(project.id).slice(0, 8)}`;

/** Says which revision of which item a row was. It fits no other item or revision, however it is copied or changed. */
export const stampOf = ({ id, revision }: Pick<Item, 'id' | 'revision'>): string =>
  `r${revision}-${sha256(`${id} ${revision}`).slice(0, 10)}`;

/** The revision that a row was exported from, if its stamp is this item's. */
export function stampedRevision(stamp: string, item: Item): number | undefined {
  const revision = Number(/^r(\d+)-/.exec(stamp)?.[1]);
  return revision <= item.revision && stamp === stampOf({ id: item.id, revision }) ? revision : undefined;
}

/** Ends a report's row, so that an import can tell whether someone has edited it. */
export const checkOf = (cells: string[]): string => `c${sha256(oneLine(cells.join(' '))).slice(0, 6)}`;

/** What to say of a report sheet, none of which is imported. */
export function reportEdits({ name, rows }: Sheet): string[] {
  if (!rows[0]?.[0]?.startsWith(REPORT_BANNER)) return [];
  const checkAt = rows[REPORT_HEAD_ROWS - 1]?.indexOf(CHECK_HEADER) ?? -1;
  const way = 'A report is never imported: make such changes on the Items and Links sheets.';
  if (checkAt < 0) return [`Sheet ${quote(name)} was not read. ${way}`];
  const edited = rows.flatMap((cells, at) => {
    const isAsExported = !cells.some(Boolean) || cells[checkAt] === checkOf(cells.toSpliced(checkAt, 1));
    return at < REPORT_HEAD_ROWS || isAsExported
      ? []
      : `${at + 1} (${quote(cells.find((cell) => cell?.trim()) ?? '')})`;
  });
  return edited.length
    ? [`Sheet ${quote(name)}: the edits in these rows were not imported: ${listed(edited)}. ${way}`]
    : [];
}
