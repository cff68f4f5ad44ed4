import { sql } from 'drizzle-orm';
import { decodeJwt, decodeProtectedHeader, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { beforeAll, expect, test } from 'vitest';
import { oauthRefreshToken } from '../../src/db/schema/auth.ts';
import { personByEmail } from '../../src/identity/people.ts';
import { rpc, toolCall } from '../support/mcp.ts';
import { oauthClient } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let root;
let client;
beforeAll(async () => {
  app = await startTracegate();
  [root, client] = [await app.administrator(), await oauthClient(app.url)];
});

const read = toolCall('get_project');
const generate = toolCall('propose_item_actions', { descriptors: [] });
const use = async (token, call = read) => (await rpc(app.url, token, call)).status;
const memberPath = async ({ email }, verb) => `/p/demo/members/${(await personByEmail(app.db, email)).id}/${verb}`;

/** The token again with some claims changed, signed by the server's own key. */
async function resigned({ access_token }, claims, typ = 'at+jwt') {
  const { signJWT } = await import('better-auth/plugins');
  const context = await app.services.auth.$context;
  const options = context.getPlugin('jwt').options;
  return signJWT({ context }, { options, header: { typ }, payload: { ...decodeJwt(access_token), ...claims } });
}

test('a token signed again unchanged works, so each refusal below is for its stated reason', async () => {
  expect(await use(await resigned(await client.connect(root), {}))).toBe(200);
});

// Each case gets a working connection of a new author, and returns what then happens.
test.each([
  [
    'an expired token',
    401,
    async ({ tokens }) => use(await resigned(tokens, { exp: Math.floor(Date.now() / 1000) - 5 })),
  ],
  ['the wrong audience', 401, async ({ tokens }) => use(await resigned(tokens, { aud: 'https://other.example/mcp' }))],
  ['the wrong issuer', 401, async ({ tokens }) => use(await resigned(tokens, { iss: 'https://other.example' }))],
  ['the wrong type', 401, async ({ tokens }) => use(await resigned(tokens, {}, 'JWT'))],
  ['a token bound to a key', 401, async ({ tokens }) => use(await resigned(tokens, { cnf: { jkt: 'x' } }))],
  ['alg: none', 401, ({ tokens }) => use(new UnsecuredJWT(decodeJwt(tokens.access_token)).encode())],
  [
    "someone else's signature",
    401,
    async ({ tokens: { access_token } }) =>
      use(
        await new SignJWT(decodeJwt(access_token))
          .setProtectedHeader(decodeProtectedHeader(access_token))
          .sign((await generateKeyPair('EdDSA')).privateKey),
      ),
  ],
  [
    'a tampered token',
    401,
    ({ tokens: { access_token } }) => {
      const claims = Buffer.from(JSON.stringify({ ...decodeJwt(access_token), exp: 4e9 })).toString('base64url');
      return use(access_token.split('.').with(1, claims).join('.'));
    },
  ],
  ['a refresh token used as an access token', 401, ({ tokens }) => use(tokens.refresh_token)],
  [
    'a revoked connection',
    [401, 'invalid_grant'],
    async ({ tokens, person }) => {
      await person.submit('/account/revoke', { id: decodeJwt(tokens.access_token).grant });
      return [await use(tokens.access_token), (await client.refresh(tokens)).error];
    },
  ],
  [
    'a refresh token reused in time, once its connection is revoked',
    401,
    async ({ tokens, person }) => {
      await client.refresh(tokens);
      await person.submit('/account/revoke', { id: decodeJwt(tokens.access_token).grant });
      return use((await client.refresh(tokens)).access_token);
    },
  ],
  ['a reused code', 'invalid_grant', async ({ callback }) => (await client.redeem(callback)).error],
  [
    'a refresh token replayed after its reuse interval, and then its successor',
    ['invalid_grant', 'invalid_grant'],
    async ({ tokens }) => {
      const rotated = await client.refresh(tokens);
      expect(await use(rotated.access_token)).toBe(200);
      await app.db.orm
        .update(oauthRefreshToken)
        .set({ rotationReplayExpiresAt: sql`rotation_replay_expires_at - interval '11 seconds'` });
      return [(await client.refresh(tokens)).error, (await client.refresh(rotated)).error];
    },
  ],
  [
    'a wrong verifier',
    'invalid_grant',
    async ({ person }) => (await client.redeem(await client.consent(person), { code_verifier: 'x'.repeat(43) })).error,
  ],
  [
    'no PKCE',
    expect.stringContaining('error=invalid_request'),
    async ({ person }) =>
      (await person.get(client.authorizeUrl({ code_challenge: undefined, code_challenge_method: undefined }))).headers
        .location,
  ],
  [
    'an unregistered redirect',
    expect.stringMatching(/^http:\/\/localhost:\d+\/connection-error\?error=invalid_redirect/),
    async ({ person }) =>
      (await person.get(client.authorizeUrl({ redirect_uri: 'https://other.example/callback' }))).headers.location,
  ],
  [
    'another resource',
    expect.stringContaining('error=invalid_target'),
    async ({ person }) =>
      (await person.get(client.authorizeUrl({ resource: 'https://other.example/mcp' }))).headers.location,
  ],
  [
    'consent to an altered request',
    401,
    async ({ person }) => {
      const { location } = (await person.get(client.authorizeUrl())).headers;
      return (await person.post(location.replace('state=xyz', 'state=abc'), { decision: 'allow', project: 'demo' }))
        .status;
    },
  ],
  [
    'a removed member',
    [401, 'invalid_grant'],
    async ({ tokens, person }) => {
      await root.submit(await memberPath(person, 'remove'));
      return [await use(tokens.access_token), (await client.refresh(tokens)).error];
    },
  ],
  [
    'a deactivated person',
    [401, 'invalid_grant', 303],
    async ({ tokens, person }) => {
      await root.submit('/admin/standing', { email: person.email, change: 'Deactivate' });
      return [
        await use(tokens.access_token),
        (await client.refresh(tokens)).error,
        (await person.get('/account')).status,
      ];
    },
  ],
  [
    'generate, once demoted to viewer',
    [200, 403],
    async ({ tokens, person }) => {
      await root.submit(await memberPath(person, 'role'), { role: 'viewer' });
      return [await use(tokens.access_token), await use(tokens.access_token, generate)];
    },
  ],
  [
    'a viewer asking for generate',
    ['read offline_access', 403],
    async () => {
      const { scope, access_token } = await client.connect(await app.member('viewer'), {}, { access: 'read' });
      return [scope, await use(access_token, generate)];
    },
  ],
  [
    'generate, where the person chose read only, even after a refresh that asks for it',
    403,
    async ({ person }) => {
      const narrowed = await client.connect(person, {}, { access: 'read' });
      return use((await client.refresh(narrowed, { scope: 'read generate' })).access_token, generate);
    },
  ],
  [
    "a project that is not the person's",
    404,
    async ({ person }) => {
      const { location } = (await person.get(client.authorizeUrl())).headers;
      return (await person.post(location, { decision: 'allow', project: await app.project() })).status;
    },
  ],
  [
    'a token in the query string',
    401,
    async ({ tokens }) =>
      (await fetch(`${app.url}/mcp?access_token=${tokens.access_token}`, { method: 'POST' })).status,
  ],
])('refuses %s', async (_case, expected, attempt) => {
  const person = await app.member('author');
  const callback = await client.consent(person);
  const tokens = await client.redeem(callback);
  expect(await use(tokens.access_token, generate)).toBe(200);
  expect(await attempt({ person, callback, tokens })).toEqual(expected);
  const secrets = [tokens.access_token, tokens.refresh_token, callback.searchParams.get('code')];
  for (const secret of secrets) expect(app.logged.join('')).not.toContain(secret);
});
