import { createHash, randomBytes } from 'node:crypto';

export const REDIRECT_URI = 'http://127.0.0.1:39999/callback';
export const ASSERTION_TYPE = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';

export const register = (url, metadata = {}, headers = {}) =>
  fetch(`${url}/api/auth/oauth2/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({
      client_name: 'Test app',
      redirect_uris: [REDIRECT_URI],
      token_endpoint_auth_method: 'none',
      grant_types: ['authorization_code', 'refresh_token'],
      ...metadata,
    }),
  });

/** An OAuth client made by hand, so that each step can be got wrong on purpose. */
export async function oauthClient(url, { clientId, publicUrl = url, ...metadata } = {}) {
  const client_id = clientId ?? (await (await register(url, metadata)).json()).client_id;
  const verifier = randomBytes(32).toString('base64url');
  const defined = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value !== undefined));

  const authorizeUrl = (changes = {}) =>
    `/api/auth/oauth2/authorize?${defined({
      client_id,
      response_type: 'code',
      redirect_uri: REDIRECT_URI,
      scope: 'read generate',
      resource: `${publicUrl}/mcp`,
      state: 'xyz',
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...changes,
    })}`;

  async function token(form) {
    const response = await fetch(`${url}/api/auth/oauth2/token`, {
      method: 'POST',
      body: defined({ client_id, ...form }),
    });
    return { status: response.status, ...(await response.json()) };
  }

  /** Takes a signed-in person through consent, and returns where they are sent. */
  async function consent(person, request = {}, choices = {}) {
    const { location } = (await person.get(authorizeUrl(request))).headers;
    return new URL(
      await person.submit(location, { decision: 'allow', project: 'demo', access: 'generate', ...choices }),
    );
  }

  const redeem = (callback, changes = {}) =>
    token({
      grant_type: 'authorization_code',
      code: callback.searchParams.get('code'),
      code_verifier: verifier,
      redirect_uri: REDIRECT_URI,
      ...changes,
    });

  return {
    clientId: client_id,
    authorizeUrl,
    consent,
    redeem,
    connect: async (...args) => redeem(await consent(...args)),
    refresh: ({ refresh_token }, more) => token({ grant_type: 'refresh_token', refresh_token, ...more }),
  };
}

/** What an MCP client keeps between launches. */
export function credentialStore(redirectUrl) {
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
