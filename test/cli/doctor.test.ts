import { createServer } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { newItem, newLink } from '../support/mcp.ts';
import { API_KEY, replies, startMessagesApi } from '../support/messages-api.ts';
import { cli, freePort, listening } from '../support/processes.ts';
import { startProxy } from '../support/proxy.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
beforeAll(async () => {
  app = await startTracegate();
});

test.each(['localhost', '127.0.0.1'])('a sound server passes at %s, with a tool call', async (host) => {
  expect(await cli({}, 'doctor', `http://${host}:${app.port}/mcp`, '--token', await app.token())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('opens project demo, with 12 tools'),
  });
});

/** A server behind a proxy that is set up wrongly in some way. */
async function behind(publicUrlFor, meddle) {
  const targets = [];
  const url = await startProxy(targets, meddle);
  targets.push((await startTracegate({ PUBLIC_URL: publicUrlFor(url) }, { demo: false })).url);
  return [url];
}

const redirecting = async () => [
  `http://127.0.0.1:${await listening(createServer((_req, res) => res.writeHead(307, { location: '/mcp/' }).end()).unref())}`,
];

test.each([
  [
    'nothing listening',
    async () => [`http://127.0.0.1:${await freePort()}`],
    /cannot be reached.*\nFix: Check that the server is running/,
  ],
  ['a wrong public URL', () => behind(() => app.url), /public URL is wrong.*\nFix: Set PUBLIC_URL=http:\/\/127.0.0.1/],
  ['a wrong scheme', () => behind((url) => url.replace('http', 'https')), /scheme differs/],
  [
    'missing metadata',
    () => behind(String, (req, res) => req.url.startsWith('/.well-known') && res.writeHead(404).end()),
    /Metadata is missing.*\nFix: Have the proxy pass every path/,
  ],
  ['a redirect', redirecting, /redirects to \/mcp\//],
  [
    'a token that does not work',
    () => [app.url, '--token', 'tg_wrong'],
    /token does not work.*\nFix: Create a new one/,
  ],
])('%s is named, with its fix', async (_case, setUp, expected) => {
  expect(await cli({}, 'doctor', ...(await setUp()))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(expected),
  });
});

describe('--model', () => {
  async function trial(reply) {
    const api = Object.assign(await startMessagesApi(), { reply });
    return { ...(await cli(api.env, 'doctor', '--model')), requests: api.requests };
  }

  test('makes one run, and needs no server or database', async () => {
    const input = newItem('a', 'design-input', 'The display shall be legible from TBD m.');
    const { code, stdout, requests } = await trial(replies.answer([input, newLink('a', 'derives-from', 'UN-001')]));
    expect([code, requests.length]).toEqual([0, 1]);
    expect(stdout).toMatch(/^ok +claude-\S+ ran derive-design-input .* 2 valid descriptors, 0 skipped/);
  });

  test.each([
    ['a rejected key', replies.status(401, 'authentication_error'), /check ANTHROPIC_API_KEY/],
    ['a refused request', replies.status(400, 'invalid_request_error'), /answered 400: Refused for \[key\]/],
    ['an empty answer', replies.answer([]), /not usably: it proposed nothing/],
  ])('reports %s', async (_case, reply, expected) => {
    const { code, stderr } = await trial(reply);
    expect([code, stderr]).toEqual([1, expect.stringMatching(expected)]);
    expect(stderr).not.toContain(API_KEY);
  });

  test('says that there is no key', async () => {
    expect(await cli({}, 'doctor', '--model')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ANTHROPIC_API_KEY is not set'),
    });
  });
});
