// The tables that say what a column's values stand for. Bare numbers become levels only when a person says how.

import { Refusal } from '../../../common/errors.ts';
import { listed, quote } from '../../../common/text.ts';
import { oneOf } from '../../answers.ts';
import { type ColumnMapping, fieldOf, meaningsIn } from '../mapping.ts';
import { linkNamed, typesNamed } from './headers.ts';
import { type Column, mapAnswer, type Table } from './table.ts';
import { isIn, WORDS } from './words.ts';

type Values = Record<string, string>;
const MOST_ASKED = 10;
const HIGHEST_RANK = 100;

const rankOf = (value: string) => Number(/^[a-z]?(\d+)$/i.exec(value.normalize('NFKC'))?.[1] ?? Number.NaN);
const withoutRank = (value: string) =>
  value.slice(0, 120).replace(/^[a-z]?\d+ ?[-–:.=)]? ?\(?| ?[-–(] ?([a-z]?\d+|[a-z])\)?$|\)$/gi, '');

/** The level of each rank in "1..5". On a scale of another length, a rank between two levels takes the worse. */
function levelsByRank(ranks: string, levels: string[]): Values {
  const [least = 0, worst = 0] = /^(\d{1,3})\.\.(\d{1,3})$/.exec(ranks)?.slice(1).map(Number) ?? [];
  if (least === worst)
    throw new Refusal('invalid_input', `--ranks ${quote(ranks)} is not LEAST..WORST, such as 1..5 or 5..1.`);
  const count = Math.abs(worst - least) + 1;
  const entry = (step: number) => [
    least + step * Math.sign(worst - least),
    levels[Math.ceil(((step + 1) * levels.length) / count) - 1],
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, step) => entry(step)));
}

function askRanks(table: Table, scale: string, levels: string[], asking: string): void {
  const columns = table.columns.filter(
    ({ guess, saved, header }) =>
      fieldOf(table.project, guess.role)?.scale === scale && (!saved?.values || header === asking),
  );
  const used = new Set(columns.flatMap(({ values }) => values.map(rankOf).filter((rank) => rank <= HIGHEST_RANK)));
  const [low, high] = [Math.min(1, ...used), Math.max(2, ...used)];
  const tops = [...new Set([levels.length, 10, high])].filter((top) => top >= high);
  function answer(least: number, worst: number) {
    const meanings = Object.entries(levelsByRank(`${least}..${worst}`, levels)).map((pair) => pair.join(' '));
    return {
      option: 'ranks',
      value: `${scale}=${least}..${worst}`,
      label: `${worst} is worst and ${least} least: ${listed(meanings, 11)}`,
    };
  }
  const question = `Which end of the ${scale} in ${listed(columns.map(({ header }) => quote(header)))} is worst?`;
  const text = `${question} Until you say, the numbers stay extra attributes, and the risks have no estimate.`;
  table.ask({ text, answers: tops.flatMap((top) => [answer(low, top), answer(top, low)]), blocks: false });
}

/** The choices that a column's values must come to, and which of them a value plainly is. */
function choicesFor(
  { project, type }: Table,
  { guess: { role }, header }: Column,
): [string[], (value: string) => string | undefined] | undefined {
  const slugs = (types: { slug: string }[]) => types.map(({ slug }) => slug);
  const typeNamed = (value: string) =>
    project.findItemType(value) ?? typesNamed(project, value).find((each) => each === type);
  if (role === 'linkType') return [slugs(project.structure.linkTypes), (value) => linkNamed(project, value)];
  if (role === 'type') return [slugs(project.structure.itemTypes), (value) => typeNamed(value)?.slug];
  const [live, gone] = isIn(WORDS.inUse, header) ? [WORDS.yes, WORDS.no] : [WORDS.no, WORDS.yes];
  if (role === 'archived')
    return [['yes', 'no'], (value) => (isIn(gone, value) ? 'yes' : isIn(live, value) ? 'no' : undefined)];
  const field = fieldOf(project, role);
  if (!field?.scale) return undefined;
  return [
    project.choicesOf(field) ?? [],
    (value) => project.fieldValue(field, value) ?? project.fieldValue(field, withoutRank(value)),
  ];
}

/** A column's table of values. A scale is converted whole or not at all: in a column of 0 to 100, a 2 is no rank. */
export function valueTableOf(table: Table, column: Column): Pick<ColumnMapping, 'values' | 'waiting'> {
  const { header, names, saved, guess } = column;
  const field = fieldOf(table.project, guess.role);
  const levels = field && table.project.levelsOf(field);
  const ranks = field?.scale && table.ranks.about('all', field.scale, ...names);
  const earlier = ranks && levels ? levelsByRank(ranks, levels) : saved?.role === guess.role && saved.values;
  const values: Values = { ...earlier, ...table.rules.valuesOf(names) };
  const [choices, plainly] = choicesFor(table, column) ?? [];
  const said = meaningsIn({ values });
  const unknown = [...new Set(plainly && column.values)].filter((value) => {
    const given = said(value) ?? (ranks ? said(String(rankOf(value))) : undefined);
    const meaning =
      given && (levels || guess.role === 'archived')
        ? oneOf(choices ?? [], given, `${header}:${value}`)
        : (given ?? plainly?.(value));
    if (meaning && meaning !== (said(value) ?? value)) values[value] = meaning;
    return !meaning;
  });
  const hasRanks = !ranks && unknown.some((value) => rankOf(value) <= HIGHEST_RANK);
  if (levels && field.scale && hasRanks) askRanks(table, field.scale, levels, header);
  for (const value of levels && hasRanks ? [] : unknown.slice(0, MOST_ASKED)) {
    const answers = (choices ?? []).map((choice) => mapAnswer(table, `${header}:${value}`, choice));
    if (!levels) answers.push(mapAnswer(table, header, 'extra', 'Nothing: keep the column as an extra attribute'));
    const meanwhile = levels ? ' Until every value has a level, the column stays an extra attribute.' : '';
    table.ask({
      text: `What does ${quote(value)} in column ${quote(header)} stand for?${meanwhile}`,
      answers,
      blocks: !levels,
    });
  }
  return { values: Object.keys(values).length ? values : undefined, waiting: unknown.length > 0 || undefined };
}
