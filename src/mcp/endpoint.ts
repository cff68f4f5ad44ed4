import { promisify } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import {
  type AuthInfo,
  createMcpHandler,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  PARSE_ERROR,
} from '@modelcontextprotocol/server';
import express, { type Response as ExpressResponse, type Request, type RequestHandler } from 'express';
import { explain } from '../server/failures.ts';
import type { Services } from '../server/services.ts';
import { admit, authenticate } from './gate.ts';
import { createServer, type Requester } from './server.ts';

const MAX_BODY_BYTES = 1024 * 1024;

const readJson = promisify(express.json({ limit: MAX_BODY_BYTES, strict: false }));

/** A rate limit has no standard code, and ours must lie outside the range that JSON-RPC reserves. */
const codeFor = (status: number) => (status === 429 ? status : status < 500 ? INVALID_REQUEST : INTERNAL_ERROR);

export function sendRpcError(
  res: ExpressResponse,
  status: number,
  message: string,
  code: number = codeFor(status),
): void {
  res.status(status).json({ jsonrpc: '2.0', id: null, error: { code, message } });
}

/** Express would answer a bad body with a web page. */
function refuseBody(res: ExpressResponse, { status, message }: { status?: number; message: string }): void {
  if (status === 413)
    sendRpcError(
      res,
      413,
      `The request is too large: the limit is ${MAX_BODY_BYTES} bytes. Send fewer or shorter descriptors. Nothing was saved.`,
    );
  else
    sendRpcError(
      res,
      status ?? 400,
      `Parse error: the body is not valid JSON (${message}). Nothing was saved.`,
      PARSE_ERROR,
    );
}

/** Protocol 2026-07-28 advises against this code, which the SDK still gives to a bad header. */
const RETIRED_CODE = -32000;

async function withStandardCode(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { status, headers } = response;
  const body = await response
    .clone()
    .json()
    .catch(() => undefined);
  if (body?.error?.code !== RETIRED_CODE) return response;
  return Response.json({ ...body, error: { ...body.error, code: codeFor(status) } }, { status, headers });
}

/** The stateless MCP endpoint, for both protocol revisions. */
export function mcpEndpoint(services: Services): RequestHandler {
  const handler = createMcpHandler(({ authInfo, era }) =>
    createServer(services, authInfo?.extra?.requester as Requester, era),
  );
  // The SDK's own `toNodeHandler` copies the parsed body into a stream that nothing reads.
  const serve = getRequestListener(
    (request, { incoming }) => {
      const { auth, body } = incoming as Request & { auth: AuthInfo };
      return handler.fetch(request, { authInfo: auth, parsedBody: body }).then(withStandardCode);
    },
    { overrideGlobalObjects: false },
  );

  return async (req, res) => {
    const { requestId } = res.locals;
    try {
      const bearer = await authenticate(services, req, res);
      if (!bearer) return;
      if (req.method !== 'POST')
        return sendRpcError(
          res.set('Allow', 'POST'),
          405,
          'Method not allowed: this endpoint is stateless, so use POST.',
        );
      const unreadable = await readJson(req, res).catch((error: Error) => error);
      if (unreadable) return refuseBody(res, unreadable);
      if (!(await admit(services, bearer, req.body, res))) return;
      const requester: Requester = { principal: bearer.principal, requestId };
      const auth: AuthInfo = { token: '', clientId: bearer.grantId, scopes: [], extra: { requester } };
      await serve(Object.assign(req, { auth }), res);
    } catch (error) {
      const { status, message, retryAfterSeconds } = explain(services.log, error, requestId);
      if (retryAfterSeconds) res.set('Retry-After', String(retryAfterSeconds));
      sendRpcError(res, status, message);
    }
  };
}
