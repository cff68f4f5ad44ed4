// Measures candidate ranking through get_ai_action_brief. Usage: npm run eval -- FOLDER
// FOLDER holds one folder per data set, each with items.csv and the gold links.csv. docs/figures.md has the method.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { connect } from '../test/support/mcp.ts';
import { mustRun, serveProcess } from '../test/support/processes.ts';
import { bm25 } from './bm25.ts';

const FOLDS = 5;
const folder = process.argv[2] ?? '../shared/data/trace';
const sets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
const table = (path) => Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const scratch = mkdtempSync(join(tmpdir(), 'tracegate-eval-'));
const env = { TRACEGATE_DATA_DIR: scratch, TRACEGATE_RATE_LIMIT: '1000000', TRACEGATE_LOG_LEVEL: 'error' };
const server = await serveProcess(env, { args: ['--no-demo'] });
let projects = 0;

/** The candidates for each of `needs`, in a new project with these items and links. */
async function rank(itemsFile, links, needs) {
  const key = `p${++projects}`;
  await mustRun(env, 'project', 'create', key);
  await mustRun(env, 'import', itemsFile, '--project', key);
  if (links.length) {
    writeFileSync(join(scratch, 'links.csv'), Papa.unparse(links));
    await mustRun(env, 'import', join(scratch, 'links.csv'), '--project', key);
  }
  const mcp = await connect(
    server.url,
    await mustRun(env, 'token', 'create', '--project', key, '--scopes', 'read,generate'),
  );
  const ranked = [];
  for (const item of needs)
    ranked.push([item, (await mcp.call('get_ai_action_brief', { slug: 'link-existing-inputs', item })).candidates]);
  return ranked;
}

function score(ranked, gold) {
  const found = (need, candidates, top) =>
    gold.filter(({ from, to }) => to === need && candidates.slice(0, top).includes(from)).length;
  const wanted = (need) => gold.filter(({ to }) => to === need).length;
  const recall = mean(
    ranked.filter(([need]) => wanted(need)).map(([need, candidates]) => found(need, candidates, 20) / wanted(need)),
  );
  const hits = ranked.reduce((sum, [need, candidates]) => sum + found(need, candidates, 4), 0);
  const proposed = ranked.reduce((sum, [, candidates]) => sum + Math.min(4, candidates.length), 0);
  return { recall, f1: (2 * hits) / (proposed + gold.length) };
}

try {
  const rows = [];
  for (const { name } of sets) {
    const items = join(folder, name, 'items.csv');
    const gold = table(join(folder, name, 'links.csv'));
    const ofType = (type) => table(items).filter((item) => item.type === type);
    const needs = ofType('user-need').map(({ number }) => number);
    const ranking = bm25(ofType('design-input'));
    const baseline = score(
      ofType('user-need').map((need) => [need.number, ranking(need)]),
      gold,
    );
    const cold = score(await rank(items, [], needs), gold);
    const folds = [];
    for (let fold = 0; fold < FOLDS; fold++) {
      const held = needs.filter((_need, index) => index % FOLDS === fold);
      folds.push(
        ...(await rank(
          items,
          gold.filter(({ to }) => !held.includes(to)),
          held,
        )),
      );
    }
    const warm = score(folds, gold);
    rows.push([name, baseline.recall, cold.recall, warm.recall, baseline.f1, cold.f1, warm.f1]);
  }
  rows.push(['mean', ...[1, 2, 3, 4, 5, 6].map((column) => mean(rows.map((row) => row[column])))]);
  console.log('| Set | Recall@20: BM25 | Cold | Warm | F1 at 4: BM25 | Cold | Warm |\n|---|---|---|---|---|---|---|');
  for (const [name, ...figures] of rows)
    console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(3)).join(' | ')} |`);
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true });
}
