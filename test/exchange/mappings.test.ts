import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { embeddedDatabase, scratchDir, scratchFile } from '../support/databases.ts';
import { cli } from '../support/processes.ts';
import { storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';
import { INPUTS, importerOn, RISKS, TESTS } from './support.ts';

const reads = vi.hoisted(() => ({ count: 0 }));
vi.mock('../../src/exchange/read/read-file.ts', async (original) => {
  const real = await original();
  return { ...real, readWorkbook: (...args) => ++reads.count && real.readWorkbook(...args) };
});

const app = await startTracegate({}, { demo: false });
const imported = importerOn(app);
const root = await app.administrator();

const FIRST = 'Nr.,Was,Schwere,Notiz\nA-1,Heater stuck on,1,Seen twice\nA-2,Loud fan,4,';
const SECOND = 'Second edition,,,\nSchwere,Nr.,Notiz,Was\n2,A-3,,Hot rail';
const ANSWERS = { ...RISKS, map: ['B=title', 'Schwere=severity'], ranks: ['5..1'] };

test('a saved mapping reads the next file alike, wherever its header and its columns stand', async () => {
  const env = await embeddedDatabase();
  await cli(env, 'project', 'create', 'demo');
  const saved = join(scratchDir(), 'mapping.json');
  const load = (content, ...more) => cli(env, 'import', scratchFile('t.csv', content), '--project', 'demo', ...more);
  const answers = ['--type', 'risk', '--map', 'B=title', '--map', 'Schwere=severity', '--ranks', '5..1'];
  const { stdout } = await load(FIRST, ...answers, '--dry-run', '--save-mapping', saved);
  expect(stdout).toContain('read A "Nr." as number: its header usually means this');
  expect(JSON.parse(readFileSync(saved, 'utf8')).sheets[0]).toMatchObject({
    headerRow: 1,
    type: 'risk',
    columns: [
      {},
      { letter: 'B', role: 'title' },
      { role: 'field:severity', values: { 1: 'catastrophic', 2: 'critical' } },
      {},
    ],
  });
  await load(SECOND, '--mapping', saved);
  const out = join(scratchDir(), 'out.csv');
  await cli(env, 'export', '--project', 'demo', '--format', 'csv', '--out', out);
  expect(readFileSync(out, 'utf8')).toMatch(/A-3,risk,Hot rail,+critical/);

  expect((await load('Nr.,Was\nA-4,Cold', '--mapping', saved)).stderr).toMatch(
    /"Schwere", which the file lacks.*row 1/s,
  );
  const wrong = scratchFile('wrong.json', '{"sheets": [{"name": ""}]}');
  expect((await load(FIRST, '--mapping', wrong)).stderr).toMatch(/as a mapping: sheets.0.holds: is required/);
});

test('a confirmed mapping is offered for the next file with its headers, and never used unasked', async () => {
  const { again, item } = await imported(FIRST, ANSWERS);
  const next = FIRST.replaceAll('A-', 'B-');
  const { warnings } = await again(next, { ...RISKS, map: ANSWERS.map });
  expect(warnings.join()).toMatch(/confirmed on \S+, for "table.csv".*--kept-mapping/s);
  expect((await item('B-1')).fields).toEqual({});
  await again(next, { keptMapping: true });
  expect(await item('B-1')).toMatchObject({ title: 'Heater stuck on', fields: { severity: 'catastrophic' } });
  await expect(again('ID,Title\nC,c', { keptMapping: true })).rejects.toThrow('keeps no mapping for these headers');
});

test('a mapping is not offered for a file that is said to hold another type', async () => {
  const { again } = await imported('ID,Title\nA,a', RISKS);
  expect((await again('ID,Title\nB,b', INPUTS)).warnings).toEqual([]);
});

test.each([
  ['ID,Grund,Wortlaut\nA,It was asked for twice,The bed is kept warm', /Which column holds the description/],
  ['ID,Title,Description,Wording\nA,Warm,Asked for,The bed shall be warm.', /'Wording=description'/],
])('which column of %j is the statement is asked', (table, question) =>
  expect(imported(table, INPUTS)).rejects.toThrow(question),
);

test('a column of prose does not become the description of items that exist', async () => {
  const { again, item } = await imported('ID,Wording\nA,The bed is kept warm', INPUTS);
  await again('ID,Rationale\nA,Cold babies do badly', INPUTS);
  expect(await item('A')).toMatchObject({
    description: 'The bed is kept warm',
    extra: { Rationale: 'Cold babies do badly' },
  });
});

test.each([
  ['System requirement ID', 'S-1', []],
  ['Linked to', 'S-1', []],
  ['Parent requirement', 'S-1', ['S-2 derives-from S-1']],
  ['Linked work items', '"has parent: S-1 - Warm, relates to: S-3"', ['S-2 derives-from S-1', 'S-2 relates-to S-3']],
])('"%s" links items of one type only if it says which way', async (header, cell, links) => {
  const { key, warnings } = await imported(`ID,Title,${header}\nS-1,Warm,\nS-2,Heat,${cell}\nS-3,Lamp,`, INPUTS);
  expect([(await storedGraph(app, key)).links, warnings.includes('What are they?')]).toEqual([
    links,
    links.length === 0,
  ]);
});

test.each([
  ['a lone cell', 'ID,Title,Owner\n1. Alarms,,\nA-1,Loud,Lab'],
  ['a type', 'ID,Title,Item type\nF-1,1. Alarms,Folder\nA-1,Loud,Requirement'],
  ['DOORS', 'ID,Object Heading,Object Text\n1,1. Alarms,\nA-1,,It shall be loud.'],
  [
    'an outline',
    'ID,Outline number,Description\nA-0,1,1. Alarms\nA-1,1.1,It shall be loud.\nA-2,1.2,It shall stop.\nA-3,2,It shall hum.',
  ],
])('a heading that is known by %s is a section, unless a person says otherwise', async (_case, table) => {
  const { item, warnings, numbers } = await imported(`${table}\nTotal,,2`, INPUTS);
  expect([(await item('A-1')).extra.Section, (await numbers())[0]]).toEqual(['1. Alarms', 'A-1']);
  expect(warnings).toMatch(/Section of the rows below: 2\. --map 'Row 2=item'/);
  expect((await imported(table, { ...INPUTS, map: ['Row 2=item'] })).warnings).not.toContain('Section');
});

test('a column that counts steps makes no links, though items have such numbers', async () => {
  const { again, links } = await imported('ID,Title\nDI-1,Alarm\nDI-2,Battery', INPUTS);
  await again('Test ID,Test name,Requirement,Step #,Action\nT-1,Cell,DI-2,1,Unplug', TESTS);
  expect(await links('T-1')).toEqual(['T-1 verifies DI-2']);
});

test.each([
  [
    'ID,Requirement,Status\nR,It shall show:,Draft\n,- the rate,\n,- the volume,',
    INPUTS,
    { description: 'It shall show:\n- the rate\n- the volume' },
  ],
  ['ID,Type,Description\nR,Component,The motor shall stop.', INPUTS, { description: 'The motor shall stop.' }],
  ['ID,Title,Steps,Status\nR,Lamp,Press,\n,,Shake,Deleted\n,,Look,', TESTS, { fields: { steps: '1. Press\n2. Look' } }],
  ['ID,Title,Steps,Steps (Step)\nR,Lamp,,Press\nS,Cell,Unplug,', TESTS, { fields: { steps: 'Press' } }],
])('%j is read whole', async (table, options, expected) => {
  expect(await (await imported(table, options)).item('R')).toMatchObject(expected);
});

describe('in the web app', () => {
  async function uploaded(content) {
    const key = await app.project();
    const path = (await root.upload(`/p/${key}/imports`, 'list.csv', content)).headers.location;
    const types = async () => [...new Set(Object.values((await storedGraph(app, key)).items).map(({ type }) => type))];
    return { key, path, types };
  }
  const rows = ['ID,Title,Category', ...Array.from({ length: 30 }, (_, n) => `R-${n},Row ${n},Safety`)].join('\n');

  test('an ordinary file begins with one question, and then shows the fields of its new items', async () => {
    const { path } = await uploaded(rows);
    const first = await root.get(path);
    expect([first.words.match(/What type of item/g), first.text.includes('callout bad')]).toEqual([
      ['What type of item'],
      false,
    ]);
    const answered = await root.formIn(first, /imports/)({ 'choice.answer0': 'type design-input' });
    expect((await root.get(answered.headers.location)).words).toMatch(/Apply 30 changes.*R-0 Row 0 +Category safety/s);
  });

  test('a type chosen after the preview is never ignored, and nothing applies unseen', async () => {
    const { path, types } = await uploaded(rows);
    const changed = await (await root.open(`${path}?type=design-input`, /Apply/))({ apply: 'yes', type: 'user-need' });
    expect(await types()).toEqual([]);
    const page = await root.get(changed.headers.location);
    expect(page.words).toMatch(/nothing is imported yet.*New user need/s);
    await root.formIn(page, /Apply/)({ apply: 'yes' });
    expect(await types()).toEqual(['user-need']);
  });

  test('turning pages reads the file once, and takes no lock', async () => {
    const { path } = await uploaded(rows);
    const [before, locked] = [reads.count, vi.spyOn(app.services.graphs, 'locked')];
    for (const page of [1, 2, 3])
      expect((await root.get(`${path}?type=risk&page=${page}`)).words).toContain(`Row ${page * 10 - 1}`);
    expect([reads.count - before, locked.mock.calls.length]).toEqual([1, 0]);
    locked.mockRestore();
  });

  test('a rule that is refused can be taken back', async () => {
    const { path } = await uploaded(rows);
    const refused = await root.get(`${path}?type=risk&map=Titel%3Dtitle`);
    expect(refused.words).toContain('matches nothing in the file');
    const withdrawn = await root.formIn(refused, /imports/)({ said: [] });
    expect((await root.get(withdrawn.headers.location)).words).toContain('Apply 30 changes');
  });
});

test("DOORS Next's link columns are read, each link once", async () => {
  const { links } = await imported(
    'id,Name,Link:Parent Of (<),Link:Child Of (>)\n41,Warm,42: Heat {LINK id=42},\n42,Heat,,41: Warm {LINK id=41}',
    INPUTS,
  );
  expect(await links('42')).toEqual(['42 derives-from 41']);
});
