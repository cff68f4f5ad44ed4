// A severity or probability column is converted whole or not at all: in a 0–100 column, a 2 and a 5 are not ranks.
import { listed, quote } from '../../common/text.ts';
import type { Field } from '../../projects/template-schema.ts';
import { type Column, inSheet, type Reading, type Table } from './table.ts';

const LONGEST_USUAL_SCALE = 10;

const withoutRank = (value: string) => value.replace(/^[a-z]?\d+\s*[-–:.=)]?\s*\(?|\s*[-–(]\s*\d+\)?$|\)$/gi, '');

export function convertScales(
  { project, warn }: Reading,
  table: Table,
  fieldOf: (column: Column) => Field | undefined,
): void {
  const scaled = table.columns.flatMap((column) => {
    const field = fieldOf(column);
    if (!field?.scale) return [];
    const values = [...new Set(table.rows.map(({ cells }) => column.read(cells)))].filter(Boolean);
    const ranks = values.every((value) => /^\d+(\.0+)?$/.test(value)) ? values.map(Number) : [];
    return {
      column,
      field,
      values,
      ranks,
      labels: project.choicesOf(field) ?? [],
      top: ranks.reduce((a, b) => Math.max(a, b), 0),
    };
  });
  // Numbers are ranks only if the table seems to use a scale as long as the project's, not 1–3 or 1–10.
  const highest = Math.max(0, ...scaled.map(({ top }) => top).filter((top) => top <= LONGEST_USUAL_SCALE));

  for (const { column, field, values, ranks, labels, top } of scaled) {
    const { read, header } = column;
    const labelOf = (value: string) =>
      project.fieldValue(field, value) ?? project.fieldValue(field, withoutRank(value));
    const stated = /\b[01] ?(?:[-–]|to) ?(\d+)/.exec(header)?.[1];
    const sameScale = stated ? Number(stated) === labels.length : [labels.length, labels.length - 1].includes(highest);
    const ranked = ranks.length > 0 && !ranks.includes(0) && top <= labels.length && sameScale;
    if (values.every(labelOf)) column.read = (cells) => labelOf(read(cells)) ?? '';
    else if (ranked) {
      column.read = (cells) => labels[Number(read(cells)) - 1] ?? '';
      warn(
        `${inSheet(table.sheet)}The numbers in column ${quote(header)} were read as ranks, from 1 (${labels[0]}) to ${labels.length} (${labels.at(-1)}).`,
      );
    } else {
      column.role = { kind: 'extra', name: header, asked: true };
      column.unconverted = field.key;
      const odd = values.filter((value) => !labelOf(value));
      warn(
        `${inSheet(table.sheet)}Column ${quote(header)} is not on the project's ${field.scale} scale (it holds ${listed(odd.map(quote), 5)}), so all of it was kept as an extra attribute. To convert it, map every value, for example --map '${header}:${odd[0]}=${labels[0]}'.`,
      );
    }
  }
}
