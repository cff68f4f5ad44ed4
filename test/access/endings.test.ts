// Access ends with what should end it, and the pages say what holds.
import { sql } from 'drizzle-orm';
import { TOTP } from 'otpauth';
import { describe, expect, test } from 'vitest';
import { personByEmail } from '../../src/identity/people.ts';
import { rpc, toolCall } from '../support/mcp.ts';
import { oauthClient } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';
import { enrol } from '../support/two-step.ts';
import { PASSWORD } from '../support/web.ts';

const app = await startTracegate();
const root = await app.administrator();

const works = async (token) => (await rpc(app.url, token, toolCall('get_project'))).ok;
const signedIn = async (web) => (await web.get('/account')).ok;
const standing = ({ email }, change) => root.submit('/admin/standing', { email, change });
const idOf = async ({ email }) => (await personByEmail(app.db, email)).id;
const changePassword = (person) =>
  person.submit('/account/password', { current: PASSWORD, password: 'a fresh password' });

async function pastThePassword({ email }) {
  const web = app.browser();
  await web.submit('/sign-in', { email, password: PASSWORD });
  return Object.assign(web, { enter: (code) => web.post('/sign-in/code', { code }) });
}

describe('two-step verification', () => {
  test('takes each code once', async () => {
    const person = await app.member('viewer');
    const { usedCode, nextCode } = await enrol(person);
    const [first, second, code] = [await pastThePassword(person), await pastThePassword(person), nextCode()];
    expect((await first.enter(usedCode)).words).toContain('That code has been used');
    await first.enter(code);
    await second.enter(code);
    expect([await signedIn(first), await signedIn(second)]).toEqual([true, false]);
  });

  test.each([
    ['the password is changed', changePassword],
    [
      'the person is deactivated and reactivated',
      (person) => standing(person, 'Deactivate').then(() => standing(person, 'Reactivate')),
    ],
  ])('does not complete a sign-in that began before %s', async (_case, change) => {
    const person = await app.member('viewer');
    const { nextCode } = await enrol(person);
    const web = await pastThePassword(person);
    await change(person);
    expect([(await web.enter(nextCode())).words, await signedIn(web)]).toEqual([
      expect.stringContaining('This sign-in has ended'),
      false,
    ]);
  });

  test('says so when five wrong codes have ended a sign-in', async () => {
    const person = await app.member('viewer');
    const { nextCode } = await enrol(person);
    const web = await pastThePassword(person);
    for (let tries = 0; tries < 4; tries++) expect((await web.enter('000000')).words).toContain('That code is wrong');
    for (const code of ['000000', nextCode(), nextCode()]) {
      const { words, text } = await web.enter(code);
      expect([words.includes('After 5 wrong codes'), text.includes('name="code"')]).toEqual([true, false]);
    }
  });

  test('counts a wrong code once, however often its form is sent', async () => {
    const person = await app.member('viewer');
    const { nextCode } = await enrol(person);
    const web = await pastThePassword(person);
    const form = await web.open('/sign-in/code', /code$/);
    for (let clicks = 0; clicks < 6; clicks++)
      expect((await form({ code: '000000' })).words).toContain('That code is wrong');
    await web.enter(nextCode());
    expect(await signedIn(web)).toBe(true);
  });

  test('does not sign in another browser that sends the same form', async () => {
    const person = await app.member('viewer');
    const { nextCode } = await enrol(person);
    const [web, other] = [await pastThePassword(person), app.browser()];
    const values = { ...(await web.open('/sign-in/code', /code$/)).values, code: nextCode() };
    for (const browser of [web, other]) await browser.post('/sign-in/code', values);
    expect([await signedIn(web), await signedIn(other)]).toEqual([true, false]);
  });

  test('keeps its key through a wrong code, and is not turned off by its own first form', async () => {
    const person = await app.member('viewer');
    const secret = await person.secretFrom('/account/two-step', { password: PASSWORD });
    expect((await person.post('/account/two-step/confirm', { code: '000000' })).text).toContain(secret);
    await person.submit('/account/two-step/confirm', { code: new TOTP({ secret }).generate() });
    await person.post('/account/two-step', { password: PASSWORD });
    expect((await personByEmail(app.db, person.email)).twoFactorEnabled).toBe(true);
    expect((await person.get('/account/two-step/confirm')).text).not.toContain(secret);
  });
});

describe('a reset link', () => {
  test('ends when the password is changed', async () => {
    const person = await app.member('viewer');
    const link = await app.command('user reset', person);
    await changePassword(person);
    expect((await app.browser().get(link)).status).toBe(410);
  });

  test('changes nothing for someone who is deactivated, and none is issued', async () => {
    const person = await app.member('viewer');
    const link = await app.command('user reset', person);
    await standing(person, 'Deactivate');
    expect((await app.browser().post(link, { password: 'a fresh password' })).status).toBe(410);
    await expect(app.command('user reset', person)).rejects.toThrow('is deactivated');
    await standing(person, 'Reactivate');
    await app.browser().submit('/sign-in', { email: person.email, password: PASSWORD });
  });
});

test('Members shows an instance administrator as the admin that they are, and does not pretend to change that', async () => {
  const key = await app.project();
  const person = await app.member('viewer', key);
  await standing(person, 'Make administrator');
  const { words } = await root.get(`/p/${key}/members`);
  for (const { email } of [person, root]) expect(words).toContain(`${email} admin, as an instance administrator`);
  for (const verb of ['role', 'remove']) {
    expect((await root.post(`/p/${key}/members/${await idOf(person)}/${verb}`, { role: 'author' })).status).toBe(409);
  }
});

test("a former administrator's token and invitation are gone for good", async () => {
  const [key, person] = [await app.project(), await app.member('viewer')];
  await standing(person, 'Make administrator');
  const [token, kept] = [await app.token(key, { user: person.email }), await app.token('demo', { user: person.email })];
  const link = await person.secretFrom(`/p/${key}/members/invite`, { email: 'friend@example.com', role: 'admin' });
  await standing(person, 'Remove administrator');
  expect((await root.get(`/p/${key}/members`)).words).not.toMatch(/friend@|Test token/);
  await person.submit(await app.command('user invite', { email: person.email, project: key, role: 'admin' }));
  expect([await works(token), (await app.browser().get(link)).status, await works(kept)]).toEqual([false, 410, true]);
  expect(await app.command('token list', { project: 'demo' })).toContain(`${person.email}\tTest token\tread\t`);
  await app.command('audit verify', {});
});

test("a deactivated person's token does not return with them", async () => {
  const person = await app.member('author');
  const token = await app.token('demo', { user: person.email });
  await standing(person, 'Deactivate');
  expect(await app.command('token list', {})).not.toContain(person.email);
  await standing(person, 'Reactivate');
  expect(await works(token)).toBe(false);
});

test('an app that can no longer renew its access is not listed as live', async () => {
  const [person, client] = [await app.member('author'), await oauthClient(app.url)];
  const { refresh_token: token } = await client.connect(person);
  const listed = async () => (await person.get('/account')).words;
  expect(await listed()).toContain('When unused');
  await fetch(`${app.url}/api/auth/oauth2/revoke`, {
    method: 'POST',
    body: new URLSearchParams({ token, client_id: client.clientId }),
  });
  expect(await listed()).toContain('Within 15 minutes');
  await app.db.rows(sql`update grants set created_at = now() - interval '1 hour' where client_id = ${client.clientId}`);
  expect(await listed()).toContain('Disconnected');
});

test('an app that is allowed again before it took up the first approval is listed once', async () => {
  const [person, client] = [await app.member('author'), await oauthClient(app.url)];
  const listed = () =>
    app.db.rows(sql`select id from grants where client_id = ${client.clientId} and revoked_at is null`);
  await client.consent(person);
  await client.connect(person);
  expect(await listed()).toHaveLength(1);
  await client.connect(person);
  expect(await listed()).toHaveLength(2);
});

describe('consent', () => {
  async function consentPage(person) {
    const client = await oauthClient(app.url);
    return person.get((await person.get(client.authorizeUrl())).headers.location);
  }

  test('grants what the page said, or nothing', async () => {
    const [key, person] = [await app.project(), await app.member('author')];
    await person.submit(await app.command('user invite', { email: person.email, project: key, role: 'viewer' }));
    const refused = await person.formIn(await consentPage(person), /consent/)({ decision: 'allow', project: key });
    expect([refused.status, refused.words]).toEqual([403, expect.stringContaining('Choose "Read only"')]);
    expect((await person.get('/account')).words).toContain('No connected apps');
  });

  test('can go on under another account', async () => {
    const [person, other] = [await app.member('author'), await app.member('author')];
    const follow = (response) => person.get(response.headers.location);
    const signIn = await follow(await follow(await person.formIn(await consentPage(person), /Use another account/)()));
    const back = await follow(
      await follow(await person.formIn(signIn, /sign-in/)({ email: other.email, password: PASSWORD })),
    );
    expect(back.words).toMatch(new RegExp(`Connect Test app.*${other.email}`));
  });
});

test('an invitation to a lower role says that the higher one stays', async () => {
  const person = await app.member('reviewer');
  const link = await app.command('user invite', { email: person.email, project: 'demo', role: 'viewer' });
  expect((await person.get(link)).words).toContain('Your role there is reviewer, and it stays so');
  expect((await person.get(await person.submit(link))).words).toContain('Your role in this project is reviewer.');
});
