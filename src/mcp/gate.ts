// What a request must pass before the protocol sees it: a bearer token, its scopes and its rate limits.
import type { Request, Response } from 'express';
import type { Bearer } from '../identity/bearer.ts';
import { MCP_PATH, originUsed, RESOURCE_METADATA_PATH } from '../identity/endpoints.ts';
import { can, roleAllows, SCOPES, type Scope } from '../identity/principal.ts';
import type { Services } from '../server/services.ts';
import { toolNamed } from './catalogue.ts';

function challenge(
  { publicUrl }: Services,
  res: Response,
  error: 'invalid_token' | 'insufficient_scope' | undefined,
  description: string,
): void {
  // Both scopes are always asked for together, because some clients cannot step up later.
  const parameters = [
    error && `error="${error}"`,
    `scope="${SCOPES.join(' ')}"`,
    `resource_metadata="${originUsed(publicUrl, res.req.headers.host)}${RESOURCE_METADATA_PATH}${MCP_PATH}"`,
  ];
  res
    .status(error === 'insufficient_scope' ? 403 : 401)
    .set('WWW-Authenticate', `Bearer ${parameters.filter(Boolean).join(', ')}`)
    .json({ error: error ?? 'invalid_token', error_description: description });
}

/** The caller, or nothing once a challenge has been sent. */
export async function authenticate(services: Services, req: Request, res: Response): Promise<Bearer | undefined> {
  const token = /^Bearer +(\S+) *$/i.exec(req.headers.authorization ?? '')?.[1];
  const bearer = token ? await services.bearers.resolve(token) : undefined;
  if (bearer) return bearer;
  if (token)
    challenge(
      services,
      res,
      'invalid_token',
      'The token is unknown, expired or revoked, or its owner no longer has access. Connect again, or create a new token.',
    );
  else
    challenge(services, res, undefined, 'Send a token in the header "Authorization: Bearer", or connect with OAuth.');
  return undefined;
}

interface Message {
  method?: unknown;
  params?: { name?: unknown };
}

const toolOf = (message: Message | null) =>
  message?.method === 'tools/call' ? toolNamed(message.params?.name) : undefined;

const scopeOf = (message: Message | null): Scope =>
  message?.method === 'prompts/get' ? 'generate' : (toolOf(message)?.scope ?? 'read');

/** Whether the messages in `body` may go on. Sends the challenge if a scope is missing; a rate limit throws. */
export async function admit(
  services: Services,
  { principal, grantId }: Bearer,
  body: unknown,
  res: Response,
): Promise<boolean> {
  const messages: (Message | null)[] = Array.isArray(body) ? body : [body as Message];
  const calls = messages.filter(
    (message) => !/^(initialize|ping|server\/discover|notifications\/)/.test(String(message?.method)),
  );
  if (calls.length > 0) await services.limits.calls.take(grantId, calls.length);
  const missing = messages.map(scopeOf).find((scope) => !can(principal, scope));
  if (missing) {
    const way = roleAllows(principal.role, missing)
      ? 'Connect again and grant it, or create a token that has it'
      : `Your role is ${principal.role}, so ask a project admin for the author role first`;
    challenge(
      services,
      res,
      'insufficient_scope',
      `This needs the "${missing}" scope, which this token does not have. ${way}. Nothing was saved.`,
    );
    return false;
  }
  // Counted per person, so that making more tokens buys no more runs.
  const runs = messages.filter((message) => toolOf(message)?.effect === 'runs-model').length;
  if (runs > 0 && services.runner) await services.limits.runs.take(principal.id, runs);
  return true;
}
