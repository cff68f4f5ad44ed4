import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { click, expectAccessible, newPage, sees, signIn } from '../support/browser.ts';
import { SDKS } from '../support/mcp.ts';
import { startNginx } from '../support/nginx.ts';
import { credentialStore } from '../support/oauth.ts';
import { freePort, listening } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';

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
