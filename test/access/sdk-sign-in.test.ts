// The official clients' own OAuth code, with a person who consents.
import { beforeAll, describe, expect, test } from 'vitest';
import { SDKS } from '../support/mcp.ts';
import { credentialStore, oauthClient, REDIRECT_URI } from '../support/oauth.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let person;
beforeAll(async () => {
  app = await startTracegate();
  person = await app.member('author');
});

describe.each(['1.x', '2.x'])('the %s client', (version) => {
  const sdk = SDKS[version];

  async function signIn(origin) {
    const authProvider = credentialStore(REDIRECT_URI);
    const { kept } = authProvider;
    const transport = () => new sdk.Transport(new URL(`${origin}/mcp`), { authProvider });
    const first = transport();
    await expect(sdk.client().connect(first)).rejects.toThrow(/Unauthorized/i);
    const { location } = (await person.get(String(kept.authorizationUrl))).headers;
    const { searchParams } = new URL(await person.submit(location, { decision: 'allow', project: 'demo' }));
    await first.finishAuth(version === '1.x' ? searchParams.get('code') : searchParams);
    kept.authorizationUrl = undefined;
    const client = sdk.client();
    await client.connect(transport());
    const project = async () => (await sdk.call(client, { name: 'get_project', arguments: {} })).structuredContent.key;
    return { kept, project };
  }

  test('signs in and refreshes at 127.0.0.1, where PUBLIC_URL says localhost', async () => {
    const { kept, project } = await signIn(`http://127.0.0.1:${app.port}`);
    expect(await project()).toBe('demo');
    kept.tokens.access_token = 'expired';
    expect(await project()).toBe('demo');
  });

  test.each([2, 3])('makes %i calls at once after its access token has expired, and stays signed in', async (count) => {
    const { kept, project } = await signIn(app.url);
    for (let round = 0; round < 3; round++) {
      kept.tokens.access_token = 'expired';
      expect(await Promise.all(Array.from({ length: count }, project))).toEqual(Array(count).fill('demo'));
    }
    expect(kept.authorizationUrl).toBeUndefined();
  });
});

test('refreshes at once all get the same successor, which works', async () => {
  const client = await oauthClient(app.url);
  const tokens = await client.connect(person);
  const answers = await Promise.all(Array.from({ length: 5 }, () => client.refresh(tokens)));
  expect(answers).toMatchObject(Array(5).fill({ status: 200, refresh_token: answers[0].refresh_token }));
  expect((await client.refresh(answers[0])).status).toBe(200);
});
