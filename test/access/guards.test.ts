import supertest from 'supertest';
import { beforeAll, describe, expect, test } from 'vitest';
import { readSettings } from '../../src/config.ts';
import { rpc, toolCall } from '../support/mcp.ts';
import { startMessagesApi } from '../support/messages-api.ts';
import { register } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

const PUBLIC_URL = 'https://tracegate.example.com';
const METRICS_TOKEN = 'a-token-for-the-scraper';

let app;
let api;
let proxied;
beforeAll(async () => {
  api = await startMessagesApi();
  app = await startTracegate({ ...api.env, TRACEGATE_RATE_LIMIT: '40' });
  proxied = await startTracegate({
    PUBLIC_URL,
    TRACEGATE_TRUST_PROXY: '1',
    TRACEGATE_METRICS_TOKEN: METRICS_TOKEN,
    TRACEGATE_ALLOWED_ORIGINS: 'https://client.example',
  });
});

/** How many attempts pass before the first 429, which must say when to come back. */
async function allowance(attempt) {
  for (let passed = 0; passed < 100; passed++) {
    const { status, headers } = await attempt(passed);
    if (status !== 429) continue;
    expect(Number(headers.get?.('retry-after') ?? headers['retry-after'])).toBeGreaterThan(0);
    return passed;
  }
  return Number.POSITIVE_INFINITY;
}

describe('rate limits', () => {
  test('hold tool calls per token', async () => {
    for (const token of [await app.token(), await app.token()])
      expect(await allowance(() => rpc(app.url, token, toolCall('list_ai_actions')))).toBe(40);
  });

  test('hold model runs lower, however many tokens a person makes', async () => {
    const run = async () => {
      const response = await rpc(
        app.url,
        await app.token(),
        toolCall('run_ai_action', { actionSlug: 'analyze-risks', sourceItemNumber: 'DI-014' }),
      );
      await response.text();
      return response;
    };
    expect([await allowance(run), api.requests.length]).toEqual([2, 2]);
  });

  test('hold guesses at a password, even when the next is right', async () => {
    const { email } = await app.member('viewer');
    expect(
      await allowance((n) => app.browser().post('/sign-in', { email, password: n < 10 ? 'a wrong guess' : PASSWORD })),
    ).toBe(10);
  });

  test('hold registrations by address, believing X-Forwarded-For only from a trusted proxy', async () => {
    const from = (server, address) => register(server.url, {}, { 'x-forwarded-for': address });
    expect(await allowance((n) => from(app, `192.0.2.${n}`))).toBe(30);
    expect(await allowance((n) => from(proxied, `198.51.100.${n}, 192.0.2.1`))).toBe(30);
    expect((await from(proxied, '192.0.2.2')).ok).toBe(true);
  });
});

test('a foreign Host or Origin is refused, unless the origin is listed', async () => {
  const post = (headers) => supertest(proxied.url).post('/mcp').set(headers);
  expect((await post({ host: 'rebound.example' })).status).toBe(403);
  expect((await supertest(proxied.url).get('/sign-in').set({ host: 'rebound.example' })).status).toBe(403);
  expect((await post({ origin: 'https://elsewhere.example' })).status).toBe(403);
  expect((await post({ host: 'tracegate.example.com', origin: PUBLIC_URL })).status).toBe(401);
  expect(await post({ origin: 'https://client.example' })).toMatchObject({
    status: 401,
    headers: { 'access-control-allow-origin': 'https://client.example' },
  });
});

test('under https, cookies are secure and pages carry the security headers', async () => {
  const { email } = await proxied.member('viewer');
  const { headers } = await proxied.browser().post('/sign-in', { email, password: PASSWORD });
  expect(headers['set-cookie'][0]).toMatch(/^__Secure-.*HttpOnly.*Secure.*SameSite=Lax/);
  const page = await proxied.browser().get('/missing');
  expect(page.headers).toMatchObject({
    'x-frame-options': 'DENY',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
    'strict-transport-security': expect.any(String),
  });
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none';script-src 'self';.*form-action 'self'/);
});

test('metrics are off by default, and otherwise need their token', async () => {
  await (await proxied.mcp()).call('get_project');
  expect((await fetch(`${app.url}/metrics`)).status).toBe(404);
  expect((await fetch(`${proxied.url}/metrics`)).status).toBe(401);
  const scraped = await fetch(`${proxied.url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  expect(await scraped.text()).toContain('tracegate_tool_calls_total{tool="get_project",outcome="ok"} 1');
});

test('each request is logged as JSON under the id that its response carries', async () => {
  const requestId = (await fetch(`${app.url}/sign-in?secret=hidden`)).headers.get('x-request-id');
  await expect
    .poll(() => app.logged.map((line) => JSON.parse(line)))
    .toContainEqual(expect.objectContaining({ requestId, path: '/sign-in', status: 200 }));
  expect(app.logged.join('')).not.toContain('hidden');
});

test('each installation makes a signing key of its own', async () => {
  const [first, second] = await Promise.all(
    [app, proxied].map(async ({ url }) => (await (await fetch(`${url}/api/auth/jwks`)).json()).keys),
  );
  expect([first.length, second.length, first[0].x === second[0].x]).toEqual([1, 1, false]);
});

test.each([
  [{ PUBLIC_URL: 'http://tracegate.example.com' }, /PUBLIC_URL: must be https.*unencrypted/],
  [{ PUBLIC_URL: 'https://tracegate.example.com/mcp' }, /PUBLIC_URL: .*no path/],
  [{ PUBLIC_URL: 'tracegate.example.com' }, /PUBLIC_URL: must be a URL/],
  [{ PORT: 'eighty' }, /PORT: must be a whole number/],
  [{ DATABASE_URL: 'mysql://me:secret@db' }, /^DATABASE_URL: must begin with postgres:\/\/\.$/],
  [{ TRACEGATE_TRUST_PROXY: 'true' }, /TRACEGATE_TRUST_PROXY.*must be a count/],
  [{ TRACEGATE_OIDC_ISSUER: 'https://id.example.com' }, /TRACEGATE_OIDC_CLIENT_ID: is needed/],
])('the setting %j is refused by name', (env, message) => {
  expect(() => readSettings(env)).toThrow(message);
});
