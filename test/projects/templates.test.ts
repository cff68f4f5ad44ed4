import { expect, test } from 'vitest';
import YAML from 'yaml';
import { canonicalJson } from '../../src/audit/append.ts';
import { sha256 } from '../../src/common/text.ts';
import { DEFAULT_VERSIONS, defaultTemplate } from '../../src/projects/default-template.ts';
import { table } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const root = await app.administrator();

const download = async (key) => (await root.get(`/p/${key}/settings/template`)).text;
const present = async (key) => YAML.parse(await download(key));
const withRisk = () =>
  app.project(table({ number: 'RI-1', type: 'risk', title: 'Air', severity: 'serious', probability: 'remote' }));
const tighten = async (key) => (await root.open(`/p/${key}/settings`, /matrix$/))({ 'acceptable.serious.remote': [] });
const duplicate = async (key) => (await root.open(`/p/${key}/new-action?from=analyze-risks`, /new-action/))();

test('a change to the default template comes with a new version, so that it reaches stored projects', () => {
  const digests = DEFAULT_VERSIONS.map((version) => sha256(canonicalJson(defaultTemplate(version))).slice(0, 12));
  expect(digests).toEqual(['42897170d8fd', '2abf5a81103b']);
});

test('an upload of an earlier download shows what it would undo, and applies only its own change', async () => {
  const key = await withRisk();
  const old = await download(key);
  await tighten(key);
  await duplicate(key);

  const preview = await root.previewTemplate(key, old.replace('name: User need', 'name: Stakeholder need'));
  expect(preview.words).toMatch(/RI-1 Air Before controls Not acceptable Acceptable/);
  expect(preview.words).toMatch(/Change the risk matrix\s*Would undo a change by Root/);
  expect(preview.words).toMatch(/Remove the action “analyze-risks-copy”\s*Would undo a change by Root/);
  expect((await present(key)).itemTypes[0].name).toBe('User need');

  await root.formIn(preview, /Apply/)();
  const { itemTypes, risk, actions } = await present(key);
  expect([itemTypes[0].name, risk.acceptable.serious, actions.length]).toEqual([
    'Stakeholder need',
    ['improbable'],
    15,
  ]);
  expect((await (await app.mcp(key)).call('get_project')).riskScales.confirmed).toBe(true);
});

test('the same file, edited and uploaded once more, still undoes nothing', async () => {
  const key = await withRisk();
  const file = await present(key);
  await tighten(key);
  for (const rules of [file.rules.slice(0, 2), file.rules.slice(2, 3)]) {
    for (const rule of rules) rule.message += ' See the plan.';
    await root.applyTemplate(key, YAML.stringify(file));
  }
  expect(await present(key)).toMatchObject({ rules: file.rules, risk: { acceptable: { serious: ['improbable'] } } });
});

test('a copy of an earlier default takes back no correction, whether it is uploaded or makes a project', async () => {
  const earlier = YAML.stringify(defaultTemplate(1));
  const key = await app.project();
  await root.applyTemplate(key, earlier);
  expect((await present(key)).rules).toEqual(defaultTemplate().rules);
  await app.command('project create', { key: 'from-earlier', template: 'earlier.yaml' }, earlier);
  expect((await present('from-earlier')).rules).toEqual(defaultTemplate().rules);
});

test('a part that both the file and the project have changed is not replaced unasked, but can be', async () => {
  const key = await withRisk();
  const file = await present(key);
  file.risk.acceptable.minor = [];
  await tighten(key);
  const form = root.formIn(await root.previewTemplate(key, YAML.stringify(file)), /Apply/);
  await form();
  expect((await present(key)).risk.acceptable).toMatchObject({
    serious: ['improbable'],
    minor: ['improbable', 'remote', 'occasional'],
  });

  const ticks = Object.keys(form.values).filter((name) => name.startsWith('_was.take.'));
  await form(Object.fromEntries(ticks.map((name) => [name.slice('_was.'.length), 'yes'])));
  expect((await (await app.mcp(key)).call('get_project')).riskScales).toMatchObject({
    acceptable: { minor: [] },
    confirmed: false,
  });
});

test('a part that changes after the preview is not applied unseen', async () => {
  const key = await withRisk();
  const file = await present(key);
  file.risk.acceptable.minor = [];
  const form = root.formIn(await root.previewTemplate(key, YAML.stringify(file)), /Apply/);
  await tighten(key);
  expect((await form()).status).toBe(409);
  expect((await present(key)).risk.acceptable.serious).toEqual(['improbable']);
});

test('an upload can reorder, add and remove, and the result is the file', async () => {
  const key = await app.project();
  const file = await present(key);
  file.itemTypes[3].fields.reverse().splice(2, 0, { key: 'owner', label: 'Owner', makesSuspect: true });
  file.rules = file.rules.slice(1).reverse();
  await root.applyTemplate(key, YAML.stringify(file));
  expect(await present(key)).toEqual(file);
});

test('a file with old line ends reads the same, and an empty one is told to be no template', async () => {
  const key = await app.project();
  const preview = await root.previewTemplate(key, (await download(key)).replaceAll('\n', '\r'));
  expect(preview.words).toContain("it is the same as the project's template");
  expect((await root.previewTemplate(key, '# Nothing yet')).words).toContain('empty, or is not a template');
});

test('an action that may propose nothing is refused', async () => {
  const key = await app.project();
  const response = await (await root.open(`/p/${key}/actions/link-existing-inputs/edit`, /edit$/))({ links: [] });
  expect([response.status, response.words]).toEqual([400, expect.stringContaining('may propose nothing')]);
});
