// The backup was written by format 2. Three of its projects were made from the default template: `plain` kept it,
// `changed` and `pruned` altered it. `own` has a template of its own.
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { defaultTemplate } from '../../src/projects/default-template.ts';
import { changesBetween } from '../../src/projects/template-merge.ts';
import { emptyDatabase } from '../support/databases.ts';
import { mustRun } from '../support/processes.ts';
import { rulesBroken } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD, ROOT } from '../support/web.ts';

const env = await emptyDatabase();
await mustRun(env, 'restore', join(import.meta.dirname, 'format-2-projects.gz'));
await (await startTracegate(env)).stop();
const app = await startTracegate(env);
const root = app.browser();
await root.submit('/sign-in', { email: ROOT.email, password: PASSWORD });

const templateOf = async (key) => YAML.parse((await root.get(`/p/${key}/settings/template`)).text);
const differences = async (key) =>
  changesBetween(await templateOf(key), defaultTemplate()).map(({ path }) => path.join(' '));

async function upgradeEntries(key) {
  const { data } = Papa.parse((await root.get(`/p/${key}/audit/export`)).text, { header: true, skipEmptyLines: true });
  return data.filter(({ Reason }) => Reason.includes('default template'));
}

test('a project on the default template gets all its corrections, once, as one audited change', async () => {
  expect(await differences('plain')).toEqual([]);
  const mcp = await app.mcp('plain');
  expect(await rulesBroken(mcp, 'DI-1')).toContain('input-has-verification');
  expect(await rulesBroken(mcp, 'RI-1')).toContain('risk-has-control');
  expect(await rulesBroken(mcp, 'RI-2')).toContain('residual-estimate-is-whole');
  const entries = await upgradeEntries('plain');
  expect(entries[0]).toMatchObject({ Event: 'project.changed', Person: 'Tracegate' });
  expect(new Set(entries.map((entry) => entry['Time (UTC)'])).size).toBe(1);
  expect(await app.command('audit verify', {})).toContain('ok  project plain');
});

test("what a project's admins changed stays, the rest is corrected, and Settings shows the difference", async () => {
  expect((await differences('changed')).sort()).toEqual([
    'actions analyze-risks instructions',
    'actions draft-risk-controls active',
    'actions our-own',
    'itemTypes design-input fields owner',
    'risk acceptable',
    'rules input-has-output',
    'rules input-has-verification message',
  ]);
  const { actions, itemTypes } = await templateOf('changed');
  expect(actions.find(({ slug }) => slug === 'analyze-risks').instructions).toBe('Our own way of analysing risks.');
  expect(itemTypes[1].fields[0].key).toBe('owner');
  expect((await root.get('/p/changed/settings')).words).toContain('It differs from the default in 7 parts');
  expect((await root.get('/p/changed/settings/template/default')).words).toContain(
    'Change the action “analyze-risks” instructions',
  );
});

test('a correction that rests on a part that was removed is left out, and no other', async () => {
  const left = await differences('pruned');
  expect(left.filter((path) => !/complete-risk-analysis$|action$|fixes$/.test(path))).toEqual([
    'rules residual-estimate-is-whole',
  ]);
});

test('a template of its own is left alone', async () => {
  expect([(await templateOf('own')).itemTypes.length, await upgradeEntries('own')]).toEqual([1, []]);
});

test('a stored split is one card, and a stored draft rests on its subject', async () => {
  const mcp = await app.mcp('plain');
  const [risks, split] = (await mcp.call('list_proposal_batches')).batches;
  expect((await root.get(split.reviewLink)).words).toContain('0 of 1 decided');
  await root.accept(split, 0);
  expect(await mcp.statuses(split)).toEqual(['accepted', 'accepted', 'pending']);
  await root.submit('/p/plain/items/DI-2/edit', { description: 'The pump shall flash.' });
  expect((await root.accept(risks, 0)).status).toBe(409);
});

test("a stored token that had outlived its owner's access is revoked", async () => {
  expect(await app.command('token list', {})).not.toContain('Of a former administrator');
});
