// Forms as people use them: on a slow line, with double clicks, Back and reload.
import { TOTP } from 'otpauth';
import { expect, test } from 'vitest';
import { centreOf, click, fill, newPage, sees, signedInPage, slowDown, unfold } from '../support/browser.ts';
import { emptyDatabase } from '../support/databases.ts';
import { startMessagesApi } from '../support/messages-api.ts';
import { freePort, serveProcess } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD, ROOT, visitor } from '../support/web.ts';

const app = await startTracegate();
const mcp = await app.mcp();
const colleague = await app.member('reviewer');

/** Far enough apart that the browser sends both. */
async function clickTwice(page, name) {
  const button = page.getByRole('button', { name, exact: true }).first();
  await button.scrollIntoViewIfNeeded();
  const place = await centreOf(button);
  const arrived = page.waitForEvent('load');
  const first = page.mouse.click(...place);
  await new Promise((resolve) => setTimeout(resolve, 150));
  await Promise.all([first, page.mouse.click(...place), arrived]);
}

async function slowPage(person = ROOT) {
  const page = await signedInPage(app, person);
  await slowDown(page, 300);
  return page;
}
const textIn = (page, label) => page.getByLabel(label, { exact: true }).inputValue();

test('a double click sets up, and creates one item', async () => {
  const page = await newPage({ baseURL: app.url });
  await slowDown(page, 300);
  await page.goto(app.setupLink);
  await fill(page, { 'Your name': ROOT.name, Email: ROOT.email, Password: PASSWORD });
  await clickTwice(page, 'Create account');
  await sees(page, 'Aster infusion pump');
  await page.goto('/p/demo/new-item');
  await fill(page, { Title: 'Quetzal' });
  await clickTwice(page, 'Create user need');
  await sees(page, 'Created UN-');
  expect((await mcp.call('search_items', { query: 'quetzal' })).total).toBe(1);
  await page.goBack();
  expect(await textIn(page, 'Title')).toBe('');
});

test('a double click and a reload leave one token and one working invitation', async () => {
  const page = await slowPage();
  await page.goto('/account');
  await unfold(page, 'New API token');
  await fill(page, { Name: 'Nightly' });
  await clickTwice(page, 'Create token');
  expect(await textIn(page, 'New token')).toMatch(/^tg_/);
  await page.reload();
  expect(await page.getByRole('row', { name: /Nightly/ }).count()).toBe(1);

  await page.goto('/p/demo/members');
  await fill(page, { Email: 'guest@example.com' });
  await clickTwice(page, 'Create invitation');
  const link = await textIn(page, 'Invitation link');
  await page.reload();
  expect((await app.browser().get(link)).status).toBe(200);
});

test('Back and reload leave two-step verification on', async () => {
  const page = await slowPage(await app.member('viewer'));
  await page.goto('/account/two-step');
  await fill(page, { Password: PASSWORD });
  await clickTwice(page, 'Continue');
  await fill(page, { 'Code from the app': new TOTP({ secret: await textIn(page, 'Key') }).generate() });
  await clickTwice(page, 'Turn on');
  await sees(page, 'verification is on');
  for (let steps = 0; steps < 2; steps++) await page.goBack().then(() => page.reload());
  await page.goto('/account/two-step');
  await sees(page, 'It is on.');
});

test.each([
  ['with script, both texts are shown', true],
  ['without script, the newer text is', false],
])("going Back to an edit does not overwrite a colleague's: %s", async (_case, javaScriptEnabled) => {
  const [number, page] = [
    javaScriptEnabled ? 'DI-001' : 'DI-002',
    await signedInPage(app, ROOT, { javaScriptEnabled }),
  ];
  await page.goto(`/p/demo/items/${number}/edit`);
  await fill(page, { Description: 'Mine shall win.' });
  await page.getByRole('link', { name: 'Trace', exact: true }).click();
  await sees(page, 'Only accepted');
  await colleague.submit(`/p/demo/items/${number}/edit`, { description: 'Theirs shall stand.' });
  await page.goBack();
  await click(page, 'Save');
  await sees(page, javaScriptEnabled ? 'someone else also changed: Description' : 'Nothing was changed.');
  expect((await mcp.call('get_item', { item: number })).description).toBe('Theirs shall stand.');
  if (!javaScriptEnabled) return;
  await click(page, 'Save');
  await sees(page, 'Saved.');
  expect((await mcp.call('get_item', { item: number })).description).toBe('Mine shall win.');
});

test('saving the matrix keeps a typed intended use, and the reverse', async () => {
  const page = await slowPage();
  await page.goto('/p/demo/settings');
  await fill(page, { 'Intended use': 'Typed, and not saved.' });
  await click(page, 'Save and confirm the matrix');
  await sees(page, 'is restored');
  const cell = page.getByLabel('critical and remote is acceptable');
  await cell.check();
  await click(page, 'Save context');
  await sees(page, 'The context is saved.');
  await sees(page.locator('#risk-matrix'), 'is restored');
  expect([(await mcp.call('get_project')).context.intendedUse, await cell.isChecked()]).toEqual([
    'Typed, and not saved.',
    true,
  ]);
  await click(page, 'Discard it');
  await page.reload();
  expect(await cell.isChecked()).toBe(false);
});

test("switching a new item's type keeps what was typed, and Cancel forgets an edit", async () => {
  const page = await slowPage();
  const follow = (name) =>
    Promise.all([page.waitForEvent('load'), page.getByRole('link', { name, exact: true }).click()]);
  await page.goto('/p/demo/new-item');
  await fill(page, { Title: 'Kept', 'User group': 'Nurses' });
  await follow('Risk');
  expect(await textIn(page, 'Title')).toBe('Kept');
  await follow('User need');
  expect(await textIn(page, 'User group')).toBe('Nurses');

  await page.goto('/p/demo/items/DI-003/edit');
  await fill(page, { Title: 'Regretted' });
  await follow('Cancel');
  await follow('Edit');
  expect(await textIn(page, 'Title')).not.toBe('Regretted');
});

test('removing a member takes a second step, which a double click does not make', async () => {
  const [person, page] = [await app.member('viewer'), await slowPage()];
  await page.goto('/p/demo/members');
  const row = page.getByRole('row', { name: person.email });
  await row.locator('summary').dblclick();
  await sees(row, 'will no longer be able to open');
  expect((await person.get('/p/demo')).ok).toBe(true);
  await click(row, 'Remove member');
  await sees(page, 'Removed');
  expect((await person.get('/p/demo')).ok).toBe(false);
});

test("a run's page can be reloaded, and says so when the server dies", async () => {
  const api = await startMessagesApi();
  const env = { ...(await emptyDatabase()), ...api.env, PORT: String(await freePort()) };
  let server = await serveProcess(env);
  try {
    await visitor(server.url).setUp(server);
    const page = await signedInPage(server, ROOT);
    await page.goto('/p/demo/items/DI-014');
    await unfold(page, 'Use a chat assistant instead');
    await click(page, 'Get the brief to copy');
    expect(await textIn(page, 'Brief')).toContain('#### DI-014');
    await page.goBack();

    api.hold();
    await click(page, 'Analyse risks');
    await sees(page, 'Waiting for the model');
    await page.reload();
    await sees(page, 'Waiting for the model');
    await server.stop('SIGKILL');
    await sees(page, 'Tracegate is not answering');
    server = await serveProcess(env);
    await sees(page, 'the server stopped during it');
    expect(api.requests).toHaveLength(1);
  } finally {
    await server.stop();
  }
});

test('Back before the answer, and Create once more, make one item', async () => {
  const page = await signedInPage(app, ROOT);
  await page.goto('/p/demo/new-item');
  await fill(page, { Title: 'Hoopoe' });
  const body = await page.locator('main form[method=post]').evaluate((form) => {
    form.dispatchEvent(new Event('submit', { bubbles: true }));
    return String(new URLSearchParams(new FormData(form)));
  });
  // The server takes it, and the browser hears nothing.
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const action = await page.locator('main form[method=post]').evaluate((form) => form.action);
  const headers = { cookie, origin: app.url, 'content-type': 'application/x-www-form-urlencoded' };
  expect((await fetch(action, { method: 'POST', headers, body, redirect: 'manual' })).status).toBe(303);
  await page.reload();
  await sees(page, 'it may be saved');
  await click(page, 'Create user need');
  await sees(page, 'Hoopoe');
  expect((await mcp.call('search_items', { query: 'hoopoe' })).total).toBe(1);
});

test('a draft that was left at a conflict meets that conflict again, and Back from there shows a page', async () => {
  const [page, path] = [await signedInPage(app, ROOT), '/p/demo/items/UN-004/edit'];
  await page.goto(path);
  await fill(page, { Description: 'Mine' });
  await colleague.submit(path, { description: 'Theirs' });
  await click(page, 'Save');
  await sees(page, 'someone else also changed');
  await page.goto('/p/demo/items/UN-004');
  await page.goBack();
  await fill(page, { Title: 'Renamed' });
  await click(page, 'Save');
  await sees(page, 'someone else also changed');
  expect((await mcp.call('get_item', { item: 'UN-004' })).description).toBe('Theirs');
});
