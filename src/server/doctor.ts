// Walks discovery as an MCP client would, and stops at the first thing that would stop a connector.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Refusal } from '../common/errors.ts';
import { VERSION } from '../common/package.ts';
import { clip, plural } from '../common/text.ts';
import { isLoopback, MCP_PATH, originsOf, SERVER_METADATA_PATH } from '../identity/endpoints.ts';

const problem = (what: string, fix: string) => new Refusal('invalid_setting', `${what}\nFix: ${fix}`);

const PASS_EVERYTHING =
  'Have the proxy pass every path to Tracegate unchanged, including /.well-known/ and /api/auth/.';

function request(url: string, init?: RequestInit): Promise<Response> {
  return fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(10_000), ...init }).catch((error: Error) => {
    const cause = (error.cause as { code?: string } | undefined)?.code ?? error.message;
    const fix = /CERT|SSL|TLS|SIGNATURE/.test(cause)
      ? 'Serve https with a certificate for this name from a public authority, with its full chain.'
      : 'Check that the server is running, and the name, the port and any firewall.';
    throw problem(`${url} cannot be reached (${cause}).`, fix);
  });
}

async function metadata(url: string): Promise<Record<string, unknown>> {
  const response = await request(url);
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return body;
  throw problem(
    `Metadata is missing: ${url} answered ${response.status}${body ? '' : ' with no JSON'}.`,
    PASS_EVERYTHING,
  );
}

/** Every URL that the server names must be at the address that the client used. */
function requireOrigin(origin: string, what: string, named: unknown): string {
  const url = URL.parse(String(named));
  if (!url) throw problem(`The server names no ${what}.`, 'Check that this address leads to Tracegate.');
  if (originsOf(origin).includes(url.origin)) return url.href;
  const cause =
    url.hostname === new URL(origin).hostname && !origin.startsWith(url.protocol)
      ? 'the scheme differs, as it does behind a TLS proxy'
      : 'the public URL is wrong';
  throw problem(
    `The server gives its ${what} as ${url.href}, but was reached at ${origin}: ${cause}.`,
    `Set PUBLIC_URL=${origin} and restart Tracegate, or give clients ${url.origin}${MCP_PATH}.`,
  );
}

async function challengeAt(endpoint: string): Promise<string> {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const response = await request(endpoint, {
    method: 'POST',
    headers,
    body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
  });
  const { status } = response;
  const body = await response.text();
  if (status >= 300 && status < 400) {
    throw problem(
      `${endpoint} redirects to ${response.headers.get('location')}, and clients lose the request on the way.`,
      'Use the final address, or remove the redirect from the proxy.',
    );
  }
  if (body.includes('Invalid Host header')) {
    throw problem(
      `The server refuses this host name: the public URL is wrong, or the proxy changes the Host header.`,
      `Set PUBLIC_URL=${new URL(endpoint).origin}, and have the proxy pass Host on.`,
    );
  }
  if (status !== 401)
    throw problem(
      `${endpoint} answered ${status} where a client expects 401.`,
      status >= 500 ? 'Check that Tracegate is running behind the proxy, and read its log.' : PASS_EVERYTHING,
    );
  const challenge = response.headers.get('www-authenticate');
  if (challenge?.includes('resource_metadata')) return challenge;
  throw problem(
    'The 401 carries no OAuth challenge.',
    'Let the WWW-Authenticate header through, and take any other sign-in from in front of Tracegate.',
  );
}

async function tryToken(endpoint: string, token: string): Promise<string> {
  const client = new Client({ name: 'tracegate doctor', version: VERSION });
  try {
    await client.connect(
      new StreamableHTTPClientTransport(new URL(endpoint), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    const { tools } = await client.listTools();
    const { structuredContent } = await client.callTool({ name: 'get_project', arguments: {} });
    return `The token opens project ${(structuredContent as { key: string }).key}, with ${plural(tools.length, 'tool')}.`;
  } catch (error) {
    const detail = clip((error as Error).message.replaceAll(token, '[token]'), 300);
    const fix = detail.includes('Send a token')
      ? 'Have the proxy pass the Authorization header on.'
      : 'Create a new one with "tracegate token create", or on the Account page.';
    throw problem(`The token does not work: ${detail}`, fix);
  } finally {
    await client.close();
  }
}

/** Yields each thing found in order, and throws the first problem with its fix. */
export async function* diagnose(address: string, token?: string): AsyncGenerator<string> {
  const url = URL.parse(address);
  if (!url?.protocol.startsWith('http') || !/^\/(mcp\/?)?$/.test(url.pathname)) {
    throw problem(
      'That is not the address of a Tracegate server.',
      `Give one like https://tracegate.example.com${MCP_PATH}.`,
    );
  }
  const { origin } = url;
  const endpoint = origin + MCP_PATH;
  const challenge = await challengeAt(endpoint);
  yield `ok    ${endpoint} asks for authorization.`;

  const resource = await metadata(
    requireOrigin(origin, 'resource metadata', /resource_metadata="([^"]*)"/.exec(challenge)?.[1]),
  );
  requireOrigin(origin, 'resource', resource.resource);
  const issuer = requireOrigin(
    origin,
    'authorization server',
    (resource.authorization_servers as unknown[] | undefined)?.[0],
  );
  yield `ok    The resource metadata names ${issuer}.`;

  const server = await metadata(origin + SERVER_METADATA_PATH + new URL(issuer).pathname);
  for (const key of ['issuer', 'authorization_endpoint', 'token_endpoint', 'registration_endpoint'])
    requireOrigin(origin, key, server[key]);
  await metadata(requireOrigin(origin, 'jwks_uri', server.jwks_uri));
  yield 'ok    The authorization server offers registration, sign-in and tokens.';

  if (isLoopback(url.hostname))
    yield 'note  Only clients on this computer can reach this address. claude.ai and ChatGPT need a public https one.';
  yield token
    ? `ok    ${await tryToken(endpoint, token)}`
    : 'note  No token was tried. Pass one with --token to make a tool call.';
}
