// The OAuth URLs that clients call. Only these parts of better-auth are reachable from outside.
import cors from 'cors';
import express, {
  type ErrorRequestHandler,
  type Response as ExpressResponse,
  type Request,
  type RequestHandler,
  Router,
} from 'express';
import { sha256 } from '../../common/text.ts';
import {
  AUTH_PATH,
  issuerOf,
  MCP_PATH,
  OAUTH_ERROR_PATH,
  originUsed,
  RESOURCE_METADATA_PATH,
  resourceOf,
  SERVER_METADATA_PATH,
} from '../../identity/endpoints.ts';
import { withoutNeedlessAssertion } from '../../identity/oauth-leniency.ts';
import { SCOPES } from '../../identity/principal.ts';
import { inTurn } from '../../identity/rate-limits.ts';
import { explain } from '../../server/failures.ts';
import type { Services } from '../../server/services.ts';
import { withQuery } from '../paths.ts';

/** better-auth advertises these, but they are not exposed here, or would give tokens that /mcp refuses. */
const NOT_OFFERED = /^(introspection_|dpop_|backchannel_)/;

const errorCodeOf = (status: number) =>
  status === 429 || status === 503 ? 'temporarily_unavailable' : status < 500 ? 'invalid_request' : 'server_error';

export function oauthEndpoints({ auth, db, publicUrl, limits, log }: Services): Router {
  // The URL is rebuilt on PUBLIC_URL, so that no header of the request or a proxy can influence an answer.
  function ask(req: Request, body = req.body): Promise<Response> {
    const passed = ['authorization', 'content-type', ...(req.method === 'GET' ? ['cookie'] : [])];
    const headers = passed.flatMap((name): [string, string][] =>
      req.get(name) ? [[name, req.get(name) as string]] : [],
    );
    return auth.handler(
      new Request(publicUrl + req.originalUrl, {
        method: req.method,
        headers,
        body: req.method === 'POST' ? body : undefined,
      }),
    );
  }

  async function answer(req: Request): Promise<Response> {
    await (req.path.endsWith('/register') ? limits.registrations : limits.oauthRequests).take(String(req.ip));
    if (!req.is('urlencoded')) return ask(req);
    const form = await withoutNeedlessAssertion(db, new URLSearchParams(String(req.body)));
    const exchange = () => ask(req, String(form));
    // A second refresh must find the first one's answer stored, to be given the same.
    const refreshToken = form.get('refresh_token');
    return refreshToken ? inTurn(limits.refreshes, sha256(refreshToken), exchange) : exchange();
  }

  async function passOn(response: Response, res: ExpressResponse): Promise<void> {
    for (const [name, value] of response.headers) res.append(name, value);
    res.status(response.status).end(Buffer.from(await response.arrayBuffer()));
  }

  const relay: RequestHandler = async (req, res) => passOn(await answer(req), res);

  /** This address is opened in a person's browser, so whatever fails leads to a page. */
  const authorize: RequestHandler = async (req, res) => {
    const response = await answer(req).catch((error: unknown) => {
      const { status } = explain(log, error, res.locals.requestId);
      return Response.json({ error: errorCodeOf(status) }, { status });
    });
    const location = URL.parse(response.headers.get('location') ?? '');
    if (response.status < 400 && !location?.href.startsWith(publicUrl + OAUTH_ERROR_PATH)) return passOn(response, res);
    const { error = 'invalid_request' } = location
      ? Object.fromEntries(location.searchParams)
      : await response.json().catch(() => ({}));
    const byDocument = error === 'invalid_client' && String(req.query.client_id).startsWith('https:');
    res.redirect(withQuery(publicUrl + OAUTH_ERROR_PATH, { error, document: byDocument ? 'yes' : undefined }));
  };

  const serverMetadata: RequestHandler = async (_req, res) => {
    const response = await auth.handler(new Request(publicUrl + AUTH_PATH + SERVER_METADATA_PATH));
    res.json(Object.fromEntries(Object.entries(await response.json()).filter(([key]) => !NOT_OFFERED.test(key))));
  };

  const resourceMetadata: RequestHandler = (req, res) => {
    res.json({
      resource: resourceOf(originUsed(publicUrl, req.headers.host)),
      resource_name: 'Tracegate',
      authorization_servers: [issuerOf(publicUrl)],
      scopes_supported: SCOPES,
      bearer_methods_supported: ['header'],
    });
  };

  const failure: ErrorRequestHandler = (error, _req, res, _next) => {
    const { status, message, retryAfterSeconds } = error.expose ? error : explain(log, error, res.locals.requestId);
    if (retryAfterSeconds) res.set('Retry-After', String(retryAfterSeconds));
    res.status(status).json({ error: errorCodeOf(status), error_description: message });
  };

  const posts = ['token', 'register', 'revoke'].map((name) => `${AUTH_PATH}/oauth2/${name}`);
  const serverPaths = [SERVER_METADATA_PATH, SERVER_METADATA_PATH + AUTH_PATH, AUTH_PATH + SERVER_METADATA_PATH];
  const resourcePaths = [RESOURCE_METADATA_PATH, RESOURCE_METADATA_PATH + MCP_PATH];
  return Router()
    .all([...serverPaths, ...resourcePaths, ...posts, `${AUTH_PATH}/jwks`], cors())
    .get(serverPaths, serverMetadata)
    .get(resourcePaths, resourceMetadata)
    .get(`${AUTH_PATH}/oauth2/authorize`, authorize)
    .get(`${AUTH_PATH}/jwks`, relay)
    .post(posts, express.raw({ type: () => true, limit: '64kb' }), relay)
    .use(failure);
}
