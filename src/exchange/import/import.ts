import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Actor } from '../../audit/append.ts';
import { Refusal } from '../../common/errors.ts';
import { chunks } from '../../common/paging.ts';
import { fold, listed, plural, quote } from '../../common/text.ts';
import { storable } from '../../common/validation.ts';
import type { Database } from '../../db/database.ts';
import { applyPlan } from '../../graph/apply.ts';
import type { Graph } from '../../graph/graph.ts';
import { contentOf, type Item, linkText } from '../../graph/item.ts';
import { Plan } from '../../graph/plan.ts';
import { removedLinks } from '../../graph/repository.ts';
import type { Storage } from '../../graph/workspace.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import type { Workbook } from '../read/workbook.ts';
import { itemEntries, type Outcome } from './entries.ts';
import { linkNamed, targetOf } from './headers.ts';
import { type ImportOptions, Mapping } from './options.ts';
import { ItemPlanner, type ItemTally } from './plan-items.ts';
import { LinkPlanner } from './plan-links.ts';
import { preferStableId } from './roles-by-values.ts';
import { tablesOf } from './sheets.ts';
import { columnFor, type Reading, type Table } from './table.ts';

export interface ImportReport {
  items: ItemTally;
  links: { created: number; unchanged: number };
  warnings: string[];
}

export interface Imported extends ImportReport {
  plan: Plan;
}

export interface ColumnReading {
  header: string;
  target: string;
  example: string;
}

export interface ImportRequest {
  projectId: string;
  actor: Actor;
  workbook: Workbook;
  options: ImportOptions;
  dryRun: boolean;
  /** The digest of the plan that a preview showed. Any other plan is refused. */
  expectedDigest?: string;
  onProgress?(message: string): void;
  /** Hears how the columns were understood, even if the import is then refused. */
  onColumns?(columns: ColumnReading[]): void;
}

const MOST_WARNINGS = 2000;
const ROWS_PER_TURN = 5000;

const columnsOf = (tables: Table[]) =>
  tables.flatMap(({ columns, rows }) =>
    columns.map(({ header, role, read }) => ({
      header,
      target: targetOf(role),
      example: read(rows.find(({ cells }) => read(cells))?.cells ?? []),
    })),
  );

function refuseProblems(problems: string[]): void {
  if (problems.length === 0) return;
  const more = problems.length > 10 ? `\n… and ${plural(problems.length - 10, 'more problem')}.` : '';
  throw new Refusal('invalid_file', `Nothing was imported.\n${problems.slice(0, 10).join('\n')}${more}`);
}

async function planImport(db: Database, graph: Graph, request: ImportRequest): Promise<Imported> {
  const { workbook, options, onProgress } = request;
  const warnings = [...workbook.warnings];
  const reading: Reading = {
    project: graph.project,
    graph,
    options,
    mapping: new Mapping(options.map),
    warn: (message) => void warnings.push(message),
  };
  const plan = new Plan(graph);

  /** Lets other requests in now and then. The project's lock keeps the graph still meanwhile. */
  async function each<Row>(what: string, rows: Row[], work: (row: Row) => void): Promise<void> {
    let done = 0;
    for (const chunk of chunks(rows, ROWS_PER_TURN)) {
      chunk.forEach(work);
      done += chunk.length;
      if (rows.length > ROWS_PER_TURN)
        onProgress?.(`Checked ${done.toLocaleString('en')} of ${plural(rows.length, what)}`);
      await nextTurn();
    }
  }

  const tables = tablesOf(workbook, reading);
  const itemTables = tables.filter((table) => table.holds === 'items');
  const numbers = new Set<string>();
  for (const table of itemTables) {
    const column = columnFor(table, 'number');
    for (const { cells } of column ? table.rows : []) numbers.add(fold(column?.read(cells) ?? ''));
  }
  for (const table of itemTables) preferStableId(reading, table, numbers);
  const isItem = (reference: string) =>
    reference !== '' && (numbers.has(fold(reference)) || graph.numbered(reference) !== undefined);
  const outcome: Outcome = { entries: [], problems: [] };
  try {
    for (const table of itemTables) itemEntries(reading, table, isItem, outcome);
  } finally {
    request.onColumns?.(columnsOf(tables));
  }
  const { entries, problems } = outcome;
  if (
    entries.length + problems.length === 0 &&
    itemTables.some(({ rows }) => rows.length > 0) &&
    itemTables.length === tables.length
  ) {
    problems.push(
      "No row has a title or a description. Say which column holds one, for example --map 'Wording=description'.",
    );
  }
  const relationTypes = [...new Set(workbook.relations.map(({ type }) => type))];
  const unknownTypes = relationTypes.filter(
    (type) => !reading.mapping.targetOf(type) && !linkNamed(graph.project, type),
  );
  reading.mapping.refuseUnused([
    ...tables.flatMap(({ sheet, columns }) => [
      ...(sheet.objects ? [sheet.name] : []),
      ...columns.map(({ header }) => header),
    ]),
    ...relationTypes,
  ]);
  if (unknownTypes.length) {
    reading.warn(
      `Relations of type ${listed(unknownTypes.map(quote), 50)} match no link type, so they become general links, which count for no coverage. --map 'TYPE=link-type' changes that.`,
    );
  }

  // Rows with a number go first, so that no number given out here collides with one further down the file.
  const items = new ItemPlanner(plan, reading, entries);
  await each(
    'item',
    entries.toSorted((a, b) => Number(!a.number) - Number(!b.number)),
    (entry) => {
      const problem = items.add(entry);
      if (problem) problems.push(problem);
    },
  );
  refuseProblems(problems);
  await items.refuseUndoing(db);

  const links = new LinkPlanner(plan, reading, await removedLinks(db, graph.project.id));
  await each(
    "item's links",
    entries.filter((entry) => entry.links.length > 0),
    (entry) => links.addFromItem(entry),
  );
  for (const table of tables) if (table.holds === 'links') links.addFromTable(table);
  if (workbook.relations.length) {
    const objects = new Map<string, Item | string>([...graph.items()].map((item) => [identifierOf(item), item]));
    for (const identifier of workbook.headings) objects.set(validIdentifier(identifier), 'is a heading');
    for (const { origin, itemId } of entries)
      if (origin && itemId) objects.set(validIdentifier(String(origin.identifier)), plan.item(itemId));
    const itemOf = (identifier?: string) =>
      identifier
        ? (objects.get(validIdentifier(identifier)) ?? `${identifier} is not in the file or the project`)
        : 'is missing';
    await each('relation', workbook.relations, (relation) => links.addRelation(relation, itemOf));
  }
  refuseProblems(links.problems);
  links.reportUnlisted(entries, workbook.relations.length > 0 || tables.length > itemTables.length);

  const unlisted = warnings.splice(MOST_WARNINGS).length;
  if (unlisted) warnings.push(`… and ${plural(unlisted, 'more warning')}.`);
  return { plan, items: items.tally, links: links.tally, warnings };
}

/** Equal for two plans exactly when they would do the same to the same revisions. */
export function digestOf(plan: Plan): string {
  const hash = createHash('sha256');
  for (const { after } of plan.itemChanges.values())
    hash.update(JSON.stringify([after.number, after.type, after.revision, contentOf(after)]));
  for (const { kind, link } of plan.linkChanges.values())
    hash.update(JSON.stringify([kind, linkText(plan, link), link.toRevision]));
  return hash.digest('hex');
}

const BULK_CHANGES = 2000;

/** Plans an import and, unless it is a dry run, applies all of it or none. */
export async function runImport({ db, graphs }: Storage, request: ImportRequest): Promise<Imported> {
  const { projectId, actor, options, dryRun, expectedDigest, onProgress } = request;
  const changes = ({ plan }: Imported) => plan.itemChanges.size + plan.linkChanges.size;
  const imported = await graphs.locked(projectId, async (graph) => {
    const planned = await planImport(db, graph, request);
    if (expectedDigest !== undefined && expectedDigest !== digestOf(planned.plan)) {
      throw new Refusal(
        'outdated',
        'The project changed after the preview, so nothing was imported. Check the new preview, then apply it.',
      );
    }
    if (dryRun) return planned;
    if (changes(planned) > BULK_CHANGES) onProgress?.(`Writing ${plural(changes(planned), 'change')}`);
    await applyPlan(db, planned.plan, {
      actor,
      source: 'import',
      reason: storable(`Imported from ${options.fileName}`),
    });
    return planned;
  });
  if (!dryRun && changes(imported) > BULK_CHANGES) await db.driver.tidy();
  return imported;
}
