// Some headers mean what we think only if the values agree: a "Type" may hold "Functional", and a "Revision" "B".
import { Refusal } from '../../common/errors.ts';
import { fold, quote } from '../../common/text.ts';
import { itemTableRole } from './headers.ts';
import { holdsRange, isNothing, piecesOf } from './link-cells.ts';
import { type Column, columnFor, inSheet, isYes, type Reading, type Table } from './table.ts';

const isYesOrNo = (value: string) => isYes(value) || /^(false|no|n|0|)$/i.test(value);

const asExtra = (column: Column) => {
  column.role = { kind: 'extra', name: column.header, asked: false };
};

const REQUIREMENT_ID = /^(srs|sys|prd|urs|req|spec)/i;

/**
 * A "No." that only counts the rows changes when one is inserted, so an "SRS ID" beside it is the real id, unless it
 * names other items. `inFile` holds the file's ids so far, folded.
 */
export function preferStableId({ project, graph, options, warn }: Reading, table: Table, inFile: Set<string>): void {
  const counter = columnFor(table, 'number');
  if (!counter || !/^(no|nr|#)\.?$/i.test(counter.header) || (counter.role as { rank: number }).rank < 0) return;
  if (!table.rows.every(({ cells }, at) => Number(counter.read(cells)) === at + 1)) return;
  const holdsRequirements = !table.type || project.itemType(table.type).checkWording;
  function isOwn(id: string): boolean {
    const item = graph.numbered((options.prefix ?? '') + id);
    const fromSuchTable =
      item?.type === (table.type ?? item?.type) && Object.hasOwn(item?.extra ?? {}, counter?.header ?? '');
    return /^[^\s,;]+$/.test(id) && !inFile.has(fold(id)) && (!item || fromSuchTable);
  }
  const rival = table.columns.find(({ header, role, read }) => {
    if (role.kind !== 'link' || role.sure || itemTableRole(project, header).kind !== 'number') return false;
    const ids = table.rows.map(({ cells }) => read(cells));
    return (holdsRequirements || !REQUIREMENT_ID.test(header)) && new Set(ids).size === ids.length && ids.every(isOwn);
  });
  if (!rival) return;
  rival.role = counter.role;
  counter.role = { kind: 'extra', name: counter.header, asked: true };
  for (const { cells } of table.rows) inFile.add(fold(rival.read(cells)));
  warn(
    `${inSheet(table.sheet)}${quote(rival.header)} was read as the id, since ${quote(counter.header)} only counts the rows. --map '${counter.header}=number' changes that.`,
  );
}

export function checkRolesAgainstValues({ project }: Reading, table: Table, isItem: (number: string) => boolean): void {
  const exported = columnFor(table, 'type') !== undefined;
  for (const column of table.columns) {
    const { role, header } = column;
    const values = () => table.rows.map(({ cells }) => column.read(cells)).filter(Boolean);
    if ('rank' in role && role.rank < 0) continue;
    if (role.kind === 'type' && values().length > 0 && !values().some((value) => project.findItemType(value)))
      asExtra(column);
    if (role.kind === 'revision' && !(exported && values().every((value) => /^\d+$/.test(value)))) asExtra(column);
    if (role.kind === 'suspect' && !exported) asExtra(column);

    const odd = role.kind === 'archived' ? values().find((value) => !isYesOrNo(value)) : undefined;
    if (odd && exported && columnFor(table, 'revision')) {
      throw new Refusal(
        'invalid_file',
        `${inSheet(table.sheet)}Column ${quote(header)} holds ${quote(odd)}. Write "yes" or leave the cell empty, or say what it means with --map '${header}:${odd}=yes'.`,
      );
    }
    if (odd) asExtra(column);

    // In a list of tests, "Requirement" holds the numbers of what each one verifies.
    const hasOtherText = table.columns.some((other) => other !== column && /title|description/.test(other.role.kind));
    const unasked = role.kind === 'description' || (role.kind === 'extra' && !role.asked);
    if (unasked && hasOtherText && /^requirements?$/i.test(header)) {
      const given = values().filter((value) => !isNothing(value));
      const naming = given.filter((value) => value.length < 2000 && piecesOf(value, isItem).every(isItem));
      if (naming.length * 2 >= given.length && naming.length > 0)
        column.role = { kind: 'link', inward: false, sure: true };
    }

    // A "Verified by" may hold a person's name.
    const namesAnItem = (value: string) =>
      piecesOf(value, isItem).some((piece) => isItem(piece) || holdsRange(piece, isItem)) ||
      (role.kind === 'link' && role.sure && /\d/.test(value));
    if (role.kind === 'link' && values().length > 0 && !values().some(namesAnItem)) asExtra(column);
  }
}
