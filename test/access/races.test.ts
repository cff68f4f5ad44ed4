// Shutting someone out must hold even against what they had already begun.
import { expect, onTestFinished, test, vi } from 'vitest';
import { personByEmail } from '../../src/identity/people.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

const app = await startTracegate();
const root = await app.administrator();

/** Resets a person's password as soon as the next call of `target[method]` has returned. */
async function resetAfter(target, method, { email }) {
  const link = await app.command('user reset', { email });
  const original = target[method].bind(target);
  const spy = vi.spyOn(target, method).mockImplementationOnce(async (...args) => {
    const result = await original(...args);
    await app.browser().submit(link, { password: 'a password after the reset' });
    return result;
  });
  onTestFinished(() => spy.mockRestore());
}

test.each([
  ['sign-in', (person) => [app.browser(), '/sign-in', { email: person.email, password: PASSWORD }]],
  ['password change', (person) => [person, '/account/password', { current: PASSWORD, password: 'one of my own' }]],
])('a %s that checked the old password just before a reset gains no session', async (_case, attempt) => {
  const person = await app.member('author');
  await resetAfter((await app.services.auth.$context).password, 'verify', person);
  const [browser, path, form] = attempt(person);
  await browser.post(path, form);
  expect((await browser.get('/account')).ok).toBe(false);
});

test('a token that was asked for just before a reset is not made', async () => {
  const person = await app.member('author');
  await resetAfter(app.services.auth.api, 'getSession', person);
  const form = { project: 'demo', name: 'Late token', scopes: 'read', expires: '1d' };
  expect((await person.post('/account/tokens', form)).status).toBe(403);
  expect(await app.command('token list', { project: 'demo' })).not.toContain('Late token');
});

test('a removal that meets the use of an invitation ends with the person out', async () => {
  for (let round = 0; round < 5; round++) {
    const person = await app.member('viewer');
    const link = await app.command('user invite', { email: person.email, project: 'demo', role: 'admin' });
    const { id } = await personByEmail(app.db, person.email);
    const [removal, use] = await Promise.all([root.post(`/p/demo/members/${id}/remove`), person.post(link)]);
    expect([removal.status, use.status < 500, (await person.get('/p/demo')).ok]).toEqual([303, true, false]);
  }
});
