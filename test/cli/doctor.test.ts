import { createServer } from 'node:http';
import { beforeAll, expect, test } from 'vitest';
import { cli, freePort, listening } from '../support/processes.ts';
import { startProxy } from '../support/proxy.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
beforeAll(async () => {
  app = await startTracegate();
});

test('a sound server passes, with a tool call', async () => {
  expect(await cli({}, 'doctor', `${app.url}/mcp`, '--token', await app.token())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('opens project demo, with 11 tools'),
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
  [
    'a wrong public URL',
    () => [app.url.replace('localhost', '127.0.0.1')],
    /public URL is wrong.*\nFix: Set PUBLIC_URL=http:\/\/127.0.0.1/,
  ],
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
