// The applicable scenarios of the official MCP conformance suite. The others need fixture tools, such as one that
// returns an image. CONFORMANCE is the command that runs the suite, which needs Node 22 or later.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../src/common/package.ts';
import { scratchDir } from '../support/databases.ts';
import { register } from '../support/oauth.ts';
import { freePort } from '../support/processes.ts';
import { startProxy } from '../support/proxy.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let withToken;
beforeAll(async () => {
  // The authorization scenario warns unless metadata documents are offered. Its client registers, so none is fetched.
  app = await startTracegate({ TRACEGATE_CLIENT_DOCUMENTS: 'true' });
  const authorization = `Bearer ${await app.token()}`;
  withToken = await startProxy([app.url], (req) => void Object.assign(req.headers, { authorization }));
});

async function passes(args, onOutput = () => {}) {
  const [command, ...rest] = process.env.CONFORMANCE.split(' ');
  const suite = spawn(command, [...rest, ...args], { cwd: scratchDir() });
  let output = '';
  for (const stream of [suite.stdout, suite.stderr]) {
    stream.on('data', (text) => {
      output += text;
      onOutput(output);
    });
  }
  expect((await once(suite, 'close'))[0], output).toBe(0);
  expect(output).toMatch(/Passed: [1-9]|[1-9]\d* passed/);
}

const SCENARIOS = {
  '2025-11-25': [
    'server-initialize',
    'ping',
    'tools-list',
    'prompts-list',
    'completion-complete',
    'dns-rebinding-protection',
  ],
  '2026-07-28': [
    'tools-list',
    'prompts-list',
    'completion-complete',
    'dns-rebinding-protection',
    'http-header-validation',
    'caching',
    'server-stateless',
  ],
};

test.each(Object.entries(SCENARIOS).flatMap(([version, names]) => names.map((name) => [version, name])))(
  '%s: %s',
  (version, scenario) =>
    passes([
      'server',
      '--url',
      `${withToken}/mcp`,
      '--scenario',
      scenario,
      '--spec-version',
      version,
      '--expected-failures',
      packagePath('test/conformance/expected-failures.yaml'),
    ]),
);

test('the authorization server: metadata and the code grant', async () => {
  const [person, port] = [await app.member('author'), await freePort()];
  const { client_id } = await (
    await register(app.url, { redirect_uris: [`http://127.0.0.1:${port}/callback`] })
  ).json();
  let consenting;
  async function consent(url) {
    const { location } = (await person.get(url)).headers;
    await fetch(await person.submit(location, { decision: 'allow', project: 'demo', access: 'generate' }));
  }
  await passes(
    [
      'authorization',
      '--url',
      `${app.url}/api/auth`,
      '--client-id',
      client_id,
      '--port',
      String(port),
      '--resource',
      `${app.url}/mcp`,
    ],
    (output) => {
      const url = /(http\S+oauth2\/authorize\?\S+)\s/.exec(output)?.[1];
      if (url) consenting ??= consent(url);
    },
  );
  expect(consenting).toBeDefined();
});
