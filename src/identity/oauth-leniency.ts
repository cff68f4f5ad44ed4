// Real clients stray from the specifications in known, harmless ways. Each is mended here before better-auth sees it.
import { createAuthMiddleware } from 'better-auth/api';
import { and, eq } from 'drizzle-orm';
import { decodeJwt } from 'jose';
import type { Database } from '../db/database.ts';
import { oauthClient } from '../db/schema/auth.ts';
import { originsOf, resourceOf } from './endpoints.ts';
import { SCOPES } from './principal.ts';

export const OFFLINE_ACCESS = 'offline_access';

const words = (scope: unknown) => (typeof scope === 'string' ? scope.split(' ') : []);

/** Unknown scopes are dropped rather than refused, and every client gets a refresh token. */
function usableScope(scope: unknown): string {
  const known = SCOPES.filter((each) => words(scope).includes(each));
  return [...(known.length === 1 && known[0] === 'read' ? known : SCOPES), OFFLINE_ACCESS].join(' ');
}

const isWebUri = (uri: unknown) => typeof uri === 'string' && uri.startsWith('https:');

/** The method to register a client with, where it only lists those that it can use, as ChatGPT has done. */
export function withAuthMethod(metadata: Record<string, unknown>): Record<string, unknown> {
  const listed = metadata.token_endpoint_auth_methods_supported;
  if (metadata.token_endpoint_auth_method || !Array.isArray(listed)) return metadata;
  return { ...metadata, token_endpoint_auth_method: listed.includes('none') ? 'none' : listed[0] };
}

/** Whom an assertion names, unchecked. */
function subjectOf(assertion: string): string | undefined {
  try {
    return decodeJwt(assertion).sub;
  } catch {
    return undefined;
  }
}

/**
 * A client that listed several methods may sign its request all the same. As a public one it need not.
 * better-auth reads credentials from the raw form, so no hook can mend this.
 */
export async function withoutNeedlessAssertion(db: Database, form: URLSearchParams): Promise<URLSearchParams> {
  const assertion = form.get('client_assertion');
  const clientId = assertion && (form.get('client_id') ?? subjectOf(assertion));
  if (typeof clientId !== 'string' || !clientId) return form;
  const isPublic = and(eq(oauthClient.clientId, clientId), eq(oauthClient.tokenEndpointAuthMethod, 'none'));
  if (!(await db.orm.$count(oauthClient, isPublic))) return form;
  const rest = [...form].filter(([name]) => !/^client_(id|assertion|assertion_type)$/.test(name));
  return new URLSearchParams([['client_id', clientId], ...rest]);
}

export function mendClientRequests(publicUrl: string) {
  const resource = resourceOf(publicUrl);
  const ours = originsOf(publicUrl).flatMap((origin) => [origin, resourceOf(origin)]);
  // Without a resource the token would be opaque. The bare origin can only mean us.
  const usableResource = (given: unknown) =>
    !given || ours.includes(String(given).replace(/\/$/, '')) ? resource : given;

  return createAuthMiddleware(async ({ path, query, body }) => {
    if (path === '/oauth2/authorize' && query) {
      return {
        context: { query: { ...query, resource: usableResource(query.resource), scope: usableScope(query.scope) } },
      };
    }
    if (path === '/oauth2/token' && body) {
      // A refresh keeps the scopes that the person granted, though some clients ask for their first wish again.
      delete body.scope;
      return { context: { body: { ...body, resource: usableResource(body.resource) } } };
    }
    if (path === '/oauth2/register' && Array.isArray(body?.redirect_uris)) {
      const native = body.redirect_uris.every(isWebUri) ? {} : { application_type: 'native' };
      return { context: { body: { ...withAuthMethod(body), ...native, scope: usableScope(undefined) } } };
    }
    return undefined;
  });
}
