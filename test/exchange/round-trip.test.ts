import fc from 'fast-check';
import readExcelFile from 'read-excel-file/node';
import { beforeAll, expect, test } from 'vitest';
import { OPERATOR } from '../../src/audit/append.ts';
import { attempt } from '../../src/common/errors.ts';
import { applyPlan } from '../../src/graph/apply.ts';
import { Plan } from '../../src/graph/plan.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { expectRoundTrips, storedGraph } from '../support/round-trip.ts';
import { csv, itemTable, startTracegate } from '../support/tracegate.ts';
import { workbook, XLSX } from './support.ts';

let app;
beforeAll(async () => {
  app = await startTracegate();
});

test('the sample project survives every format, suspect links included', async () => {
  expect((await storedGraph(app, 'demo')).links).toContain('VE-005 verifies DI-009 (suspect)');
  await expectRoundTrips(app, 'demo');
});

const AWKWARD = [
  '=1+1',
  "'=x",
  "''-",
  '@a',
  '+',
  '"',
  ',',
  ';',
  '\t',
  '\n',
  '\r\n',
  '  ',
  '<b>&amp;',
  ']]>',
  '_x000D_',
  '\v',
  '\x07',
  '\x85',
  '\u2028',
  '\uFFFD',
  '\u202E',
  '😀',
  'µ',
  '007',
  '1e3',
  'word',
];
const text = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 6 }).map((parts) => parts.join(''));
const EXTRA_NAMES = [
  'Section',
  'Title',
  'ID',
  'severity',
  'verifies',
  'to',
  'extra: x',
  '=sum',
  'constructor',
  'Größe, "innen"',
  'x (continued)',
  'ReqIF.ChapterName',
  'Section heading',
];

const projects = fc.record({
  items: fc.uniqueArray(
    fc.record({
      number: fc.constantFrom('A-1', '3.1', '3.10', '007', 'a, b', 'a', 'b', '-5', 'REQ 1; 2', 'SRS5.12', 'Ü/1'),
      type: fc.constantFrom('user-need', 'design-input', 'risk', 'risk-control'),
      edit: fc.record({
        title: text,
        description: text,
        extra: fc.dictionary(fc.constantFrom(...EXTRA_NAMES), text, { maxKeys: 4 }),
        archived: fc.boolean(),
      }),
      fields: fc.array(fc.tuple(fc.nat(), text), { maxLength: 3 }),
    }),
    { selector: ({ number }) => number, minLength: 5, maxLength: 11 },
  ),
  links: fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.boolean()), { minLength: 40, maxLength: 60 }),
});

/** Stores whatever of a generated project the template allows. */
async function build({ items, links }) {
  const key = await app.project();
  await app.services.graphs.locked((await projectByKey(app.db, key)).id, (graph) => {
    const { project } = graph;
    const plan = new Plan(graph);
    const pick = (choices, n) => choices[n % choices.length];
    const ids = items.map(({ number, type, edit, fields }) => {
      const values = fields.map(([n, value]) => {
        const field = pick(project.itemType(type).fields, n);
        return [field.key, pick(project.choicesOf(field) ?? [value], n)];
      });
      return plan.create(
        type,
        { ...edit, description: `${edit.description}.${edit.title}`, fields: Object.fromEntries(values) },
        { number },
      ).id;
    });
    for (const [from, type, to, suspect] of links)
      attempt(() =>
        plan.link(pick(ids, from), pick(project.structure.linkTypes, type).slug, pick(ids, to), {
          suspect,
          evenArchived: true,
        }),
      );
    return applyPlan(app.db, plan, { actor: OPERATOR, source: 'edit' });
  });
  return key;
}

test(
  'generated projects of awkward text survive every format',
  () =>
    fc.assert(
      fc.asyncProperty(projects, async (project) => expectRoundTrips(app, await build(project))),
      { seed: 2027, numRuns: Number(process.env.ROUND_TRIPS ?? 6), endOnFailure: true },
    ),
  600_000,
);

test('text longer than a spreadsheet cell survives', async () => {
  await expectRoundTrips(app, await app.project(itemTable(['L', 'risk', 'Long', '😀 long text '.repeat(7000)])));
});

test('an export imports although its fields are named like its own columns', async () => {
  const [root, key] = [await app.administrator(), await app.project()];
  const labels = ['Type', 'Number', 'Revision', 'Description', 'Title'];
  const keys = [...labels.map((label) => `own${label}`), 'archived', 'verifies', 'id', 'parent'];
  const fields = keys.map((name, at) => `{ key: ${name}, label: ${labels[at] ?? name} }`);
  const template = (await root.get(`/p/${key}/settings/template`)).text;
  const added = `itemTypes:\n  - { slug: part, name: Part, prefix: PT, fields: [${fields.join(', ')}] }\n`;
  await root.applyTemplate(key, template.replace('itemTypes:\n', added));
  const values = Object.fromEntries(keys.map((name, at) => [`field.${name}`, at % 3 ? String(at) : 'risk']));
  await root.submit(`/p/${key}/new-item?type=part`, { title: 'Valve', ...values });
  const original = await storedGraph(app, key);
  expect(Object.keys(original.items['PT-001'].fields)).toHaveLength(keys.length);
  await expectRoundTrips(app, key, (empty) => root.applyTemplate(empty, template.replace('itemTypes:\n', added)));
});

test('an export imports with 700 extra columns', async () => {
  const table = (number) => {
    const names = Array.from({ length: 350 }, (_, at) => `${number} note ${at}`);
    return csv([
      ['number', 'type', 'title', ...names],
      [number, 'risk', 'Wide', ...names],
    ]);
  };
  await expectRoundTrips(app, await app.project(table('A'), table('B')));
});

test('an edit on a report sheet is reported by its row', async () => {
  const exported = await app.command('export', { project: 'demo', format: 'xlsx' });
  const load = async (file) => (await app.importing('demo', file, XLSX)).warnings;
  expect(await load(exported)).toEqual([]);
  const sheets = await readExcelFile(exported, { trim: false });
  sheets.find(({ sheet }) => sheet === 'Risk table').data[4][3] = 'Another hazard';
  expect(await load(await workbook(Object.fromEntries(sheets.map(({ sheet, data }) => [sheet, data]))))).toEqual([
    expect.stringContaining('Sheet "Risk table": the edits in these rows were not imported: 5 ("RI-002")'),
  ]);
});

test('formulas stay text in a spreadsheet', async () => {
  const project = await app.project(itemTable(['F', 'risk', '=HYPERLINK("x")', '-2+3']));
  expect(String(await app.command('export', { project, format: 'csv' }))).toContain(
    `F,risk,"'=HYPERLINK(""x"")","'-2+3"`,
  );
  const [items] = await readExcelFile(await app.command('export', { project, format: 'xlsx' }));
  expect(items.data[1].slice(2, 4)).toEqual(['=HYPERLINK("x")', '-2+3']);
});

test('a workbook holds the trace matrix and the risk table', async () => {
  const sheets = await readExcelFile(await app.command('export', { project: 'demo', format: 'xlsx' }));
  const row = (name, number) =>
    sheets
      .find(({ sheet }) => sheet === name)
      .data.find(([first]) => first === number)
      .join(' | ');
  expect(row('Trace matrix', 'UN-004')).toMatch(
    /DI-009.*DO-005.*VE-005 Battery endurance and warning \[suspect link\] \| Gap \(UN-004\): No validation/s,
  );
  expect(row('Risk table', 'RI-002')).toMatch(
    /critical \| occasional \| Not acceptable \| RC-002.*VE-002.*improbable \| Acceptable/s,
  );
});
