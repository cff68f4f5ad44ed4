import { beforeAll, expect, test } from 'vitest';
import { personByEmail } from '../../src/identity/people.ts';
import { rpc, toolCall } from '../support/mcp.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

let app;
let root;
beforeAll(async () => {
  app = await startTracegate();
  root = await app.administrator();
});

const works = async (token) => (await rpc(app.url, token, toolCall('get_project'))).ok;
const signsIn = async (email, password) => (await app.browser().post('/sign-in', { email, password })).status === 303;
const signedIn = async (web) => (await web.get('/account')).ok;
const idOf = async ({ email }) => (await personByEmail(app.db, email)).id;

test("one project's admin gains nothing over an account of another, by inviting, resetting or removing", async () => {
  const key = await app.project();
  const [victim, admin] = [await app.member('reviewer'), await app.member('admin', key)];
  const token = await app.token('demo', { user: victim.email });
  const members = `/p/${key}/members`;
  const invitation = await admin.secretFrom(`${members}/invite`, { email: victim.email.toUpperCase(), role: 'viewer' });
  const stolen = { name: 'Taken', password: 'a password of my own' };

  const stranger = app.browser();
  expect((await stranger.post(invitation, stolen)).status).toBe(409);
  expect((await stranger.post(invitation.replace('invitation', 'reset'), stolen)).status).toBe(410);
  expect((await admin.post(invitation, stolen)).status).toBe(403);
  expect((await admin.post(`${members}/${await idOf(victim)}/role`, { role: 'viewer' })).status).toBe(404);
  expect((await victim.get(`/p/${key}`)).status).toBe(404);

  await victim.submit(invitation);
  expect((await admin.post('/admin/reset', { email: victim.email })).status).toBe(403);
  expect((await admin.post('/admin/standing', { email: victim.email, change: 'Deactivate' })).status).toBe(403);
  const [tokenId] = (await app.command('token list', { project: 'demo' })).split('\t');
  expect((await admin.post(`${members}/revoke`, { id: tokenId })).status).toBe(404);
  await admin.submit(`${members}/${await idOf(victim)}/remove`);

  expect([
    await signedIn(stranger),
    await signsIn(victim.email, stolen.password),
    (await admin.get('/p/demo')).ok,
  ]).toEqual([false, false, false]);
  expect([await signsIn(victim.email, PASSWORD), await works(token), (await victim.get('/p/demo')).ok]).toEqual([
    true,
    true,
    true,
  ]);
});

test('an invitation works once, and dies with the authority of whoever issued it', async () => {
  const admin = await app.member('admin');
  const invite = async (email) => await admin.secretFrom('/p/demo/members/invite', { email, role: 'admin' });
  const [used, spare] = [await invite('new@example.com'), await invite('spare@example.com')];
  expect((await app.browser().post(used, { name: 'New', password: 'short' })).words).toContain('10 to 128 characters');
  await app.browser().submit(used, { name: 'New', password: PASSWORD });
  await root.submit(`/p/demo/members/${await idOf(admin)}/role`, { role: 'viewer' });
  for (const link of [used, spare]) expect((await app.browser().get(link)).status).toBe(410);
  expect(app.logged.join('')).not.toContain(spare.split('/').at(-1));
});

test('someone who is removed cannot come back with an earlier invitation', async () => {
  const person = await app.member('viewer');
  const spare = await app.command('user invite', { email: person.email, project: 'demo', role: 'reviewer' });
  await root.submit(`/p/demo/members/${await idOf(person)}/remove`);
  expect((await person.post(spare)).status).toBe(410);
});

test('a reset link sets a password once, and shuts out every session and token', async () => {
  const person = await app.member('author');
  const token = await app.token('demo', { user: person.email });
  const link = await root.secretFrom('/admin/reset', { email: person.email });
  expect(await signedIn(person)).toBe(true);
  await app.browser().submit(link, { password: 'a fresh password' });
  expect([await signedIn(person), await works(token), await signsIn(person.email, PASSWORD)]).toEqual([
    false,
    false,
    false,
  ]);
  expect([await signsIn(person.email, 'a fresh password'), (await app.browser().get(link)).status]).toEqual([
    true,
    410,
  ]);
});

test('changing a password needs the present one, and ends other sessions', async () => {
  const [person, elsewhere] = [await app.member('viewer'), app.browser()];
  await elsewhere.submit('/sign-in', { email: person.email, password: PASSWORD });
  const refused = await person.post('/account/password', { current: 'not the password', password: 'a fresh password' });
  expect([refused.status, refused.text.includes('a fresh password')]).toEqual([401, false]);
  await person.submit('/account/password', { current: PASSWORD, password: 'a fresh password' });
  expect([await signedIn(person), await signedIn(elsewhere), await signsIn(person.email, 'a fresh password')]).toEqual([
    true,
    false,
    true,
  ]);
  expect(app.logged.join('')).not.toMatch(/fresh password|horse|not the password/);
});

test('a token is shown once, records its use, and never exceeds its owner', async () => {
  const [author, viewer] = [await app.member('author'), await app.member('viewer')];
  const form = { name: 'Nightly', project: 'demo', scopes: 'read,generate', expires: '7d' };
  expect((await viewer.post('/account/tokens', form)).status).toBe(403);
  const token = await author.secretFrom('/account/tokens', form);
  expect((await author.get('/account')).words).toContain('Never');
  expect(await works(token)).toBe(true);
  const { text } = await author.get('/account');
  expect([text.includes(token), text.includes('Never')]).toEqual([false, false]);
});

test('a deactivated person is kept, and can be reactivated', async () => {
  const person = await app.member('viewer');
  await root.submit('/admin/standing', { email: person.email, change: 'Deactivate' });
  expect((await app.browser().post('/sign-in', { email: person.email, password: PASSWORD })).words).toContain(
    'deactivated',
  );
  await root.submit('/admin/standing', { email: person.email, change: 'Reactivate' });
  expect(await signsIn(person.email, PASSWORD)).toBe(true);
});

test('the last administrator, of the instance or of a project, cannot step down', async () => {
  expect((await root.post('/admin/standing', { email: root.email, change: 'Deactivate' })).status).toBe(409);
  const key = await app.project();
  const admin = await app.member('admin', key);
  expect((await admin.post(`/p/${key}/members/${await idOf(admin)}/remove`)).status).toBe(409);
});

test('signing in never leads to another site', async () => {
  for (const next of [
    'https://elsewhere.example',
    '//elsewhere.example',
    '/\\elsewhere.example',
    '/\t/elsewhere.example',
  ]) {
    expect(await app.browser().submit('/sign-in', { email: root.email, password: PASSWORD, next })).toBe('/');
  }
});
