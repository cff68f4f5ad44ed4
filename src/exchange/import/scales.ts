// A severity or probability column is converted whole or not at all: in a 0–100 column, a 2 and a 5 are not ranks.
import { listed, oneLine, quote } from '../../common/text.ts';
import type { Item } from '../../graph/item.ts';
import type { Field } from '../../projects/template-schema.ts';
import { isNothing } from './link-cells.ts';
import { type Column, inSheet, type Reading, type Row, type Table } from './table.ts';

const LONGEST_USUAL_SCALE = 10;
const DETECTION = /^(d|det\.?|detection|detectability)( rating| score| \((d|.*\d.*)\))?$/i;

const withoutRank = (value: string) => value.replace(/^[a-z]?\d+\s*[-–:.=)]?\s*\(?|\s*[-–(]\s*\d+\)?$|\)$/gi, '');
const rankOf = (value: string) => (/\p{Nd}/u.test(value) ? Number(value.normalize('NFKC')) : Number.NaN);
const isRank = (value: string) => Number.isInteger(rankOf(value));
const highestOf = (values: string[]) => values.filter(isRank).reduce((top, each) => Math.max(top, rankOf(each)), 0);

/** Whether a header such as "Severity (1 = catastrophic)" counts down from the worst. */
function countsDown(header: string, labels: string[]): boolean {
  const first = /\b1 ?[=:] ?([\p{L} ]+)/u.exec(header)?.[1]?.trim().toLowerCase() ?? '';
  const upper = labels.slice(labels.length / 2).map((label) => label.toLowerCase());
  return upper.includes(first) || /^(very )?(high(est)?|worst|most|max(imum)?|death|fatal|severe|always)\b/.test(first);
}

export interface Scaling {
  fieldOf(column: Column): Field | undefined;
  /** The existing item that a row names by its number. */
  itemOf(row: Row): Item | undefined;
}

export function convertScales({ project, graph, warn }: Reading, table: Table, { fieldOf, itemOf }: Scaling): void {
  const columns = table.columns.filter((column) => fieldOf(column)?.scale);
  if (columns.length === 0) return;
  const valuesIn = ({ read }: Column) =>
    [...new Set(table.rows.map(({ cells }) => read(cells)))].filter((value) => !isNothing(value));
  const labelsOf = (column: Column) => project.levelsOf(fieldOf(column) as Field) ?? [];

  // A file may hold only some rows of a table, so what earlier imports made of the same columns counts too.
  const inFile = new Set(table.rows.map(itemOf));
  const others = [...graph.items()].filter((item) => item.type === project.model.risk?.type && !inFile.has(item));
  const topOf = (column: Column) =>
    highestOf([...valuesIn(column), ...others.flatMap(({ extra }) => extra[column.header] ?? [])]);
  const agreements = columns.flatMap((column) =>
    table.rows.flatMap((row) => {
      const [stored, value] = [itemOf(row)?.fields[fieldOf(column)?.key ?? ''], column.read(row.cells)];
      return stored && isRank(value) ? labelsOf(column)[rankOf(value) - 1] === stored : [];
    }),
  );
  const rankedBefore = agreements.length > 0 && agreements.filter(Boolean).length * 2 >= agreements.length;

  // Numbers are ranks only if the table seems to use a scale as long as the project's, not 1–3 or 1–10.
  const tops = [...columns, ...table.columns.filter(({ header }) => DETECTION.test(header))].map(topOf);
  const highest = Math.max(0, ...tops.filter((top) => top <= LONGEST_USUAL_SCALE));

  for (const [at, column] of columns.entries()) {
    const { read, header } = column;
    const [field, labels, values] = [fieldOf(column) as Field, labelsOf(column), valuesIn(column)];
    const labelOf = (value: string) =>
      project.fieldValue(field, value) ?? project.fieldValue(field, withoutRank(value));
    const stated = /\b[01] ?(?:[-–]|to) ?(\d+)/.exec(header)?.[1];
    const sameScale = stated
      ? Number(stated) === labels.length
      : highest <= labels.length && (highest >= labels.length - 1 || rankedBefore);
    const ranked =
      values.every((value) => isRank(value) && rankOf(value) > 0) &&
      (tops[at] as number) <= labels.length &&
      sameScale &&
      !countsDown(header, labels);
    if (values.every(labelOf)) column.read = (cells) => labelOf(read(cells)) ?? read(cells);
    else if (ranked) {
      column.read = (cells) => labels[rankOf(read(cells)) - 1] ?? read(cells);
      warn(
        `${inSheet(table.sheet)}The numbers in column ${quote(header)} were read as ranks, from 1 (${labels[0]}) to ${labels.length} (${labels.at(-1)}).`,
      );
    } else {
      column.role = { kind: 'extra', name: header, asked: true };
      column.unconverted = field.key;
      const odd = values.filter((value) => !labelOf(value));
      const reach = highest > labels.length && values.every(isRank) ? `, among ranks that reach ${highest}` : '';
      warn(
        `${inSheet(table.sheet)}Column ${quote(header)} is not on the project's ${field.scale} scale (it holds ${listed(odd.map(quote), 5)}${reach}), so all of it was kept as an extra attribute. To convert it, give each value or range a level with --map '${header}:${oneLine(odd[0] ?? '')}=LEVEL'. The levels are: ${listed(labels)}.`,
      );
    }
  }
}
