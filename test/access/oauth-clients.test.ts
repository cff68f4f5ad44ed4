// Each test here is a fault that has been reported against some other remote MCP server.
import supertest from 'supertest';
import { beforeAll, expect, test } from 'vitest';
import { connect, rpc } from '../support/mcp.ts';
import { ASSERTION_TYPE, oauthClient, REDIRECT_URI, register } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

let app;
let person;
let client;
beforeAll(async () => {
  app = await startTracegate();
  [person, client] = [await app.member('author'), await oauthClient(app.url)];
});

const projectOf = async ({ access_token }) => (await (await connect(app.url, access_token)).call('get_project')).key;

test('metadata comes from PUBLIC_URL alone, at every well-known path, for any origin', async () => {
  const get = (path) =>
    supertest(app.url)
      .get(path)
      .set({ host: '127.0.0.1:1', 'x-forwarded-host': 'other.example', 'x-forwarded-proto': 'https' });
  for (const path of ['', '/mcp']) {
    const { body, headers } = await get(`/.well-known/oauth-protected-resource${path}`);
    expect(body).toMatchObject({ resource: `${app.url}/mcp`, authorization_servers: [`${app.url}/api/auth`] });
    expect(headers['access-control-allow-origin']).toBe('*');
  }
  for (const path of ['', '/api/auth']) {
    expect((await get(`/.well-known/oauth-authorization-server${path}`)).body).toMatchObject({
      issuer: `${app.url}/api/auth`,
      token_endpoint: `${app.url}/api/auth/oauth2/token`,
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
    });
  }
});

test('/mcp does not redirect, with or without a slash', async () => {
  for (const path of ['/mcp', '/mcp/']) expect((await supertest(app.url).post(path)).status).toBe(401);
});

test('consent names the client and its redirect, may leave the site, and answers 303 with state and iss', async () => {
  const { location } = (await person.get(client.authorizeUrl())).headers;
  const page = await person.get(location);
  expect(page.words).toContain('Connect Test app?');
  expect(page.words).toContain(REDIRECT_URI);
  expect(page.headers['content-security-policy']).not.toContain('form-action');
  const allowed = await person.post(location, { decision: 'allow', project: 'demo' });
  expect(allowed.status).toBe(303);
  expect(Object.fromEntries(new URL(allowed.headers.location).searchParams)).toMatchObject({
    state: 'xyz',
    iss: `${app.url}/api/auth`,
  });
  expect((await client.consent(person, {}, { decision: 'deny' })).searchParams.get('error')).toBe('access_denied');
});

test.each([
  ['no resource', () => ({ resource: undefined })],
  ['a resource with a trailing slash', () => ({ resource: `${app.url}/mcp/` })],
  ['no scope', () => ({ scope: undefined })],
  ['unknown scopes', () => ({ scope: 'openid claudeai mcp:tools' })],
])('a request with %s still gets a working token and a refresh token', async (_case, request) => {
  const tokens = await client.connect(person, request());
  expect(tokens.scope).toBe('read generate offline_access');
  expect(await projectOf(await client.refresh(tokens))).toBe('demo');
});

test.each([
  ['Claude Code, on another loopback port', ['http://localhost:1111/callback'], 'http://localhost:2222/callback', {}],
  [
    'VS Code',
    ['https://vscode.dev/redirect', 'http://127.0.0.1:33418/', 'http://127.0.0.1/'],
    'http://127.0.0.1:50000/',
    {},
  ],
  [
    'Cursor',
    ['cursor://anysphere.cursor-mcp/oauth/callback', 'https://www.cursor.com/agents/mcp/oauth/callback'],
    'cursor://anysphere.cursor-mcp/oauth/callback',
    { application_type: 'web' },
  ],
  [
    'claude.ai',
    ['https://claude.ai/api/mcp/auth_callback'],
    'https://claude.ai/api/mcp/auth_callback',
    { scope: 'claudeai' },
  ],
  [
    'ChatGPT',
    ['https://chatgpt.com/connector_platform_oauth_redirect'],
    'https://chatgpt.com/connector_platform_oauth_redirect',
    {},
  ],
])('a client that registers like %s can connect', async (_name, redirect_uris, redirect_uri, more) => {
  const imitation = await oauthClient(app.url, { redirect_uris, ...more });
  const callback = await imitation.consent(person, { redirect_uri });
  expect(callback.href.startsWith(redirect_uri)).toBe(true);
  expect(await projectOf(await imitation.redeem(callback, { redirect_uri }))).toBe('demo');
});

test('a client may register with a secret', async () => {
  const { client_id, client_secret } = await (
    await register(app.url, { token_endpoint_auth_method: 'client_secret_post' })
  ).json();
  const confidential = await oauthClient(app.url, { clientId: client_id });
  expect((await confidential.connect(person)).error).toBe('invalid_client');
  const signed = { client_assertion: 'x', client_assertion_type: ASSERTION_TYPE };
  expect((await confidential.redeem(await confidential.consent(person), signed)).error).toBe('invalid_client');
  expect(await projectOf(await confidential.redeem(await confidential.consent(person), { client_secret }))).toBe(
    'demo',
  );
});

test('a client that only lists its auth methods registers as a public one', async () => {
  const listing = await oauthClient(app.url, {
    token_endpoint_auth_method: undefined,
    token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
  });
  expect(await projectOf(await listing.connect(person))).toBe('demo');
});

test('the chosen project survives refresh and signing out, and a second connection can choose another', async () => {
  const [key, owner] = [await app.project(), await app.member('author')];
  await owner.submit(await app.command('user invite', { email: owner.email, project: key, role: 'viewer' }));
  const [first, second] = [
    await client.connect(owner, {}, { project: key, access: 'read' }),
    await client.connect(owner),
  ];
  await owner.submit('/sign-out');
  expect([await projectOf(await client.refresh(first)), await projectOf(await client.refresh(second))]).toEqual([
    key,
    'demo',
  ]);
});

test('a signed-out person signs in and arrives at consent', async () => {
  const browser = app.browser();
  const page = await browser.get((await browser.get(client.authorizeUrl({ prompt: 'login' }))).headers.location);
  const next = /name="next" value="([^"]*)"/.exec(page.text)[1].replaceAll('&amp;', '&');
  const authorize = await browser.submit('/sign-in', { email: person.email, password: PASSWORD, next });
  expect((await browser.get(authorize)).headers.location).toMatch(/^\/consent\?/);
});

test("better-auth's own account URLs are not reachable", async () => {
  for (const path of [
    'sign-up/email',
    'sign-in/email',
    'update-user',
    'oauth2/consent',
    'oauth2/create-client',
    'oauth2/token/../../sign-up/email',
  ]) {
    expect((await person.post(`/api/auth/${path}`)).status).toBe(404);
  }
  expect((await person.get('/api/auth/token')).status).toBe(404);
  expect(
    (await rpc(app.url, undefined, {}, { headers: { cookie: [...person.cookies.values()].join('; ') } })).status,
  ).toBe(401);
});
