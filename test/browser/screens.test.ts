import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { ROUTES } from '../../src/web/routes.ts';
import { click, expectAccessible, fill, sees, signedInPage, unfold } from '../support/browser.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { SAMPLE_REQUESTS } from '../support/samples.ts';
import { csv, startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let root;
let page;
beforeAll(async () => {
  app = await startTracegate();
  [mcp, root] = [await app.mcp(), await app.administrator()];
  await app.command('baseline create', { project: 'demo', name: '1' });
  page = await signedInPage(app, root, { permissions: ['clipboard-read', 'clipboard-write'] });
});

const follow = (name, within = page) => within.getByRole('link', { name }).first().click();
const item = (number) => mcp.call('get_item', { item: number });
const choose = (name, content) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

async function downloaded(name) {
  const [download] = await Promise.all([page.waitForEvent('download'), follow(name)]);
  return readFileSync(await download.path(), 'utf8');
}

test('items: create, link, search, edit, archive and restore, with the history to show for it', async () => {
  await page.goto('/p/demo/items');
  await follow('New item');
  await follow('Design input');
  await fill(page, { Title: 'Night dimming', Description: 'The display shall dim.' });
  await page.getByLabel('Category').selectOption('usability');
  await click(page, 'Create design input');
  await sees(page, 'Created DI-019.');
  await follow('Add a link');
  await fill(page, { 'Words or number of the other item': 'un-007' });
  await click(page, 'Search');
  await click(page, 'DI-019 derives from UN-007');
  await page.locator('.neighbourhood').getByText('UN-007').waitFor();

  await page.goto('/p/demo/items');
  await fill(page, { 'Words or number': 'dimm' });
  await click(page, 'Search');
  await follow('Night dimming');
  await follow('Edit');
  await fill(page, { Description: 'The display shall darken.', 'Reason for the change': 'Plainer' });
  await click(page, 'Save');
  await sees(page, 'Plainer');
  expect(await page.locator('#history li').first().locator('del, ins').allTextContents()).toEqual(['dim', 'darken']);
  for (const verb of ['Archive', 'Restore']) {
    await unfold(page, verb);
    await click(page, `${verb} item`);
    await sees(page, `Root ${verb.toLowerCase()}d DI-019`);
  }
  expect(await item('DI-019')).toMatchObject({
    revision: 4,
    fields: { category: 'usability' },
    links: [{ to: 'UN-007' }],
  });
});

test('an edit that overlaps another is refused, keeps what was typed, and shows the other change', async () => {
  await page.goto('/p/demo/items/DI-003/edit');
  await fill(page, { Description: '\nMine shall win.' });
  await root.submit('/p/demo/items/DI-003/edit', { revision: 1, title: 'Theirs', description: 'Theirs shall stand.' });
  await click(page, 'Save');
  await sees(page, 'someone else also changed: Description');
  await sees(page.locator('del'), 'Theirs');
  expect([(await page.getByLabel('Description').inputValue()).trim(), (await item('DI-003')).title]).toEqual([
    'Mine shall win.',
    'Theirs',
  ]);
});

test('a suspect link shows the change behind it, and is cleared with a reason', async () => {
  await page.goto('/p/demo/items/VE-005');
  expect(await page.locator('#links ins').allTextContents()).toEqual(['8', '8']);
  await fill(page, { 'Why the link still holds': 'The steps cover it' });
  await click(page, 'Clear suspicion');
  await sees(page, 'The link is confirmed');
  expect((await item('VE-005')).links.filter(({ suspect }) => suspect)).toEqual([]);
});

test('without a server model, a gap leads to a brief to copy and an answer to paste', async () => {
  const { descriptors } = SAMPLE_REQUESTS[3];
  await page.goto('/p/demo/trace');
  await follow('1 gap', page.getByRole('row', { name: /unacceptable risk has a control/ }));
  await click(page.locator('#gaps'), 'Draft risk controls');
  await click(page, 'Copy');
  await sees(page, 'Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('#### RI-004');
  await expectAccessible(page);
  await fill(page, { Answer: 'Sorry, {"summary": ' });
  await click(page, 'Check and propose');
  await sees(page, 'cut off or malformed');
  expect(await page.getByLabel('Answer').inputValue()).toBe('Sorry, {"summary": ');
  await fill(page, {
    Answer: `Here you are:\n\`\`\`json\n${JSON.stringify({ summary: 'Pasted.', descriptors })}\n\`\`\`\nAnything else?`,
  });
  await click(page, 'Check and propose');
  await click(page, 'Accept all (3)');
  await sees(page, '3 of 3 decided');

  await page.goto('/p/demo/items/RI-004');
  expect(await page.locator('.facts > div:has(a.tag) dt').allTextContents()).toEqual([
    'Residual severity',
    'Residual probability',
  ]);
  await sees(page.locator('#history'), 'Proposed by AI');
});

test('with a server model, a run shows progress and then its batch, or its failure', async () => {
  const api = await startMessagesApi();
  const server = await startTracegate(api.env);
  const author = await signedInPage(server, await server.member('author'));
  await author.goto('/p/demo/items/DI-014');
  api.reply = replies.status(529, 'overloaded_error');
  await click(author, 'Analyse risks');
  await sees(author, 'overloaded');
  await expectAccessible(author);
  const release = api.hold();
  await click(author, 'Try again');
  await author.getByText('Waiting for the model').last().waitFor();
  release(replies.answer(SAMPLE_REQUESTS[1].descriptors));
  await sees(author, 'Accumulated air');
  await sees(author, 'A reviewer decides these.');
});

test('the trace matrix runs from needs to tests, and the risk matrix lists a cell', async () => {
  await page.goto('/p/demo/trace');
  await follow('Trace matrix');
  await page.waitForURL(/matrix/);
  expect(
    await page
      .getByRole('row', { name: /UN-003/ })
      .first()
      .locator('td')
      .allInnerTexts(),
  ).toEqual(
    [/^UN-003/, /^DI-007/, /^DO-004$/, /^VE-004$/, /^VA-001$/, /^$/].map((pattern) => expect.stringMatching(pattern)),
  );
  await follow('Risk matrix');
  await follow('1 risk, not acceptable', page.getByRole('table', { name: 'After controls' }));
  await sees(page, 'After controls: critical, remote');
  expect(await page.locator('#risks tbody .item-number').allTextContents()).toEqual(['RI-003']);
});

test('actions: duplicate, edit, preview, see the rates, and switch off', async () => {
  await page.goto('/p/demo/actions/analyze-risks');
  await follow('Duplicate');
  await fill(page, { Name: 'Analyse misuse', Slug: 'analyze-misuse', 'Paths to follow, one to a line': 'up nowhere' });
  await click(page, 'Save action');
  await sees(page, 'no link type "nowhere"');
  await fill(page, { 'Paths to follow, one to a line': 'up derives-from 2 > down validates' });
  await click(page, 'Save action');
  await follow('Edit');
  await fill(page, { Instructions: 'Consider misuse only.' });
  await click(page, 'Save action');
  await sees(page.locator('#versions ins'), 'misuse');

  const batch = await mcp.answer(
    'analyze-misuse',
    'DI-014',
    ['a', 'b', 'c', 'd'].map((ref) => newItem(ref, 'risk', ref)),
    { model: 'm-1' },
  );
  await root.accept(batch, [0, 1]);
  await root.edit(batch, 2, { description: 'Reworded' });
  await root.dismiss(batch, 3);
  await page.reload();
  expect(await page.getByRole('row', { name: /m-1/ }).locator('td').allTextContents()).toEqual([
    '2',
    'm-1 (as reported)',
    '50% (2)',
    '25% (1)',
    '25% (1)',
    '0',
  ]);
  await fill(page, { 'Design input number': 'DI-014' });
  await click(page, 'Preview');
  await sees(page, 'of 12,000 tokens');
  expect(await page.locator('pre').textContent()).toMatch(/Consider misuse only.[\s\S]*#### VA-003/);
  await follow('Analyse misuse');
  await click(page, 'Switch off');
  await sees(page, 'Switched off.');
  expect((await mcp.call('list_ai_actions')).actions.map(({ slug }) => slug)).not.toContain('analyze-misuse');
});

test('a new project: create it, follow the next steps, import with a mapping, and export', async () => {
  await page.goto('/');
  await unfold(page, 'New project');
  await fill(page, { 'Product name': 'Ventilator', Key: 'vent' });
  await click(page, 'Create project');
  await follow('State the intended use.');
  await fill(page, { 'Intended use': 'Ventilates adults.', Glossary: 'PEEP = pressure at the end of a breath' });
  await click(page, 'Save context');
  await sees(page, 'The context is saved.');
  await page.getByLabel('critical and remote is acceptable').check();
  await click(page, 'Save and confirm the matrix');
  await sees(page, 'The risk matrix is confirmed.');
  const vent = await app.mcp('vent');
  expect(await vent.call('get_project')).toMatchObject({
    cautions: [],
    context: { glossary: [{ term: 'PEEP' }] },
    riskScales: { acceptable: { critical: ['improbable', 'remote'] } },
  });

  await follow('Import and export');
  await page
    .getByLabel('File')
    .setInputFiles(choose('reqs.csv', 'ID;Name;Wording\nR-1;PEEP;It shall hold PEEP.\nR-2;Rate;It shall breathe.'));
  await click(page, 'Upload and preview');
  await sees(page, 'What type of item is each row?');
  await page.getByRole('radio', { name: 'User need' }).check();
  await click(page, 'Update the preview');
  await sees(page, 'Apply 2 changes');
  await page.getByLabel('Item type').selectOption('design-input');
  await click(page, 'Update the preview first');
  await sees(page, 'New design input');
  await expectAccessible(page);
  await app.importing('vent', 'number,type,title\nR-2,design-input,Meanwhile', { file: 'other.csv' });
  await click(page, 'Apply 2 changes');
  await sees(page, 'The project changed after the preview');
  await follow('See the new preview');
  await sees(page, 'Title in the file');
  await expectAccessible(page);
  await page.getByRole('radio', { name: "The file's text" }).check();
  await click(page, 'Update the preview');
  await click(page, 'Apply 2 changes');
  await sees(page, 'Items: 1 created, 1 updated.');
  await follow('Import and export');
  expect(await downloaded('Download CSV')).toContain('R-1,design-input,PEEP,It shall hold PEEP.');
  await follow('Audit record');
  await fill(page, { About: 'r-1' });
  await click(page, 'Filter');
  await page.waitForURL(/subject=/);
  await sees(page, 'Imported from reqs.csv');
  expect((await downloaded('Export as CSV')).trim().split('\r\n')).toHaveLength(3);
});

test('a template can be downloaded, changed and uploaded, unless that would orphan data', async () => {
  await page.goto('/p/demo/settings');
  const template = await downloaded('Download the template');
  async function upload(text) {
    await page.getByLabel('Template file').setInputFiles(choose('template.yaml', text));
    await click(page, 'Upload and preview');
  }
  await upload(template.replace('- regulatory', '- legal').replace('key: sampleSize', 'key: samples'));
  await sees(page, /the verification-test field sampleSize, used by VE-001, VE-002/);
  await sees(page, /the category value "regulatory", used by DI-018/);
  await follow('Back to Settings');
  await upload(template.replace('name: User need', 'name: Stakeholder need'));
  await sees(page.locator('ins'), 'Stakeholder');
  await expectAccessible(page);
  await click(page, 'Apply what is ticked');
  await sees(page, 'The template is changed in 1 part.');
  expect((await mcp.call('get_project')).itemTypes[0].name).toBe('Stakeholder need');
});

/** The address of every page that needs only a project, an item, an action or a batch. */
const pagesOf = (values) =>
  ROUTES.filter(
    ({ method, access, path }) =>
      method === 'get' && access !== 'anyone' && !/consent|export|template$|:brief|:upload/.test(path),
  ).map(({ path }) =>
    path
      .replace(/:(\w+)/g, (_match, name) => encodeURIComponent(values[name] ?? '1'))
      .replace(/preview$/, `preview?item=${encodeURIComponent(values.item)}`),
  );

test.each([
  ['light', 1280],
  ['dark', 380],
])(
  'every screen is accessible and fits its window: %s, %d px',
  async (colorScheme, width) => {
    const { batchId } = await mcp.answer('improve-requirement', 'DI-009', [
      rewrite('DI-009', { description: `It should run for 9 h on ${colorScheme} days.` }),
      newItem('a', 'design-input', 'It shall be easy.'),
    ]);
    const sized = await signedInPage(app, root, { colorScheme, viewport: { width, height: 800 } });
    for (const path of pagesOf({ key: 'demo', item: 'DI-009', slug: 'analyze-risks', batch: batchId })) {
      expect((await sized.goto(path)).status(), path).toBe(200);
      await expectAccessible(sized);
      expect(await sized.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(width);
    }
  },
  180_000,
);

test('text stays text on every screen, and nothing loads from elsewhere', async () => {
  const markup = `</textarea><script>alert(1)</script><img src=x onerror=alert(2)>"'><a href="javascript:alert(3)">x</a>`;
  const hostile = `${markup} left\u202Eright\u200B\u{E0041}`;
  const number = '<i>/..?#\u202E';
  const key = await app.project(
    csv([
      ['number', 'type', 'title', 'description', 'source', markup, 'derives-from'],
      [number, 'design-input', hostile, hostile, hostile, hostile, 'javascript:alert(4)'],
      ['javascript:alert(4)', 'user-need', hostile, '', '', '', ''],
    ]),
  );
  await root.submit(`/p/${key}/settings/context`, { name: hostile, intendedUse: hostile });
  await app.command('baseline create', { project: key, name: '1', note: hostile });
  const descriptors = [
    { ...newItem('a', 'risk', hostile, { title: hostile }), rationale: hostile },
    newLink('a', 'arises-from', number),
    newLink('a', 'arises-from', hostile),
  ];
  const { batchId } = await (await app.mcp(key)).answer('analyze-risks', number, descriptors, {
    summary: hostile,
    model: hostile,
  });

  const hosts = new Set();
  page.on('request', (request) => hosts.add(new URL(request.url()).origin));
  for (const path of pagesOf({ key, item: number, slug: 'analyze-risks', batch: batchId }).filter((each) =>
    each.startsWith('/p/'),
  )) {
    expect((await page.goto(path)).status(), path).toBe(200);
    const text = await page.locator('body').innerText();
    expect(text, path).toContain(`${markup} left⟨U+202E⟩right⟨U+200B⟩⟨U+E0041⟩`);
    expect(text, path).not.toMatch(/[\u202E\u200B\u{E0041}]/u);
    expect(await page.locator('body script, i, img[src="x"], a[href^="javascript"]').count(), path).toBe(0);
  }
  await page.goto(`/p/${key}/items/${encodeURIComponent(number)}/edit`);
  await click(page, 'Save');
  await sees(page, 'Nothing was changed.');
  expect([[...hosts], page.problems]).toEqual([[app.url], []]);
});
