// Tells the rows that are no plain items: headings, totals, repeated headers and rows that are marked deleted.

import { addTo } from '../../../common/lists.ts';
import { listed } from '../../../common/text.ts';
import { namesIn, oneOf } from '../../answers.ts';
import { isStatement, ROW_KINDS, type RowKinds } from '../mapping.ts';
import type { Column, Table } from './table.ts';
import { isId, isIn, isProse, isSentence, most, obliges, WORDS, wordsIn } from './words.ts';

const LIST_ENTRY = /^([-–•*]|[a-z][.)]) /;
const NUMBERED_OR_CAPITALS = /^\d+(\.\d+)*\.? \p{L}|^[\p{Lu} ]{5,}$/u;

/** "Total" and "Total number of risks" head totals, and "Total dose" does not. */
function isTotalLabel(text: string): boolean {
  const words =
    text.length < 60 ? wordsIn(text).filter((word) => /\D/.test(word) && !isIn(WORDS.totals.other, word)) : [];
  return words.length > 0 && words.every((word) => isIn(WORDS.totals.names, word));
}

/** The signs by which a row of this table is known, in the order in which they are tried. */
function signsIn(
  table: Table,
  headerRow: number,
  titleFrom?: string,
): [kind: string, reason: string, shows: (row: number) => unknown][] {
  const { sheet, columns, graph, options } = table;
  const headed = (list: string[]) => columns.filter(({ header }) => isIn(list, header));
  const ids = columns.filter(({ guess }) => guess.role === 'number');
  const statements = columns.filter(({ guess, header }) => isStatement(guess.role) || header === titleFrom);
  const types = columns.filter(
    ({ header }) => /^type$/i.test(header) || isIn(WORDS.sure.type, header) || isIn(WORDS.usual.type, header),
  );
  const [states, outlines, headings, normative] = [
    WORDS.statusHeaders,
    WORDS.outlineHeaders,
    WORDS.headingHeaders,
    ['normative'],
  ].map(headed);
  const cells = (row: number, among: Column[] = []) =>
    among.map(({ at }) => sheet.rows[row]?.[at]?.trim() ?? '').filter(Boolean);
  const holds = (among: Column[] | undefined, words: string[]) => (row: number) =>
    cells(row, among).some((cell) => isIn(words, cell));
  const isOfType = (words: string[]) => (row: number) =>
    holds(types, words)(row) && !cells(row, statements).some((cell) => /\bshall\b/i.test(cell));
  const hasSentences = statements.some(({ values }) => most(values, isSentence));

  function isTotal(row: number): boolean {
    const [[first = '', ...rest], [id]] = [cells(row, columns), cells(row, ids)];
    return (
      (id ? id === first : rest.length > 0) && isTotalLabel(first) && rest.every((cell) => /^[\d.,%\s]+$/.test(cell))
    );
  }
  function repeatsHeader(row: number): boolean {
    const echoes = columns.filter(({ at, written }) => written && sheet.rows[row]?.[at]?.trim() === written);
    return (
      echoes.length * 2 > Math.max(2, cells(row, columns).length) && statements.some((each) => echoes.includes(each))
    );
  }
  function isStruck(row: number): boolean {
    const struck = statements.filter(({ at }) => sheet.struck?.get(at)?.has(row));
    return struck.length > 0 && cells(row, struck).length === cells(row, statements).length;
  }
  /** A few words, numbered 2 where the next row is 2.1, in a table whose items are sentences. */
  function leadsOutline(row: number): boolean {
    const [[own], [next = ''], [text = '', ...more]] = [
      cells(row, outlines),
      cells(row + 1, outlines),
      cells(row, statements),
    ];
    return (
      hasSentences &&
      /^[.-]/.test(next.replace(own ?? next, '')) &&
      more.length === 0 &&
      text.length < 60 &&
      !isSentence(text)
    );
  }
  function isLoneHeading(row: number): boolean {
    const [[text = '', ...more], [id]] = [cells(row, columns), cells(row, ids)];
    if (more.length > 0 || isSentence(text) || columns.length < 3) return false;
    const isAboveId = isId(cells(row + 1, ids)[0] ?? '');
    if (id) return !isId(id) && !graph.numbered((options.prefix ?? '') + id) && (isProse(id) || isAboveId);
    return (
      cells(row, [...columns.slice(0, 1), ...statements]).length > 0 && (isAboveId || NUMBERED_OR_CAPITALS.test(text))
    );
  }

  // A legend or a block of signatures: narrow rows after a gap, with no full row below them.
  const width = (row: number) => cells(row, columns).length;
  const lastFull = sheet.rows.findLastIndex(
    (_cells, row) => width(row) * 2 > columns.length || isId(cells(row, ids)[0] ?? ''),
  );
  const isBelow = (row: number) => lastFull >= headerRow && row > lastFull + 1 && !width(row - 1);
  const legend = sheet.rows.findIndex(
    (_cells, row) => columns.length > 4 && isBelow(row) && /\p{L}/u.test(cells(row, columns.slice(0, 1))[0] ?? ''),
  );
  const deleted = (row: number) =>
    holds(states, WORDS.deleted)(row) ||
    (holds(statements, WORDS.deleted)(row) && cells(row, statements).length === 1) ||
    isStruck(row);
  if (sheet.objects) return [['archived', 'are marked deleted', deleted]];
  return [
    ['ignore', 'repeat the header', repeatsHeader],
    [
      'ignore',
      'stand apart below the table',
      (row) => legend > 0 && row >= legend && width(row) && !cells(row, columns).some(obliges),
    ],
    [
      'ignore',
      'hold no word',
      (row) => width(row) && !cells(row, columns).some((cell) => /[\p{L}\p{N}\p{So}]/u.test(cell)),
    ],
    ['ignore', 'hold totals', isTotal],
    ['ignore', 'have the type of a remark', isOfType(WORDS.remarkTypes)],
    ['heading', 'have the type of a heading', isOfType(WORDS.headingTypes)],
    [
      'continues',
      'are entries of a list',
      (row) => ids[0] && !cells(row, ids)[0] && LIST_ENTRY.test(cells(row, statements)[0] ?? ''),
    ],
    ['heading', 'are not normative', holds(normative, WORDS.no)],
    ['archived', 'are marked deleted', deleted],
    [
      'heading',
      'have a heading and no text',
      (row) => cells(row, headings).length * statements.length > 1 && cells(row, statements).length === 1,
    ],
    ['heading', 'lead a part of the outline', leadsOutline],
    ['heading', 'hold only a heading', isLoneHeading],
  ];
}

const OUTCOMES: Record<string, string> = {
  heading: 'made the Section of the rows below',
  continues: 'joined to the row above',
  archived: 'archived',
  ignore: 'skipped',
};

export function rowKindsOf(table: Table, headerRow: number, titleFrom?: string): RowKinds {
  const signs = table.isExport ? [] : signsIn(table, headerRow, titleFrom);
  const kinds: RowKinds = new Map();
  const notes = new Map<string, string[]>();
  for (let row = headerRow; row < table.sheet.rows.length; row++) {
    const said = table.rules.about(...namesIn(table.sheet, `Row ${row + 1}`));
    const [kind, reason] = said ? [said] : (signs.find(([, , shows]) => shows(row)) ?? []);
    if (kind) kinds.set(row, oneOf(ROW_KINDS, kind, `Row ${row + 1}`));
    if (kind && reason) addTo(notes, `Rows that ${reason} were ${OUTCOMES[kind]}`, String(row + 1));
  }
  for (const [note, rows] of notes)
    table.warn(`${note}: ${listed(rows)}. --map '${table.scope}Row ${rows[0]}=item' changes that.`);
  return kinds;
}
