import { Secret, TOTP } from 'otpauth';
import { beforeAll, describe, expect, test } from 'vitest';
import { click, expectAccessible, fill, newPage, sees, signedInPage, signIn, unfold } from '../support/browser.ts';
import { rpc, toolCall } from '../support/mcp.ts';
import { startProvider } from '../support/oidc.ts';
import { freePort } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

let app;

beforeAll(async () => {
  const PORT = String(await freePort());
  app = await startTracegate({ PORT, ...(await startProvider(PORT)) });
});

test('the first administrator sets up, invites someone, and resets their password', async () => {
  const page = await newPage({ baseURL: app.url });
  await page.goto(app.setupLink);
  await expectAccessible(page);
  await fill(page, { 'Your name': 'Root', Email: 'root@example.com', Password: PASSWORD });
  await click(page, 'Create account');
  await page.getByRole('link', { name: 'Aster infusion pump' }).click();
  await page.getByRole('link', { name: 'Members' }).click();
  await fill(page, { Email: 'invited@example.com' });
  await click(page, 'Create invitation');

  const guest = await newPage();
  await guest.goto(await page.getByLabel('Invitation link').inputValue());
  await expectAccessible(guest);
  await fill(guest, { 'Your name': 'Invited', Password: PASSWORD });
  await click(guest, 'Create account');
  await sees(guest, 'What to do next');

  await page.goto('/admin');
  await click(page.getByRole('row', { name: /invited@/ }), 'Reset link');
  await guest.goto(await page.getByLabel('Reset link').inputValue());
  await expectAccessible(guest);
  await fill(guest, { 'New password': 'a fresh password' });
  await click(guest, 'Set password');
  await sees(guest, 'Your password is set.');
});

test('a person creates a token and revokes it', async () => {
  const page = await signedInPage(app, await app.member('author'));
  await page.goto('/account');
  await unfold(page, 'New API token');
  await fill(page, { Name: 'Nightly' });
  await click(page, 'Create token');
  const token = await page.getByLabel('New token').inputValue();
  expect((await rpc(app.url, token, toolCall('get_project'))).status).toBe(200);
  await click(page, 'Revoke Nightly');
  await sees(page, 'Revoked.');
  expect((await rpc(app.url, token, toolCall('get_project'))).status).toBe(401);
});

test('with two-step verification on, a password alone opens nothing', async () => {
  const person = await app.member('viewer');
  const page = await signedInPage(app, person);
  await page.goto('/account/two-step');
  await fill(page, { Password: PASSWORD });
  await click(page, 'Continue');
  const authenticator = new TOTP({ secret: Secret.fromBase32(await page.getByLabel('Key').inputValue()) });
  const [backupCode] = (await page.getByLabel('Backup codes').inputValue()).split(' ');
  await expectAccessible(page);
  await fill(page, { 'Code from the app': authenticator.generate() });
  await click(page, 'Turn on');
  await sees(page, 'verification is on');

  for (const code of [authenticator.generate({ timestamp: Date.now() + 30_000 }), backupCode]) {
    const other = await newPage({ baseURL: app.url });
    await other.goto('/p/demo/trace');
    await signIn(other, person);
    await fill(other, { Code: '000000' });
    expect((await other.request.get('/account', { maxRedirects: 0 })).status()).toBe(303);
    await click(other, 'Verify');
    await other.getByRole('alert').waitFor();
    await expectAccessible(other);
    await fill(other, { Code: code });
    await click(other, 'Verify');
    await other.waitForURL('/p/demo/trace');
  }
});

describe('company sign-in', () => {
  async function as(subject, page) {
    const browser = page ?? (await newPage({ baseURL: app.url }));
    await browser.context().addCookies([{ name: 'subject', value: subject, url: app.env.TRACEGATE_OIDC_ISSUER }]);
    return browser;
  }
  async function signInAs(subject) {
    const page = await as(subject);
    await page.goto('/account');
    await click(page, 'Continue with Acme');
    return page;
  }

  test("binds the provider's subject through an invitation, whatever its email", async () => {
    const page = await as('s1');
    await page.goto(await app.command('user invite', { email: 'joiner@example.com', project: 'demo', role: 'viewer' }));
    await click(page, 'Continue with Acme');
    await sees(page, 'What to do next');
    await sees(await signInAs('s1'), 'Subject s1 · joiner@example.com');
  });

  test('never matches by email, but links while signed in', async () => {
    const person = await app.member('viewer');
    await sees(await signInAs(person.name), 'not linked to anyone here');
    const invited = await as(person.name);
    await invited.goto(await app.command('user invite', { email: person.email, project: 'demo', role: 'admin' }));
    await click(invited, 'Continue with Acme');
    await sees(invited, 'already has an account');

    const page = await as(person.name, await signedInPage(app, person));
    await page.goto('/account');
    await click(page, 'Link Acme');
    await sees(page, 'Linked to Acme.');
    await sees(await signInAs(person.name), person.email);
  });

  test('refuses a callback that this browser did not start', async () => {
    expect((await app.browser().get('/company/callback?code=x&state=y')).status).toBe(401);
  });
});
