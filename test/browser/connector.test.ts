import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Agent, fetch as fetchWith } from 'undici';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packageText } from '../../src/common/package.ts';
import { click, expectAccessible, newPage, sees, signIn } from '../support/browser.ts';
import { scratchDir } from '../support/databases.ts';
import { SDKS } from '../support/mcp.ts';
import { freePort, listening } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';

/** nginx with the shipped site file, on loopback with a certificate of its own. */
async function startNginx(upstreamPort) {
  const [dir, port] = [scratchDir(), await freePort()];
  const [certificate, key] = [join(dir, 'fullchain.pem'), join(dir, 'privkey.pem')];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-out', certificate, '-keyout', key, ...subject],
    { stdio: 'ignore' },
  );
  const site = packageText('deploy/nginx.conf')
    .replace('443', `127.0.0.1:${port}`)
    .replace('3000', upstreamPort)
    .replaceAll('/etc/tls', dir);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((name) => `${name}_temp_path ${dir};`)
    .join(' ');
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid ${dir}/pid; events {} http { ${temporary}\n${site} }`,
  );
  const nginx = spawn('nginx', ['-e', 'stderr', '-c', join(dir, 'nginx.conf')], { stdio: 'inherit' });
  const dispatcher = new Agent({ connect: { ca: readFileSync(certificate) } });
  async function fetch(url, init) {
    const { body, status, headers } = await fetchWith(String(url), {
      ...init,
      headers: [...new Headers(init?.headers)],
      body: init?.body?.toString(),
      dispatcher,
    });
    return new Response(body, { status, headers: [...headers] });
  }
  return { url: `https://localhost:${port}`, fetch, stop: () => nginx.kill() };
}

/** What an MCP client keeps between launches. */
function credentialStore(redirectUrl) {
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  return {
    kept,
    redirectUrl,
    clientMetadata: {
      client_name: 'Desktop client',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('authorizationUrl'),
  };
}

describe.each(['directly', 'behind nginx with TLS'])('%s', (setting) => {
  let app;
  let front;
  let person;
  let callbackUrl;
  beforeAll(async () => {
    const PORT = String(await freePort());
    front = setting === 'directly' ? { url: `http://localhost:${PORT}`, fetch, stop() {} } : await startNginx(PORT);
    app = await startTracegate({ PORT, PUBLIC_URL: front.url });
    person = await app.member('author');
    callbackUrl = `http://127.0.0.1:${await listening(createServer((_req, res) => res.end('Connected')).unref())}/callback`;
  });
  afterAll(() => front.stop());

  test.each(['1.x', '2.x'])(
    'the %s client goes from a bare URL to a tool call and a refresh, and again after a restart',
    async (version) => {
      const { Transport, client: newClient, call } = SDKS[version];
      const authProvider = credentialStore(callbackUrl);
      const { kept } = authProvider;
      const transport = () => new Transport(new URL(`${front.url}/mcp`), { authProvider, fetch: front.fetch });
      async function callATool() {
        const client = newClient();
        await client.connect(transport());
        const { structuredContent } = await call(client, {
          name: 'get_ai_action_brief',
          arguments: { slug: 'analyze-risks', item: 'DI-014' },
        });
        expect(structuredContent.sourceItemNumber).toBe('DI-014');
        await client.close();
      }
      async function refresh() {
        const spent = kept.tokens.refresh_token;
        kept.tokens.access_token = 'no longer good';
        await callATool();
        expect(kept.tokens.refresh_token).not.toBe(spent);
      }

      const first = transport();
      await expect(newClient().connect(first)).rejects.toThrow();
      const page = await newPage({ ignoreHTTPSErrors: true });
      await page.goto(String(kept.authorizationUrl));
      await signIn(page, person);
      await sees(page, 'Connect Desktop client?');
      await expectAccessible(page);
      await click(page, 'Allow');
      await sees(page, 'Connected');
      const { searchParams } = new URL(page.url());
      await first.finishAuth(version === '1.x' ? searchParams.get('code') : searchParams);
      await callATool();
      await refresh();

      await app.stop();
      app = await startTracegate(app.env);
      const before = kept.tokens.access_token;
      await callATool();
      expect(kept.tokens.access_token).toBe(before);
      await refresh();
      expect(page.problems).toEqual([]);
    },
  );
});
