// Turns a workbook into a mapping, with a reason for each choice and a question wherever a guess could mislead.
// Each step settles one thing, and none changes what an earlier one settled.
import { Refusal } from '../../../common/errors.ts';
import { fold, listed, quote } from '../../../common/text.ts';
import type { Graph } from '../../../graph/graph.ts';
import { type ImportOptions, nameKey, oneOf, type Question, Rules, savedFor } from '../../answers.ts';
import { isNothing, type Target, Targets } from '../../link-cells.ts';
import { REPORT_BANNER } from '../../own-headers.ts';
import { holdsHtml } from '../../read/html.ts';
import type { Workbook } from '../../read/workbook.ts';
import { inSheet, rowsOf } from '../apply/rows.ts';
import {
  CONTINUATIONS,
  type ColumnMapping,
  headersFound,
  linkOf,
  type Mapping,
  type RowKinds,
  roleNamed,
} from '../mapping.ts';
import { columnsUnder, findHeaderRow, reportHeaderRow } from './header-row.ts';
import { generalLink, linkNamed, nounAndRole, RANK } from './headers.ts';
import { keepApart, targetsIn } from './ids.ts';
import { linkTargetsOf } from './link-targets.ts';
import { castRoles } from './roles.ts';
import { rowKindsOf } from './rows.ts';
import { type Found, typeOf, whyAside } from './sheets.ts';
import { holdsRisks, type Laid, type Table } from './table.ts';
import { valueTableOf } from './values.ts';
import { isIn, WORDS } from './words.ts';

export interface Suggestion {
  mapping: Mapping;
  /** For each of the mapping's sheets that holds something. */
  rowKinds: RowKinds[];
  /** Each column's first value. */
  examples: Map<ColumnMapping, string | undefined>;
  questions: Question[];
  warnings: string[];
}

/** All that one sheet settles by itself: its columns' roles, then its rows, then what its values stand for. */
function layOut({ table, header }: Found): Laid {
  const { sheet, options, saved, type } = table;
  table.columns = columnsUnder(table, header);
  table.noun = table.columns.map(({ written }) => nounAndRole(written)).find(([, role]) => role === 'number')?.[0];
  table.isExport = ['type', 'revision', 'archived'].every((name) => header.headers.includes(name));
  const { holds, titleFrom } = castRoles(table);
  const isPlain = table.isExport || sheet.objects || holds === 'links';
  const continuedRows = isPlain ? 'never' : holdsRisks(table) ? 'separate' : 'joined';
  const keyName = nameKey(options.key ?? saved?.key ?? '');
  const mapping: Laid['mapping'] = {
    ...{ name: sheet.name, holds, headerRow: header.row, type: type?.slug, titleFrom },
    marksDeleted:
      saved?.marksDeleted ?? (table.columns.some(({ header }) => isIn(WORDS.statusHeaders, header)) || undefined),
    prefix: options.prefix ?? saved?.prefix,
    key: table.columns.find(({ names }) => names.map(nameKey).includes(keyName))?.header,
    continuedRows: oneOf(
      CONTINUATIONS,
      options.continuedRows ?? saved?.continuedRows ?? continuedRows,
      '--continued-rows',
    ),
    columns: table.columns.map(({ letter, through, header, guess }) => ({
      letter,
      through,
      header,
      role: guess.role,
      reason: guess.reason,
    })),
  };
  const isLost = (column: ColumnMapping) =>
    !/^(extra|ignore)$/.test(column.role) && !table.columns.some((each) => each.saved === column);
  const lost = keyName && !mapping.key && holds === 'items' ? keyName : saved?.columns.find(isLost)?.header;
  if (lost)
    throw new Refusal(
      'invalid_input',
      `${lost === keyName ? '--key' : 'The mapping'} names the column ${quote(lost)}, which the file lacks.\n${headersFound([mapping])}`,
    );
  reportHeaderRow(table, header);

  const kinds: RowKinds = holds === 'items' ? rowKindsOf(table, header.row, titleFrom) : new Map();
  const rows = rowsOf(sheet, mapping, kinds, () => {});
  for (const [at, column] of table.columns.entries())
    column.values = rows.map(({ cells }) => cells[at] ?? '').filter((value) => !isNothing(value));
  for (const [at, column] of table.columns.entries()) {
    const html = column.saved?.html ?? ((!isPlain && column.values.some(holdsHtml)) || undefined);
    Object.assign(mapping.columns[at] ?? {}, { html }, linkOf(column.guess.role) ? {} : valueTableOf(table, column));
  }
  return { table, mapping, kinds, rows };
}

/** What needs every sheet: the ids, and then what each column of links names. */
function layOutLinks(graph: Graph, sheets: Laid[]): void {
  keepApart(sheets);
  const inFile = sheets.flatMap(targetsIn);
  const byNumber = new Map(inFile.map((target) => [fold(target.number), target]));
  const all = () => [...inFile.filter(({ number }) => !graph.numbered(number)), ...graph.items()];
  const targets = new Targets<Target>((number) => graph.numbered(number) ?? byNumber.get(fold(number)), all);
  for (const { table, mapping } of sheets) {
    const unmatched = table.columns.filter((column, at) => {
      const { role, rank } = column.guess;
      const { waiting } = Object.assign(
        mapping.columns[at] as ColumnMapping,
        linkOf(role) && linkTargetsOf(table, column, targets, mapping.prefix),
      );
      return rank > RANK.said && (role === 'extra' || (linkOf(role) && waiting));
    });
    if (unmatched.length)
      table.warn(
        `Kept as extra attributes, since they match no field: ${listed(
          unmatched.map(({ header }) => quote(header)),
          100,
        )}.`,
      );
  }
}

export function suggestMapping(graph: Graph, workbook: Workbook, options: ImportOptions): Suggestion {
  const { project } = graph;
  const questions = new Map<string, Question>();
  const warnings: string[] = [];
  const rules = new Rules('map', options.map);
  const ranks = new Rules(
    'ranks',
    options.ranks?.map((rule) => (rule.includes('=') ? rule : `all=${rule}`)),
  );
  const sheets = workbook.sheets.filter(({ rows }) => rows.length > 0 && !rows[0]?.[0]?.startsWith(REPORT_BANNER));
  if (options.sheet && !sheets.some(({ name }) => nameKey(name) === nameKey(options.sheet ?? ''))) {
    const names = listed(sheets.map(({ name }) => quote(name)));
    throw new Refusal('invalid_input', `There is no sheet ${quote(options.sheet)}. The sheets are: ${names}.`);
  }
  const found = sheets.map((sheet): Found => {
    const where = inSheet(sheet);
    const table: Table = {
      ...{ project, graph, options, rules, ranks, sheet, columns: [] },
      saved: savedFor(sheet, sheets, options.mapping),
      scope: sheets.length > 1 ? `${sheet.name}!` : '',
      warn: (message) => void warnings.push(where + message),
      ask: (question) => void questions.set(where + question.text, { ...question, text: where + question.text }),
    };
    table.type = typeOf(table);
    return { table, header: findHeaderRow(table) };
  });
  const aside = found.filter((each) => {
    const why = whyAside(each, found);
    if (why) each.table.warn(`skipped, because ${why}. --map '${each.table.sheet.name}=items' reads it.`);
    return why;
  });
  const laid = found.filter((each) => !aside.includes(each)).map(layOut);
  layOutLinks(
    graph,
    laid.filter(({ mapping }) => mapping.holds === 'items'),
  );

  const savedRelations = new Map(Object.entries(options.mapping?.relations ?? {}));
  const relations = [...new Set(workbook.relations.map(({ type }) => type))].map((name) => {
    const said = rules.about(name) ?? savedRelations.get(name);
    const role = said ? roleNamed(project, said, name) : linkNamed(project, name);
    if (role && (said || linkOf(role)?.slug)) return [name, role];
    const outcome = 'match no link type, so they become general links, which count for no coverage';
    warnings.push(`Relations of type ${quote(name)} ${outcome}. --map '${name}=LINK-TYPE' changes that.`);
    return [name, generalLink(project) ?? 'ignore'];
  });
  const read = laid.map(({ mapping }) => mapping);
  const skipped = aside.map(
    ({ table }) =>
      ({
        name: table.sheet.name,
        holds: 'nothing',
        headerRow: 0,
        continuedRows: 'never',
        columns: [],
      }) satisfies Laid['mapping'],
  );
  for (const each of [rules, ranks]) each.refuseUnused(headersFound(read));
  const first = [...questions.values()].filter(({ comesFirst }) => comesFirst);
  const examples = laid.flatMap(({ table, mapping }) =>
    mapping.columns.map((column, at) => [column, table.columns[at]?.values[0]] as const),
  );
  return {
    mapping: { sheets: [...read, ...skipped], relations: Object.fromEntries(relations) },
    rowKinds: laid.map(({ kinds }) => kinds),
    examples: new Map(examples),
    questions: first.length ? first : [...questions.values()],
    warnings,
  };
}
