// Real clients stray from the specifications in known, harmless ways. Each is mended here before better-auth sees it.
import { createAuthMiddleware } from 'better-auth/api';
import { SCOPES } from './principal.ts';

export const OFFLINE_ACCESS = 'offline_access';

const words = (scope: unknown) => (typeof scope === 'string' ? scope.split(' ') : []);

/** Unknown scopes are dropped rather than refused, and every client gets a refresh token. */
function usableScope(scope: unknown): string {
  const known = SCOPES.filter((each) => words(scope).includes(each));
  return [...(known.length === 1 && known[0] === 'read' ? known : SCOPES), OFFLINE_ACCESS].join(' ');
}

const isWebUri = (uri: unknown) => typeof uri === 'string' && uri.startsWith('https:');

export function mendClientRequests(resource: string) {
  // Without a resource the token would be opaque. The bare origin can only mean us.
  const usableResource = (given: unknown) =>
    !given || [resource, new URL(resource).origin].includes(String(given).replace(/\/$/, '')) ? resource : given;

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
      return { context: { body: { ...body, ...native, scope: usableScope(undefined) } } };
    }
    return undefined;
  });
}
