// Finds the row that heads a sheet's table.
import { squash } from '../../common/text.ts';
import type { Sheet } from '../read/workbook.ts';
import { itemTableRole, linkTableRole, mappedRole, type Role, targetOf } from './headers.ts';
import { plain, type Reading, type Table } from './table.ts';

export const ROWS_SEARCHED = 60;

export interface HeaderRow extends Pick<Table, 'sheet' | 'holds' | 'type'> {
  index: number;
  headers: string[];
  roles: Role[];
  score: number;
}

export function rolesOf(
  { project, mapping }: Reading,
  headers: string[],
  type?: string,
): Pick<HeaderRow, 'holds' | 'roles' | 'score'> {
  const mapped = headers.map((header) => {
    const target = header && mapping.targetOf(header);
    return target ? mappedRole(project, header, target) : undefined;
  });
  const asItems = headers.map((header, at) => mapped[at] ?? itemTableRole(project, header, type));
  const asLinks = headers.map(
    (header, at): Role => mapped[at] ?? linkTableRole(header) ?? { kind: 'extra', name: header, asked: false },
  );
  const has = (roles: Role[], ...kinds: Role['kind'][]) => roles.some((role) => kinds.includes(role.kind));
  // "Title:" and "Revision" are as likely to be part of a banner.
  const telling = (role: Role, at: number) =>
    role.kind !== 'extra' && role.kind !== 'revision' && !headers[at]?.endsWith(':');
  const known = (roles: Role[]) => new Set(roles.filter(telling).map(targetOf)).size;

  const [numbered, worded] = [has(asItems, 'number'), has(asItems, 'title', 'description')];
  const plainlyLinks =
    headers.some((header) => squash(header) === 'from') && (has(asLinks, 'linkType') || !(numbered && worded));
  if (has(asLinks, 'from') && has(asLinks, 'to') && (plainlyLinks || !worded))
    return { holds: 'links', roles: asLinks, score: known(asLinks) };
  const usable = worded || (has(asItems, 'number', 'field') && known(asItems) > 1);
  return {
    holds: 'items',
    roles: asItems,
    score: usable ? Math.max(0.5, known(asItems)) + Number(numbered && worded) : 0,
  };
}

const RESIDUAL_GROUP = /\b(residual|(after|post)[- ]?(risk )?(control|mitigation))/i;

/** An FMEA often has "Severity" twice, under "Before mitigation" and "After mitigation" in the row above. */
function withGroups(upper: string[], lower: string[], isField: (header: string) => boolean): string[] {
  const firstScale = lower.findIndex((header) => isField(`residual ${header}`));
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const header = lower[at];
    if (!header || header === upper[at]) return upper[at] ?? '';
    const start = upper.findLastIndex((cell, column) => cell && column <= at);
    const group = upper[start] ?? '';
    // Text that begins before the estimates is more likely the table's title.
    const residual = start >= firstScale && RESIDUAL_GROUP.test(group) && isField(`${header} (${group})`);
    return residual || lower.indexOf(header) !== lower.lastIndexOf(header) ? `${header} (${group})` : header;
  });
}

/** The row that reads most like a header. A banner may hold a "Title" too, but not a whole row of such words. */
export function findHeader(reading: Reading, sheet: Sheet, type?: string): HeaderRow | undefined {
  const rows = sheet.rows
    .slice(0, sheet.objects ? 1 : ROWS_SEARCHED)
    .map((cells) => cells.map((cell) => plain(cell.slice(0, 300))));
  const candidates = rows.flatMap((own, index) => {
    const candidate = (headers: string[]) => ({ sheet, type, index, headers, ...rolesOf(reading, headers, type) });
    const isField = (header: string) => itemTableRole(reading.project, header, type).kind === 'field';
    const upper = rows[index - 1] ?? [];
    if (!upper.some(Boolean) || own.filter(isField).length < 2) return candidate(own);
    const grouped = withGroups(upper, own, isField);
    const qualifies = grouped.some((header, at) => own[at] && header !== own[at] && isField(header));
    return (qualifies ? [grouped, own] : [own, grouped]).map(candidate);
  });
  const width = ({ headers, score }: HeaderRow) => (score <= 1 ? headers.filter(Boolean).length : 0);
  const [best] = candidates.sort((a, b) => b.score - a.score || width(b) - width(a) || a.index - b.index);
  return best && (best.score > 0 || sheet.objects) ? best : undefined;
}
