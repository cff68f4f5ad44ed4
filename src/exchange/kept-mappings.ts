// A mapping that someone has confirmed is kept with the project, and offered for the next file with those headers.
import { isDeepStrictEqual } from 'node:util';
import { and, eq, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import { fold, listed, quote, sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { keptMappings } from '../db/schema/uploads.ts';
import type { Graph } from '../graph/graph.ts';
import { type ImportOptions, nameKey } from './answers.ts';
import { columnFor, type Mapping, mappingSchema, type SheetMapping } from './import/mapping.ts';
import { type Suggestion, suggestMapping } from './import/suggest/suggest.ts';
import type { Workbook } from './read/workbook.ts';

/** The headers of a file's first table, in any order. */
function headersOf({ sheets }: Mapping): string {
  const headers = sheets[0]?.columns.map(({ header }) => nameKey(header)) ?? [];
  return sha256(JSON.stringify(headers.sort()));
}

/** An export says itself how it is read. */
const isExport = ({ sheets }: Mapping) => sheets.some((sheet) => columnFor(sheet, 'revision'));

function inBrief({ sheets: [sheet] }: Mapping): string {
  const scales =
    sheet?.columns.flatMap(({ header, values = {} }) =>
      values[1] ? `1 under ${quote(header)} as ${values[1]}` : [],
    ) ?? [];
  return listed(
    [
      sheet?.type && `each row as a ${sheet.type}`,
      sheet?.prefix && `ids with the prefix ${sheet.prefix}`,
      ...scales,
    ].filter(Boolean) as string[],
  );
}

/** What a mapping does, apart from where its table stands and from values that speak for themselves. */
function effectOf({ sheets, relations }: Mapping): unknown {
  const said = (values = {}) =>
    Object.entries<string>(values).filter(([value, meaning]) => !fold(value).includes(meaning));
  const columnsOf = ({ columns }: SheetMapping) =>
    new Map(columns.map(({ header, role, values, linksTo }) => [header, [role, said(values), linksTo]]));
  return [
    relations,
    sheets.map((sheet) => [sheet.type, sheet.prefix, sheet.key, sheet.continuedRows, columnsOf(sheet)]),
  ];
}

/**
 * Suggests a mapping, and offers the kept one beside it. That is never used unasked: two files with the same
 * headers may hold different types, or count their scales from different ends.
 */
export async function suggestWithKept(
  db: Database,
  graph: Graph,
  workbook: Workbook,
  options: ImportOptions,
): Promise<Suggestion> {
  const suggestion = suggestMapping(graph, workbook, options);
  if (options.mapping || isExport(suggestion.mapping)) return suggestion;
  const [kept] = await db.orm
    .select()
    .from(keptMappings)
    .where(and(eq(keptMappings.projectId, graph.project.id), eq(keptMappings.headers, headersOf(suggestion.mapping))));
  if (!kept && options.keptMapping)
    throw new Refusal('not_found', 'This project keeps no mapping for these headers. Import without --kept-mapping.');
  if (!kept) return suggestion;
  const mapping = mappingSchema.parse(kept.mapping);
  if (options.keptMapping) return suggestMapping(graph, workbook, { ...options, mapping });
  const { type } = suggestion.mapping.sheets[0] ?? {};
  const isForOtherType = type !== undefined && type !== mapping.sheets[0]?.type;
  if (isForOtherType || isDeepStrictEqual(effectOf(mapping), effectOf(suggestion.mapping))) return suggestion;
  const offer = {
    text: `A mapping for these headers was confirmed on ${kept.keptAt.toISOString().slice(0, 10)}, for ${quote(kept.fileName)}. It reads ${inBrief(mapping)}. Is this file to be read the same way? If not, leave this unanswered.`,
    answers: [{ label: 'Yes, use that mapping', option: 'kept-mapping' }],
    blocks: false,
  };
  return { ...suggestion, questions: [offer, ...suggestion.questions] };
}

/** One that leaves a question open never replaces an earlier one, which may hold the answer. */
export async function keepMapping(
  db: Database,
  projectId: string,
  { fileName }: ImportOptions,
  { mapping, questions }: Suggestion,
): Promise<void> {
  if (isExport(mapping)) return;
  const insert = db.orm.insert(keptMappings).values({ projectId, headers: headersOf(mapping), fileName, mapping });
  const target = [keptMappings.projectId, keptMappings.headers];
  const isOpen = questions.some(({ answers }) => answers[0]?.option !== 'kept-mapping');
  await (isOpen
    ? insert.onConflictDoNothing()
    : insert.onConflictDoUpdate({ target, set: { fileName, mapping, keptAt: sql`now()` } }));
}
