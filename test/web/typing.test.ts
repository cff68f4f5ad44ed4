// What a person typed is merged with what others changed, and is never lost.
import { describe, expect, test } from 'vitest';
import { table } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

const app = await startTracegate();
const root = await app.administrator();
const mcp = await app.mcp();

const item = (number) => mcp.call('get_item', { item: number });
const editor = (number, web = root) => web.open(`/p/demo/items/${number}/edit`, /edit$/);

describe('two people editing', () => {
  test('different fields of an item keep both changes', async () => {
    const [mine, theirs] = [await editor('DI-001'), await editor('DI-001')];
    await theirs({ title: 'Theirs', 'field.category': 'safety' });
    expect((await mine({ description: 'Mine.' })).status).toBe(303);
    expect(await item('DI-001')).toMatchObject({
      title: 'Theirs',
      description: 'Mine.',
      fields: { category: 'safety' },
    });
  });

  test('the same field see both texts, and a second save erases nothing else', async () => {
    const key = await app.project(table({ number: 'A', type: 'risk', title: 'First', Owner: 'Ann' }));
    const mine = await root.open(`/p/${key}/items/A/edit`, /edit$/);
    await app.importing(key, table({ number: 'A', title: 'Theirs', Owner: 'Bo', Section: 'Added meanwhile' }));
    const refused = await mine({ title: 'Mine' });
    expect([refused.status, refused.words]).toEqual([
      409,
      expect.stringMatching(/also changed: Title.*meanwhile, to: Theirs/s),
    ]);
    await root.formIn(refused, /edit$/)();
    expect(await (await app.mcp(key)).call('get_item', { item: 'A' })).toMatchObject({
      title: 'Mine',
      extra: { Owner: 'Bo', Section: 'Added meanwhile' },
    });
  });

  test('the context, an action or a role keep both changes', async () => {
    const key = await app.project();
    const member = await app.member('viewer', key);
    for (const [path, pattern, first, second] of [
      ['settings', /context$/, { users: 'Nurses' }, { intendedUse: 'Infuses' }],
      ['actions/analyze-risks/edit', /edit$/, { name: 'Renamed', links: [] }, { instructions: 'Be brief.' }],
      ['members', /role$/, { role: 'author' }, {}],
    ]) {
      const open = () => root.open(`/p/${key}/${path}`, pattern);
      const [theirs, mine] = [await open(), await open()];
      expect([(await theirs(first)).status, (await mine(second)).status]).toEqual([303, 303]);
      const { values } = await open();
      for (const [name, value] of Object.entries({ ...first, ...second }))
        expect(values[name] ?? []).toEqual([value].flat());
    }
    expect((await member.get('/')).words).toContain('author');
  });

  test('the matrix cannot confirm cells that they have not seen', async () => {
    const key = await app.project();
    const open = () => root.open(`/p/${key}/settings`, /matrix$/);
    const [theirs, mine] = [await open(), await open()];
    await theirs({ 'acceptable.serious.remote': [] });
    const refused = await mine({ 'acceptable.minor.occasional': [] });
    expect(refused.status).toBe(409);
    await root.formIn(refused, /matrix$/)();
    expect((await (await app.mcp(key)).call('get_project')).riskScales.acceptable).toMatchObject({
      serious: ['improbable'],
      minor: ['improbable', 'remote'],
    });
  });
});

test('a form sent after the sign-in has lapsed shows its text, and can be sent again', async () => {
  const person = await app.member('reviewer');
  const form = await editor('DI-002', person);
  await person.submit('/sign-out');
  const refused = await form({ description: 'An hour of work.' });
  expect([refused.status, refused.words]).toEqual([401, expect.stringContaining('An hour of work.')]);
  await person.submit('/sign-in', { email: person.email, password: PASSWORD });
  await person.formIn(refused, /Send it again/)();
  expect((await item('DI-002')).description).toBe('An hour of work.');
});

test('a password never comes back in a page', async () => {
  const person = await app.member('viewer');
  const form = await person.open('/account', /password$/);
  await person.submit('/sign-out');
  expect((await form({ current: PASSWORD, password: 'a fresh password' })).text).not.toMatch(/horse|fresh password/);
});

test('a form is not acted on as someone other than the person who saw it', async () => {
  const [person, other] = [await app.member('reviewer'), await app.member('reviewer')];
  const form = await editor('DI-003', person);
  await person.submit('/sign-in', { email: other.email, password: PASSWORD });
  expect([(await form({ title: 'Whose?' })).status, (await item('DI-003')).revision]).toEqual([409, 1]);
});

test('a refusal names a field by its label, in plain words', async () => {
  const form = await root.open('/p/demo/settings', /context$/);
  expect((await form({ intendedUse: 'x'.repeat(4001) })).words).toContain(
    'Intended use: must have at most 4,000 characters.',
  );
  const action = await root.open('/p/demo/actions/analyze-risks/edit', /edit$/);
  expect((await action({ budget: '12' })).words).toContain('Token budget: must be at least 4,000.');
  expect((await root.get('/p/demo/items/RI-006')).words).toMatch(/Missing: [A-Z]/);
});

test('a field shows its hint', async () => {
  expect((await root.get('/p/demo/new-item?type=risk')).words).toContain('From the initiating cause to the exposure');
});

test('a glossary line is split at its separator, not inside its term', async () => {
  const key = await app.project();
  const lines = [
    'I:E ratio - inspiration to expiration',
    'PEEP: pressure where flow = 0',
    'set-up=the first steps',
    'FiO2 – oxygen: a fraction',
  ];
  await (await root.open(`/p/${key}/settings`, /context$/))({ glossary: lines.join('\r\n') });
  expect((await (await app.mcp(key)).call('get_project')).context.glossary).toEqual([
    { term: 'I:E ratio', meaning: 'inspiration to expiration' },
    { term: 'PEEP', meaning: 'pressure where flow = 0' },
    { term: 'set-up', meaning: 'the first steps' },
    { term: 'FiO2', meaning: 'oxygen: a fraction' },
  ]);
});

test('adding a link offers items to pick, with the link that counts first', async () => {
  const offered = async (query) =>
    [...(await root.get(`/p/demo/items/UN-007/new-link${query}`)).text.matchAll(/name="link"[^>]*>([^<]*)/g)].map(
      ([, words]) => words,
    );
  expect(await offered('?q=DI-017')).toEqual(['UN-007 is refined by DI-017', 'UN-007 relates to DI-017']);
  expect((await offered('')).filter((words) => !words.includes('relates to')).length).toBeGreaterThan(15);
});
