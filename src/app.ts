import { randomUUID, timingSafeEqual } from 'node:crypto';
import { localhostAllowedHostnames, validateHostHeader } from '@modelcontextprotocol/server';
import cors from 'cors';
import { sql } from 'drizzle-orm';
import express, { type Express, type RequestHandler } from 'express';
import { sha256 } from './common/text.ts';
import { AUTH_PATH, MCP_PATH } from './identity/endpoints.ts';
import { mcpEndpoint, sendRpcError } from './mcp/endpoint.ts';
import type { Services } from './server/services.ts';
import { oauthEndpoints } from './web/oauth/endpoints.ts';
import { webApp } from './web/routes.ts';

const doorOf = (path: string) =>
  path.startsWith(MCP_PATH) ? 'mcp' : path.startsWith(AUTH_PATH) || path.startsWith('/.well-known') ? 'oauth' : 'web';

/** Gives each request an id, a log line and a timing. Queries and the secrets in one-time links stay out of the log. */
function observe({ log, metrics }: Services): RequestHandler {
  return (req, res, next) => {
    const [requestId, started, { method, path }] = [randomUUID(), performance.now(), req];
    res.locals.requestId = requestId;
    res.setHeader('X-Request-Id', requestId);
    res.on('close', () => {
      const [status, ms] = [res.statusCode, performance.now() - started];
      metrics.requests.observe({ door: doorOf(path), status }, ms / 1000);
      log.info(
        { requestId, method, path: path.replace(/[\w-]{43,}/g, '[secret]'), status, ms: Math.round(ms) },
        'request',
      );
    });
    next();
  };
}

/** Stops DNS rebinding: a page on another name must not be able to reach this server as its own. */
function checkHost({ publicUrl }: Services): RequestHandler {
  const allowed = [new URL(publicUrl).hostname, ...localhostAllowedHostnames()];
  return (req, res, next) => {
    if (validateHostHeader(req.headers.host, allowed).ok) return next();
    const message = `Invalid Host header: this server's PUBLIC_URL is ${publicUrl}. Use that address, or correct PUBLIC_URL or the proxy's Host header.`;
    if (doorOf(req.path) === 'mcp') sendRpcError(res, 403, message);
    else res.status(403).type('text').send(message);
  };
}

function checkOrigin({ publicUrl, settings }: Services): RequestHandler {
  const crossOrigin = cors({ origin: true, exposedHeaders: ['WWW-Authenticate', 'Retry-After'] });
  return (req, res, next) => {
    const { origin, host } = req.headers;
    if (origin === undefined || origin === publicUrl || origin === `http://${host}`) return next();
    if (settings.allowedOrigins.includes(origin)) return crossOrigin(req, res, next);
    sendRpcError(
      res,
      403,
      'Invalid Origin header. To use a client that runs in a browser, add its origin to TRACEGATE_ALLOWED_ORIGINS.',
    );
  };
}

function metricsEndpoint({ metrics }: Services, token: string): RequestHandler {
  const digest = (text: string) => Buffer.from(sha256(text));
  metrics.includeProcess();
  return async (req, res) => {
    if (!timingSafeEqual(digest(req.headers.authorization ?? ''), digest(`Bearer ${token}`))) {
      res
        .status(401)
        .set('WWW-Authenticate', 'Bearer')
        .type('text')
        .send('Send TRACEGATE_METRICS_TOKEN as a bearer token.\n');
    } else res.type(metrics.registry.contentType).send(await metrics.registry.metrics());
  };
}

export function createApp(services: Services): Express {
  const { settings, db } = services;
  const app = express().disable('x-powered-by').disable('etag').set('trust proxy', settings.trustProxy);
  app.all(MCP_PATH, observe(services), checkHost(services), checkOrigin(services), mcpEndpoint(services));

  // Probes and scrapers come by address, so they are exempt from the Host check.
  app.get('/healthz', (_req, res) => void res.type('text').send('ok\n'));
  app.get('/readyz', async (_req, res) => {
    const ready = await db.rows(sql`select 1`).then(Boolean, () => false);
    res
      .status(ready ? 200 : 503)
      .type('text')
      .send(ready ? 'ready\n' : 'the database cannot be reached\n');
  });
  if (settings.metricsToken) app.get('/metrics', metricsEndpoint(services, settings.metricsToken));

  return app.use(observe(services), checkHost(services), oauthEndpoints(services), webApp(services));
}
