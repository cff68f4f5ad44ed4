// Real clients cut or hide a result much beyond 38,000 characters. Quotes double in JSON, and CJK text triples in bytes.
import { beforeAll, expect, test } from 'vitest';
import { defaultTemplate } from '../../src/projects/default-template.ts';
import { newItem, newLink } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { itemTable, linkTable, startTracegate } from '../support/tracegate.ts';

const LIMIT = 38_000;
const SCRIPTS = { plain: 'The pump alarms. ', quotes: '"a"\\"b" ', cjk: '輸液ポンプは閉塞を検出する。' };
const fill = (script, length) => `${SCRIPTS[script].repeat(length).slice(0, length - 1)}.`;
const each = (count, make) => Array.from({ length: count }, (_, n) => make(n, Object.keys(SCRIPTS)[n % 3]));

const children = each(400, (n) => `C${n}-${'x'.repeat(110)}`);
const glossary = each(300, (n, script) => ({ term: `pump ${n}`, meaning: fill(script, 600) }));
const standards = each(60, (n, script) => `${n} ${fill(script, 290)}`);

function largeTemplate() {
  const template = defaultTemplate();
  const model = template.actions.find(({ slug }) => slug === 'analyze-risks');
  const context = { ...model.context, budget: 15_000 };
  const actions = each(84, (n, script) => ({
    ...model,
    slug: `action-${n}`,
    name: fill(script, 120),
    category: fill(script, 120),
    description: fill(script, 400),
    instructions: n < 3 ? fill(script, 12_000) : model.instructions,
    context,
  }));
  const choices = each(50, (n) => `${n} ${fill('plain', 110)}`);
  const types = each(10, (n) => ({
    slug: `type-${n}`,
    name: `Type ${n}`,
    prefix: `T${n}`,
    fields: [{ key: 'kind', label: 'Kind', choices }],
  }));
  return { ...template, actions: [...template.actions, ...actions], itemTypes: [...template.itemTypes, ...types] };
}

const template = largeTemplate();
let app;
let api;
let mcp;
beforeAll(async () => {
  api = await startMessagesApi();
  app = await startTracegate(api.env, { demo: false });
  await app.command('project create', { key: 'large', template: 'template.json' }, JSON.stringify(template));
  const subjects = Object.keys(SCRIPTS).map((script) => [script, 'design-input', '', fill(script, 90_000)]);
  const small = each(400, (n, script) => [children[n], 'design-input', fill(script, 300), fill(script, 900)]);
  await app.importing('large', itemTable(['HUB', 'design-input', 'Hub', 'It shall.'], ...subjects, ...small));
  await app.importing('large', linkTable(...children.map((number) => [number, 'derives-from', 'HUB'])));
  await (await app.administrator()).submit('/p/large/settings/context', {
    name: 'Large',
    intendedUse: fill('quotes', 4000),
    users: fill('cjk', 2000),
    environment: fill('quotes', 2000),
    standards: standards.join('\n'),
    glossary: glossary.map(({ term, meaning }) => `${term} = ${meaning}`).join('\n'),
  });
  mcp = await app.mcp('large');
});

/** A call that must succeed, with both forms of its result within the limit. */
async function call(name, args, limit = LIMIT) {
  const { isError, content, structuredContent } = await mcp.raw(name, args);
  expect(isError, content[0].text.slice(0, 300)).toBeFalsy();
  expect(Math.max(content[0].text.length, JSON.stringify(structuredContent).length)).toBeLessThanOrEqual(limit);
  return structuredContent;
}

/** What `pick` finds on every page. */
async function paged(name, args, pick) {
  const pages = [await call(name, args)];
  for (let cursor; pages.at(-1).nextCursor; pages.push(await call(name, { ...args, cursor }))) {
    expect(pages.at(-1).nextCursor).not.toBe(cursor);
    cursor = pages.at(-1).nextCursor;
  }
  return pages.flatMap(pick);
}

test.each(['HUB', ...Object.keys(SCRIPTS)])('the largest briefs for %s arrive whole', async (item) => {
  for (const slug of ['analyze-risks', 'action-0', 'action-1', 'action-2', 'action-3']) {
    const { brief, omitted } = await call('get_ai_action_brief', { slug, item });
    expect(brief).toContain(`#### ${item} (design-input)`);
    expect(brief).toMatch(/\nEnd of brief\.$/);
    expect(omitted).not.toEqual([]);
  }
});

test('the start of a brief says how to tell that it was cut, and the shorter one that it names fits', async () => {
  for (const item of ['HUB', 'quotes']) {
    const job = { slug: 'action-3', item };
    const { brief } = await call('get_ai_action_brief', job);
    const maxCharacters = Number(/"End of brief\.".*`maxCharacters` (\d+)/.exec(brief.slice(0, 600))[1]);
    expect(brief.length).toBeGreaterThan(maxCharacters);
    await call('get_ai_action_brief', { ...job, maxCharacters }, maxCharacters);
  }
});

test('list_ai_actions pages through every action', async () => {
  const slugs = await paged('list_ai_actions', {}, ({ actions }) => actions.map(({ slug }) => slug));
  expect(slugs.sort()).toEqual(template.actions.map(({ slug }) => slug).sort());
});

test('get_project pages through every type, standard and term', async () => {
  const pages = await paged('get_project', {}, (page) => page);
  const slugs = (list) => list.map(({ slug }) => slug);
  expect(pages.flatMap((page) => slugs(page.itemTypes))).toEqual(slugs(template.itemTypes));
  expect(pages.flatMap((page) => slugs(page.linkTypes))).toEqual(slugs(template.linkTypes));
  expect(pages.flatMap(({ context }) => context.standards)).toEqual(standards);
  expect(pages.flatMap(({ context }) => context.glossary)).toEqual(glossary);
});

test.each(Object.keys(SCRIPTS))('get_item pages through a long text of %s', async (item) => {
  expect((await paged('get_item', { item }, ({ description }) => description)).join('')).toBe(fill(item, 90_000));
});

test.each([
  ['get_item', { item: 'HUB' }, ({ links }) => links.map(({ from }) => from)],
  ['get_impact', { item: 'HUB' }, ({ dependents }) => dependents.map(({ number }) => number)],
  ['search_items', { limit: 200 }, ({ items }) => items.map(({ number }) => number)],
  ['get_trace_gaps', { limit: 200 }, ({ gaps }) => gaps.map(({ item }) => item)],
])('%s pages through every child', async (name, args, numbers) => {
  const found = new Set(await paged(name, args, numbers));
  expect(children.filter((number) => !found.has(number))).toEqual([]);
});

const badChoice = (n) => newItem(`bad-${n}`, 'type-0', 'Text', { fields: { kind: 'none of them' } });

test('a batch with many notes says how many did not fit, from a client or the server', async () => {
  const vague = each(50, (n) => newItem(`n${n}`, 'design-input', `It is fast, if possible, at ${n} mL, ${n} V etc.`));
  const summary = fill('quotes', 4000);
  const proposed = await call('propose_item_actions', { summary, descriptors: [...vague, ...each(50, badChoice)] });
  expect(proposed).toMatchObject({
    descriptorCount: 50,
    skippedCount: 50,
    next: expect.stringMatching(/\d+ more notes/),
  });

  const strays = each(99, (n) => newLink(children[n], 'mitigates', children[n + 1]));
  api.reply = replies.answer([newItem('a', 'risk', 'It leaks.'), ...strays], summary);
  expect(await call('run_ai_action', { actionSlug: 'analyze-risks', sourceItemNumber: 'HUB' })).toMatchObject({
    descriptorCount: 1,
    next: expect.stringMatching(/replacesBatchId.*\d+ more notes/),
  });
});

test('an error that lists many choices still ends with what to do', async () => {
  const text = await mcp.failure('propose_item_actions', { descriptors: each(20, badChoice) });
  expect(text.length).toBeLessThanOrEqual(LIMIT);
  expect(text).toMatch(/Its choices are.*…\nNext: .*Nothing was saved/s);
});

async function proposalsOf(descriptions, summary) {
  const descriptors = descriptions.map((text, n) => newItem(`n${n}`, 'design-output', text));
  const { batchId } = await call('propose_item_actions', { descriptors, summary });
  return paged('get_proposal_batch', { batchId }, ({ proposals }) => proposals);
}

test('get_proposal_batch pages through the longest proposals, each whole', async () => {
  const descriptions = [fill('plain', 29_800), fill('quotes', 18_000), fill('cjk', 9900)];
  const proposals = await proposalsOf(descriptions, fill('cjk', 4000));
  expect(proposals.map(({ descriptor }) => descriptor.description)).toEqual(descriptions);
});

test('a proposal that cannot fit beside its summary is marked as shortened', async () => {
  expect(await proposalsOf([fill('plain', 29_850)], '"'.repeat(4000))).toMatchObject([{ shortened: true }]);
});

test('list_proposal_batches pages through every batch', async () => {
  const made = [];
  for (const summary of each(45, (n, script) => `${n} ${fill(script, 3000)}`))
    made.push((await mcp.propose([], { summary })).batchId);
  const listed = await paged('list_proposal_batches', {}, ({ batches }) => batches.map(({ batchId }) => batchId));
  expect(listed).toEqual(expect.arrayContaining(made));
});
