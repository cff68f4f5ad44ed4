// Finds what states a row, where no header surely does.

import { clip, quote } from '../../../common/text.ts';
import { fieldOf } from '../mapping.ts';
import { type Guess, RANK, typesNamed } from './headers.ts';
import { type Column, mapAnswer, type Table } from './table.ts';
import { isProse, most } from './words.ts';

export type Bid = [Column, Guess];

export function askWhich(table: Table, role: string, rivals: Column[]): void {
  const example = ({ header, values }: Column) => `${clip(header, 60)}, such as ${quote(clip(values[0] ?? '', 60))}`;
  const answers = rivals.slice(0, 20).map((column) => mapAnswer(table, column.header, role, example(column)));
  const { risk } = table.project.structure;
  const scale = fieldOf(table.project, role)?.scale;
  const later = rivals.at(-1)?.header ?? '';
  if (risk && scale)
    answers.push(
      mapAnswer(table, later, `field:${risk.residual[scale]}`, `The first, and ${later} is the residual one`),
    );
  const what = fieldOf(table.project, role)?.label.toLowerCase() ?? role.replace('number', 'id');
  table.ask({ text: `Which column holds the ${what}?`, answers, blocks: true });
}

/** Returns the field that lends its text as a title, if one does. */
export function findStatement(table: Table, loose: Bid[]): Column | undefined {
  const { project, sheet, graph, options } = table;
  const filled = table.columns.filter(({ values }) => values.length > 0);
  const holding = (role: string) => filled.find(({ guess }) => guess.role === role);
  const textFields = (table.type ? [table.type] : project.structure.itemTypes).flatMap(({ fields }) =>
    fields.filter((field) => !project.choicesOf(field)),
  );
  const titleSources = textFields.flatMap(({ key }) => holding(`field:${key}`) ?? []);
  // A hazard analysis may have no title at all, since its "Hazard" is one.
  const subject = titleSources.find(({ header }) => typesNamed(project, header).length > 0);
  const hasTitle = sheet.objects ? holding('title')?.header === 'ReqIF.Name' : holding('title');
  if (subject || hasTitle || holding('description') || table.isExport) return subject;

  // A table of items that exist needs no statement, so a column is one only if those items say so already.
  const ids = holding('number')?.values ?? [];
  const known = ids.flatMap((id) => graph.numbered((options.prefix ?? '') + id) ?? []);
  const isUpdate = !sheet.objects && known.length * 2 > ids.length;
  const stated = new Set(known.flatMap(({ title, description }) => [title, description]));
  const free = filled.filter(
    ({ guess, values }) => guess.rank > RANK.last && (!isUpdate || values.some((value) => stated.has(value))),
  );

  const isUnrivalled = ([column, { role }]: Bid) =>
    free.includes(column) && loose.filter((bid) => bid[1].role === role).length === 1;
  const named = sheet.objects ? [] : loose.filter(isUnrivalled);
  for (const [column, guess] of named) column.guess = guess;
  if (named.length > 0) return undefined;

  const isText = ({ header, values }: Column) =>
    sheet.textual ? sheet.textual.includes(header) && !header.startsWith('ReqIF.') : most(values, isProse);
  const prose = free.filter(isText).sort((a, b) => b.values.join('').length - a.values.join('').length);
  const [fullest] = prose;
  if (fullest && (sheet.objects || prose.length + titleSources.length === 1)) {
    fullest.guess = { role: 'description', rank: RANK.loose, reason: 'it holds the most text' };
    table.warn(`${quote(fullest.header)} holds the most text and was read as the description. --map chooses another.`);
    return undefined;
  }
  if (sheet.objects || isUpdate || (!fullest && (titleSources[0] || !filled[0]))) return titleSources[0];
  askWhich(table, 'description', fullest ? [...prose, ...titleSources] : filled);
  return undefined;
}
