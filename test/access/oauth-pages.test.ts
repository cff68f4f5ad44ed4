// A person's browser opens the authorization address, so whatever is not sent back to the client must be a page.
import supertest from 'supertest';
import { beforeAll, expect, test, vi } from 'vitest';
import { oauthClient, REDIRECT_URI } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let person;
let client;
beforeAll(async () => {
  app = await startTracegate();
  [person, client] = [await app.member('author'), await oauthClient(app.url)];
});

async function expectPage(path, words) {
  const first = await person.get(path);
  const page = first.headers.location ? await person.get(first.headers.location) : first;
  expect([page.type, page.status >= 400, page.words]).toEqual(['text/html', true, expect.stringMatching(words)]);
}

test.each([
  ['an unknown client', { client_id: 'unknown' }, /not registered here\. Remove the connector/],
  ['no client', { client_id: undefined }, /could not be connected.*Remove the connector/],
  ['an unregistered redirect', { redirect_uri: 'http://127.0.0.1:1/other' }, /address that it had not registered/],
  ['a redirect that is no address', { redirect_uri: 'nowhere' }, /could not be connected.*Remove the connector/],
  ['an unknown client and no response type', { client_id: 'x', response_type: undefined }, /could not be connected/],
  ['a pushed request', { request_uri: 'urn:example:1', redirect_uri: undefined, client_id: 'x' }, /could not be/],
])('%s gets a page', (_case, changes, words) => expectPage(client.authorizeUrl(changes), words));

test('a request with no parameters gets a page', () =>
  expectPage('/api/auth/oauth2/authorize', /could not be connected/));

test.each([
  ['an unknown response type', { response_type: 'other' }],
  ['a plain code challenge', { code_challenge_method: 'plain' }],
  ['another resource', { resource: 'https://other.example/mcp' }],
])('%s goes back to the client, which can stop waiting', async (_case, changes) => {
  expect((await person.get(client.authorizeUrl(changes))).headers.location).toContain(`${REDIRECT_URI}?error=`);
});

test('an outage of the database gets a page', async () => {
  const outage = Object.assign(new Error('Refused'), { code: 'ECONNREFUSED' });
  vi.spyOn(app.services.auth, 'handler').mockRejectedValueOnce(outage);
  await expectPage(client.authorizeUrl(), /cannot reach its database\. Wait a minute/);
});

test('a wrong host name gets a sentence', async () => {
  const { type, text } = await supertest(app.url).get(client.authorizeUrl()).set('host', 'other.example');
  expect([type, text]).toEqual(['text/plain', expect.stringContaining(`PUBLIC_URL is ${app.url}`)]);
});

// Last, since it uses up the limit.
test('too many requests get a page', async () => {
  await app.services.limits.oauthRequests.take('127.0.0.1', 1000).catch(() => {});
  await expectPage(client.authorizeUrl(), /is busy.*Wait a minute/);
});
