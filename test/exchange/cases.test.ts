// Each file in cases/ is small, and laid out like one kind of file that teams really have.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mappingSchema } from '../../src/exchange/import/mapping.ts';
import { storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';
import { INPUTS, importerOn, RISKS, TESTS } from './support.ts';

const app = await startTracegate({}, { demo: false });
const read = (file) => readFileSync(new URL(`cases/${file}`, import.meta.url));

/** Imports a case into a new project, and checks that importing it again changes nothing, nor does following its saved mapping. */
async function imported(file, options, edit = (bytes) => bytes) {
  const [content, given] = [edit(read(file)), { file, ...options }];
  const result = await importerOn(app)(content, given);
  const graph = await storedGraph(app, result.key);
  expect(await result.again(content, given)).toMatchObject({
    items: { created: 0, updated: 0 },
    links: { created: 0 },
  });
  // A saved mapping gives the same as the run that saved it.
  const replay = await app.project();
  const saved = await app.command(
    'import',
    { ...given, project: replay, saveMapping: 'm.json', dryRun: true, json: true },
    content,
    { wantsFile: true },
  );
  await app.importing(replay, content, { file, mapping: mappingSchema.parse(JSON.parse(saved)) });
  expect(await storedGraph(app, replay)).toEqual(graph);
  return { ...result, ...graph, all: Object.values(graph.items) };
}

describe('numbers in a column of links', () => {
  test('name items of the type that the header names', async () => {
    const { key, again } = await imported('numeric-needs.csv', { type: 'user-need', prefix: 'UN-' });
    await again(read('numeric-inputs.csv'), { ...INPUTS, prefix: 'DI-' });
    expect((await storedGraph(app, key)).links).toEqual(['DI-1 derives-from UN-2', 'DI-3 derives-from UN-1']);
  });

  test('make no link where no such items exist', async () => {
    const { links, warnings, items } = await imported('numeric-ids-wrong-link.csv', RISKS);
    expect([links, items['1'].extra]).toEqual([[], { 'Risk Control ID(s)': '2' }]);
    expect(warnings).toContain('"Risk Control ID(s)" names risk controls that do not exist');
  });
});

describe.each([
  ['worst-first-scale.csv', 'H-1', ['4..1'], { severity: 'catastrophic', probability: 'occasional' }],
  [
    'short-severity-scale.csv',
    'H-3',
    ['severity=1..3', 'probability=1..5'],
    { severity: 'catastrophic', probability: 'remote' },
  ],
])('the bare numbers of %s', (file, death, ranks, estimate) => {
  test('are no estimate until a person says which end is worst', async () => {
    const { key, all, warnings } = await imported(file, RISKS);
    for (const { fields, extra } of all)
      expect([Object.keys(fields).sort(), Object.keys(extra).sort()]).toEqual([
        ['harm', 'hazard'],
        ['Probability', 'Severity'],
      ]);
    expect(warnings).toMatch(/Which end of the severity[\s\S]*--ranks 'severity=5..1'/);
    const { gaps } = await (await app.mcp(key)).call('get_trace_gaps');
    expect(gaps).toContainEqual(expect.objectContaining({ item: death, rule: 'risk-has-estimate' }));
  });

  test('become one in a single step, also later', async () => {
    const { again, item } = await imported(file, RISKS);
    await again(read(file), { ...RISKS, ranks });
    expect(await item(death)).toMatchObject({ fields: { harm: 'Death', ...estimate } });
    expect((await item(death)).extra).toEqual({});
  });
});

test('a requirement under an unusual header is the description, and its criterion is no title', async () => {
  const { items } = await imported('criteria-becomes-title.csv', INPUTS);
  expect(
    Object.entries(items)
      .map(([number, { title, description, fields }]) => [number, title, description, fields])
      .sort(),
  ).toEqual([
    ['SR-1', '', 'The warmer shall hold 37 C.', { acceptanceCriteria: 'Reads 36.5 to 37.5 C' }],
    ['SR-2', '', 'The warmer shall alarm above 39 C.', {}],
  ]);
});

test.each(['Risk', 'Hazard', 'Failure', 'Harm', 'Control', 'Event', 'Safety concern'])(
  'headers may begin with "%s"',
  async (noun) => {
    const { items } = await imported('noun-prefixed-headers.csv', RISKS, (bytes) =>
      String(bytes).replaceAll('Risk ', `${noun} `),
    );
    expect(items).toMatchObject({
      7: { title: 'Mattress too hot', description: 'The mattress passes 41 C unnoticed.' },
      9: { title: 'Wall swings open', description: 'A side wall opens under load.' },
    });
  },
);

test('an object that was deleted in DOORS is archived', async () => {
  expect((await imported('doors-deleted.reqif', INPUTS)).items).toMatchObject({
    1: { archived: false },
    2: { archived: true },
  });
});

test("Doorstop's stamped links are made, and its inactive items archived", async () => {
  const { items, links } = await imported('doorstop-stamped-link.csv', INPUTS);
  expect(links).toEqual(['SW001 derives-from SYS001']);
  expect(items).toMatchObject({ SW001: { title: 'Regulation', archived: false }, SW002: { archived: true } });
});

test('a ReqIF headline is the section of what stands below it', async () => {
  const { items } = await imported('headline-type.reqif', INPUTS);
  expect(items).toEqual({ 'R-1': expect.objectContaining({ extra: { Section: 'Heating' } }) });
});

test.each([
  [{}, ['N1', 'W1', 'W2']],
  [{ sheet: 'Workflows' }, ['W1', 'W2']],
])('a sheet with a banner and its own noun is read with %j', async (options, numbers) => {
  const { items } = await imported('sheet-has-id.xlsx', { type: 'user-need', ...options });
  expect([Object.keys(items).sort(), items.W2.title]).toEqual([numbers, 'Weigh the baby']);
});

test.each([
  ['steps-blank-id.csv', ['101', '102'], { State: 'Design' }],
  ['steps-repeated-id.csv', ['C1'], {}],
  ['steps-testrail.csv', ['C1'], { Preconditions: 'Warmer on' }],
])('the step rows of %s join their test, each with its expected result', async (file, numbers, extra) => {
  const { items } = await imported(file, TESTS);
  expect(Object.keys(items)).toEqual(numbers);
  expect(items[numbers[0]]).toMatchObject({
    title: 'Overheat alarm',
    fields: {
      steps: '1. Heat the probe to 40 C\n2. Press pause',
      acceptanceCriteria: '1. The alarm sounds\n2. The alarm stops for 2 min',
    },
    extra,
  });
});

test('an empty row or a rule between steps changes nothing', async () => {
  const spaced = (bytes) => String(bytes).replace('\n,,,', '\n\n---\n,,,');
  const [clean, other] = [
    await imported('steps-testrail.csv', TESTS),
    await imported('steps-testrail.csv', TESTS, spaced),
  ];
  expect(other.items).toEqual(clean.items);
});

describe('an FMEA', () => {
  test('titles its risks by their failure mode', async () => {
    expect((await imported('fmea-failure-mode.csv', RISKS)).items).toMatchObject({
      'FM-1': {
        title: 'Heater stuck on',
        fields: { sequenceOfEvents: 'Relay welds', harm: 'Skin burn' },
        extra: { Mitigation: 'Thermal fuse' },
      },
      'FM-2': { title: 'Probe falls off' },
    });
  });

  test('keeps every cause with its own estimate', async () => {
    const { items } = await imported('fmea-more-causes.csv', { ...RISKS, ranks: ['1..5'] });
    expect(['RI-001', 'RI-002', 'RI-003'].map((number) => [items[number].title, items[number].fields])).toEqual([
      ['Heater stuck on', { sequenceOfEvents: 'Relay welds', severity: 'serious', probability: 'remote' }],
      ['Heater stuck on', { sequenceOfEvents: 'Firmware hangs', severity: 'catastrophic', probability: 'probable' }],
      ['Probe falls off', { sequenceOfEvents: 'Weak adhesive', severity: 'critical', probability: 'occasional' }],
    ]);
  });

  test('has its residual estimate in a second pair of scales', async () => {
    expect((await imported('fmea-repeated-scales.csv', RISKS)).items['H-1'].fields).toEqual({
      hazard: 'Hot surface',
      severity: 'critical',
      probability: 'probable',
      residualSeverity: 'critical',
      residualProbability: 'improbable',
    });
  });

  test('with an empty title column reads as without it', async () => {
    const without = (bytes) => String(bytes).replace('Title,', '').replaceAll(',,', ',');
    const { items } = await imported('empty-title-column.csv', RISKS);
    expect(items['H-1'].title).toBe('Hot surface');
    expect(items).toEqual((await imported('empty-title-column.csv', RISKS, without)).items);
  });
});

test("Jira's parents are found by their issue id, and a link stated from both ends is made once", async () => {
  expect((await imported('jira-links.csv', INPUTS)).links).toEqual([
    'WRM-2 derives-from WRM-1',
    'WRM-3 derives-from WRM-1',
    'WRM-3 relates-to WRM-2',
  ]);
});

test("Azure DevOps' tree gives titled items in plain text", async () => {
  expect((await imported('azure-tree-titles.csv', INPUTS)).items).toMatchObject({
    11: { title: 'Temperature control', description: 'Keeps the bed warm at all times.' },
    12: { title: 'Hold 37 C', description: 'Error < 0.5 C' },
    13: { title: 'Alarm above 39 C', description: '' },
  });
});

test('a trace matrix gives each requirement once, and keeps the tests beside it', async () => {
  const { items, warnings } = await imported('trace-matrix-repeats.csv', INPUTS);
  expect(items).toMatchObject({
    'REQ-1': { description: 'The warmer shall hold 37 C.', extra: { 'Test Case ID': 'TC-1\nTC-2', Result: 'Pass' } },
    'REQ-2': { extra: { 'Test Case ID': 'TC-3' } },
  });
  expect(warnings).toContain('that do not exist');
});

test('a sheet with no header is read by its letters', async () => {
  const { all } = await imported('no-header.xlsx', { ...INPUTS, map: ['Column C=description'] });
  expect(all.map(({ description }) => description).sort()).toEqual([
    'The warmer shall alarm above 39 C.',
    'The warmer shall hold 37 C.',
    'The warmer shall stay below 45 dBA.',
  ]);
});

test('a note on a cell is reported by its cell', async () => {
  expect((await imported('cell-note.xlsx', INPUTS)).warnings).toMatch(/Sheet "Inputs": the note on B2/);
});
