import { createServer } from 'node:http';
import { listening } from './processes.ts';

/** A real OpenID provider. Its sign-in takes the subject from a cookie that the test sets. Returns its settings. */
export async function startProvider(port) {
  const redirectUri = `http://localhost:${port}/company/callback`;
  const { default: Provider } = await import('oidc-provider');
  const server = createServer().unref();
  const issuer = `http://127.0.0.1:${await listening(server)}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'tracegate', client_secret: 'shared-secret', redirect_uris: [redirectUri] }],
    claims: { openid: ['sub'], profile: ['name', 'email', 'email_verified'] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, name: `Subject ${sub}`, email: `${sub}@example.com`, email_verified: true }),
    }),
  });
  server.on('request', async (req, res) => {
    if (!req.url.startsWith('/interaction')) return provider.callback()(req, res);
    const accountId = /subject=(\w+)/.exec(req.headers.cookie)[1];
    const grant = new provider.Grant({ accountId, clientId: 'tracegate' });
    grant.addOIDCScope('openid profile');
    await provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } });
  });
  return {
    TRACEGATE_OIDC_ISSUER: issuer,
    TRACEGATE_OIDC_CLIENT_ID: 'tracegate',
    TRACEGATE_OIDC_CLIENT_SECRET: 'shared-secret',
    TRACEGATE_OIDC_NAME: 'Acme',
  };
}
