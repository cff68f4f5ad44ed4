// An import: suggest a mapping, follow it into a plan, and write all of the plan or none.
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Actor } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import { chunks } from '../common/paging.ts';
import { plural } from '../common/text.ts';
import { storable } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { applyPlan } from '../graph/apply.ts';
import type { Graph } from '../graph/graph.ts';
import { contentOf, linkText } from '../graph/item.ts';
import { Plan } from '../graph/plan.ts';
import { removedLinks } from '../graph/repository.ts';
import type { Storage } from '../graph/workspace.ts';
import { type ImportOptions, questionText } from './answers.ts';
import { entriesOf } from './import/apply/entries.ts';
import { rowsOf } from './import/apply/rows.ts';
import { headersFound } from './import/mapping.ts';
import type { Suggestion } from './import/suggest/suggest.ts';
import { keepMapping, suggestWithKept } from './kept-mappings.ts';
import { reasonFor } from './merge/bases.ts';
import { withOneForAll } from './merge/conflicts.ts';
import { ItemPlanner } from './merge/plan-items.ts';
import { LinkPlanner } from './merge/plan-links.ts';
import { reportEdits } from './own-headers.ts';
import type { Sheet, Workbook } from './read/workbook.ts';

export interface ImportRequest {
  workbook: Workbook;
  options: ImportOptions;
  onProgress?(message: string): void;
}

export interface Preview extends Suggestion {
  /** What is wrong with single rows. */
  problems: string[];
  /** Absent while a problem, or a question that blocks, stands in the way. */
  ready?: { plan: Plan; items: ItemPlanner['tally']; links: LinkPlanner['tally'] };
}

const MOST_WARNINGS = 2000;
const MOST_SHOWN = 10;
const ROWS_PER_TURN = 5000;
const BULK_CHANGES = 2000;

/** What an import would do. It takes no lock, so the plan may be out of date by the time it is applied. */
export async function previewImport(db: Database, graph: Graph, request: ImportRequest): Promise<Preview> {
  const { workbook, options, onProgress } = request;
  const plan = new Plan(graph);
  const suggestion = await suggestWithKept(db, graph, workbook, options);
  const { mapping, rowKinds, questions } = suggestion;
  const warnings = [...workbook.warnings, ...workbook.sheets.flatMap(reportEdits), ...suggestion.warnings];
  const warn = (message: string) => void warnings.push(message);
  if (questions.some(({ blocks }) => blocks)) return { ...suggestion, warnings, problems: [] };

  /** Lets other requests in now and then. */
  async function each<Row>(what: string, rows: Row[], work: (row: Row) => void): Promise<void> {
    for (const [at, chunk] of [...chunks(rows, ROWS_PER_TURN)].entries()) {
      if (at > 0) onProgress?.(`Checked ${(at * ROWS_PER_TURN).toLocaleString('en')} of ${plural(rows.length, what)}`);
      chunk.forEach(work);
      await nextTurn();
    }
  }
  const tables = mapping.sheets.flatMap((sheet, at) => {
    const source = workbook.sheets.find(({ name }) => name === sheet.name) as Sheet;
    return sheet.holds === 'nothing' ? [] : { sheet, rows: rowsOf(source, sheet, rowKinds[at] ?? new Map(), warn) };
  });
  const entries = tables.flatMap(({ sheet, rows }) =>
    sheet.holds === 'items' ? entriesOf(graph, sheet, rows, warn) : [],
  );
  const items = new ItemPlanner(plan, options, warn);
  await items.prepare(db, entries);
  // Rows with a number go first, so that no number given out here collides with one further down the file.
  await each(
    'item',
    entries.toSorted((a, b) => Number(!a.number) - Number(!b.number)),
    (entry) => items.add(entry),
  );
  items.finish();
  if (items.problems.length + items.conflicts.length > 0)
    return {
      ...suggestion,
      questions: [...questions, ...withOneForAll(items.conflicts)],
      warnings,
      problems: items.problems,
    };

  const links = new LinkPlanner(
    plan,
    entries,
    options.overwrite ? new Map() : await removedLinks(db, graph.project.id),
    warn,
  );
  await each("item's links", entries, (entry) => links.addFromItem(entry));
  const linkTables = tables.filter(({ sheet }) => sheet.holds === 'links');
  for (const { sheet, rows } of linkTables) links.addFromTable(sheet, rows);
  links.addRelations(workbook, mapping);
  links.reportUnlisted(workbook.relations.length + linkTables.length > 0);
  const unlisted = warnings.splice(MOST_WARNINGS).length;
  if (unlisted) warn(`… and ${plural(unlisted, 'more warning')}.`);
  const ready = links.problems.length ? undefined : { plan, items: items.tally, links: links.tally };
  return { ...suggestion, warnings, problems: links.problems, ready };
}

/** The plan, or a refusal that says all that stands in its way. */
export function requireReady({ ready, problems, questions, mapping }: Preview): NonNullable<Preview['ready']> {
  if (ready) return ready;
  const blocking = questions.filter(({ blocks }) => blocks);
  const lines = [...problems, ...(blocking.length ? blocking : questions).map(questionText)];
  const more = lines.length > MOST_SHOWN ? [`… and ${lines.length - MOST_SHOWN} more.`] : [];
  const isConflict = blocking.some(({ texts }) => texts);
  const all = ['Nothing was imported.', ...lines.slice(0, MOST_SHOWN), ...more];
  if (isConflict) throw new Refusal('conflict', all.join('\n'));
  throw new Refusal('invalid_file', (blocking.length ? [...all, headersFound(mapping.sheets)] : all).join('\n'));
}

/** Equal for two plans exactly when they would do the same to the same revisions. */
export function digestOf(plan: Plan): string {
  const hash = createHash('sha256');
  for (const { after } of plan.revised)
    hash.update(JSON.stringify([after.number, after.type, after.revision, contentOf(after)]));
  for (const { kind, link } of plan.linkChanges.values())
    hash.update(JSON.stringify([kind, linkText(plan, link), link.toRevision]));
  return hash.digest('hex');
}

/** With a `digest`, only the plan that a preview showed is applied. */
export async function runImport(
  { db, graphs }: Storage,
  projectId: string,
  actor: Actor,
  request: ImportRequest,
  digest?: string,
): Promise<Preview> {
  const preview = await graphs.locked(projectId, async (graph) => {
    const planned = await previewImport(db, graph, request);
    if (digest !== undefined && digest !== (planned.ready && digestOf(planned.ready.plan)))
      throw new Refusal(
        'outdated',
        'The project changed after the preview, so nothing was imported. Check the new preview, then apply it.',
      );
    const { plan } = requireReady(planned);
    if (plan.size > BULK_CHANGES) request.onProgress?.(`Writing ${plural(plan.size, 'change')}`);
    await applyPlan(db, plan, { actor, reason: storable(reasonFor(request.options.fileName)) });
    await keepMapping(db, projectId, request.options, planned);
    return planned;
  });
  if (requireReady(preview).plan.size > BULK_CHANGES) await db.driver.tidy();
  return preview;
}
