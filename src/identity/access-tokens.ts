import { createLocalJWKSet, type JSONWebKeySet, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { AccessTokenCheck } from './bearer.ts';
import { issuerOf, resourceOf } from './endpoints.ts';

export const SIGNING_ALGORITHM = 'EdDSA';

// A token with `cnf` is bound to a key that we do not check, so it must not pass as a plain bearer token.
const claims = z.object({ grant: z.uuid(), scope: z.string(), exp: z.number(), cnf: z.never().optional() });

/** Verifies OAuth access tokens. Only the signature check is remembered; the grant is read on every request. */
export function accessTokenCheck(publicUrl: string, keys: JSONWebKeySet): AccessTokenCheck {
  const keySet = createLocalJWKSet(keys);
  const expected = {
    issuer: issuerOf(publicUrl),
    audience: resourceOf(publicUrl),
    algorithms: [SIGNING_ALGORITHM],
    typ: 'at+jwt',
  };
  const verified = new LRUCache<string, z.output<typeof claims>>({ max: 2000 });
  return async (token) => {
    const known =
      verified.get(token) ??
      (await jwtVerify(token, keySet, expected).then(
        ({ payload }) => claims.safeParse(payload).data,
        () => undefined,
      ));
    if (!known || known.exp * 1000 <= Date.now()) return undefined;
    verified.set(token, known);
    return { grantId: known.grant, scopes: known.scope.split(' ') };
  };
}
