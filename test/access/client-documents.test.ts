// A client may name itself by the URL of a document. No test here fetches a real one.
import { lookup } from 'node:dns/promises';
import { createServer, Socket } from 'node:net';
import { fetchClientMetadataResource } from '@better-auth/cimd/node';
import { generateKeyPair, SignJWT } from 'jose';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../support/mcp.ts';
import { ASSERTION_TYPE, oauthClient, REDIRECT_URI } from '../support/oauth.ts';
import { freePort, listening } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';

vi.mock('@better-auth/cimd/node', { spy: true });
const fetching = vi.mocked(fetchClientMetadataResource);
beforeEach(() => void fetching.mockReset().mockRejectedValue(new Error('No route out')));

/** A client whose document the server can fetch. */
function published({ url }, name, changes = {}) {
  const clientId = `https://app.example.com/${name}.json`;
  const document = {
    client_id: clientId,
    client_name: 'Documented app',
    redirect_uris: [REDIRECT_URI],
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    ...changes,
  };
  fetching.mockImplementation(async () => Response.json(document));
  return oauthClient(url, { clientId });
}

const isOffered = async ({ url }) =>
  (await (await fetch(`${url}/.well-known/oauth-authorization-server`)).json()).client_id_metadata_document_supported;
const projectOf = async ({ url }, { access_token }) =>
  (await (await connect(url, access_token)).call('get_project')).key;
const pageFor = async (person, client) =>
  (await person.get((await person.get(client.authorizeUrl())).headers.location)).words;

test('by default none is offered or fetched, and a whole sign-in stays on this computer', async () => {
  const connecting = vi.spyOn(Socket.prototype, 'connect');
  onTestFinished(() => connecting.mockRestore());
  const app = await startTracegate();
  const [person, registered] = [await app.member('author'), await oauthClient(app.url)];
  expect(await isOffered(app)).toBeFalsy();
  expect(await projectOf(app, await registered.refresh(await registered.connect(person)))).toBe('demo');
  expect(await pageFor(person, await published(app, 'unasked'))).toMatch(/fetches none.*TRACEGATE_CLIENT_DOCUMENTS/);

  expect(fetching).not.toHaveBeenCalled();
  const hosts = connecting.mock.calls.map((args) => args.flat()).map(([options, host]) => options.host ?? host);
  expect(hosts).toContain('localhost');
  expect(hosts.filter((host) => !['localhost', '127.0.0.1'].includes(host))).toEqual([]);
});

test('a client that was admitted by its document goes on once documents are turned off', async () => {
  const before = await startTracegate({ PORT: String(await freePort()), TRACEGATE_CLIENT_DOCUMENTS: 'true' });
  const [person, client] = [await before.member('author'), await published(before, 'stored')];
  const tokens = await client.connect(person);
  await before.stop();

  fetching.mockClear();
  const app = await startTracegate({ ...before.env, TRACEGATE_CLIENT_DOCUMENTS: 'false' });
  expect(await projectOf(app, await client.refresh(tokens))).toBe('demo');
  expect(await projectOf(app, await client.connect(person))).toBe('demo');
  expect(fetching).not.toHaveBeenCalled();
});

describe('with TRACEGATE_CLIENT_DOCUMENTS', () => {
  let app;
  let person;
  beforeAll(async () => {
    app = await startTracegate({ TRACEGATE_CLIENT_DOCUMENTS: 'true' });
    person = await app.member('author');
  });

  test('a client can be known by its document, and consent says who published it', async () => {
    expect(await isOffered(app)).toBe(true);
    const client = await published(app, 'plain');
    expect(await pageFor(person, client)).toMatch(/Published by\s*app.example.com/);
    expect(await projectOf(app, await client.refresh(await client.connect(person)))).toBe('demo');
  });

  test("ChatGPT's older document, which only lists its auth methods, works with an assertion or without", async () => {
    const client = await published(app, 'plural', {
      token_endpoint_auth_method: undefined,
      token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
    });
    expect(await projectOf(app, await client.connect(person))).toBe('demo');
    const signed = {
      client_id: undefined,
      client_assertion_type: ASSERTION_TYPE,
      client_assertion: await new SignJWT({ sub: client.clientId })
        .setProtectedHeader({ alg: 'ES256' })
        .sign((await generateKeyPair('ES256')).privateKey),
    };
    expect(await projectOf(app, await client.redeem(await client.consent(person), signed))).toBe('demo');
    const guessed = { ...signed, code_verifier: 'x'.repeat(43) };
    expect((await client.redeem(await client.consent(person), guessed)).error).toBe('invalid_grant');
  });

  test.each([
    ['unreachable', () => Promise.reject(new Error('No route out'))],
    ['missing', async () => new Response('Not found', { status: 404 })],
    ['markup', async () => new Response('<html>Blocked by the proxy</html>')],
    ['null', async () => Response.json(null)],
    ['oversized', async () => Response.json({ client_name: 'x'.repeat(100_000) })],
  ])('a document that is %s leads to a page that says what to do', async (name, answer) => {
    const client = await published(app, name);
    fetching.mockImplementation(answer);
    expect(await pageFor(person, client)).toMatch(/could not fetch.*unset TRACEGATE_CLIENT_DOCUMENTS/);
  });

  test('a document is never fetched from a private address', async () => {
    fetching.mockReset();
    let connections = 0;
    const decoy = createServer((socket) => {
      connections++;
      socket.destroy();
    }).unref();
    const port = await listening(decoy);
    expect((await lookup('localhost', { all: true })).map(({ address }) => address)).toContain('127.0.0.1');
    for (const host of ['127.0.0.1', 'localhost']) {
      const clientId = `https://${host}:${port}/client.json`;
      expect(await pageFor(person, await oauthClient(app.url, { clientId }))).toContain('invalid_client');
      await expect(fetchClientMetadataResource(clientId)).rejects.toThrow('public');
    }
    expect(connections).toBe(0);
  });
});
