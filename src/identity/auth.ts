// better-auth keeps sessions, passwords, TOTP and the OAuth protocol. Roles and grants stay in our own tables.
import { AsyncLocalStorage } from 'node:async_hooks';
import { mcp } from '@better-auth/mcp';
import { betterAuth } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { APIError } from 'better-auth/api';
import { jwt, twoFactor } from 'better-auth/plugins';
import type { Logger } from 'pino';
import type { Database } from '../db/database.ts';
import { withoutParameters } from '../db/failures.ts';
import * as schema from '../db/schema/auth.ts';
import { SIGNING_ALGORITHM } from './access-tokens.ts';
import { isGrantLive } from './bearer.ts';
import { clientDocuments } from './client-documents.ts';
import { AUTH_PATH, CONSENT_PATH, OAUTH_ERROR_PATH, resourceOf, SIGN_IN_PATH } from './endpoints.ts';
import { ACCESS_TOKEN_SECONDS } from './grants.ts';
import { mendClientRequests, OFFLINE_ACCESS } from './oauth-leniency.ts';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from './passwords.ts';
import { personById } from './people.ts';
import { SCOPES } from './principal.ts';
import { storedSecret } from './secrets.ts';
import { sessions } from './sessions.ts';

const REFRESH_TOKEN_SECONDS = 60 * 24 * 3600;
/** Calls that find the access token expired together each refresh it. Within this time they get the same answer. */
const REFRESH_REUSE_SECONDS = 10;

/** The grant that a person is approving. It is set only then, so every authorization shows the consent page. */
export const grantBeingApproved = new AsyncLocalStorage<string>();

interface AuthSettings {
  publicUrl: string;
  /** Whether clients may name themselves by a metadata document. */
  offersDocuments: boolean;
}

function configure(db: Database, { publicUrl, offersDocuments }: AuthSettings, secret: string, log: Logger) {
  const resource = resourceOf(publicUrl);
  return betterAuth({
    appName: 'Tracegate',
    baseURL: publicUrl,
    basePath: AUTH_PATH,
    secret,
    database: drizzleAdapter(db.following, { provider: 'pg', schema }),
    telemetry: { enabled: false },
    // Our own limits apply instead: they are shared by replicas and honour the trusted-proxy setting.
    rateLimit: { enabled: false },
    logger: {
      level: 'error',
      log: (_level, message) => log.warn({ detail: String(withoutParameters(message)).split('\n')[0] }, 'auth'),
    },
    onAPIError: { throw: true, errorURL: publicUrl + OAUTH_ERROR_PATH },
    advanced: {
      cookiePrefix: 'tracegate',
      useSecureCookies: publicUrl.startsWith('https:'),
      disableOriginCheck: false,
      disableCSRFCheck: false,
      ipAddress: { disableIpTracking: true },
    },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: MIN_PASSWORD_LENGTH,
      maxPasswordLength: MAX_PASSWORD_LENGTH,
    },
    disabledPaths: ['/token'],
    databaseHooks: {
      session: {
        create: {
          async before({ userId }) {
            if (!(await personById(db, userId))?.deactivatedAt) return;
            throw new APIError('FORBIDDEN', { message: 'This account is deactivated. Ask an instance administrator.' });
          },
        },
      },
    },
    hooks: { before: mendClientRequests(publicUrl) },
    plugins: [
      sessions,
      jwt({ disableSettingJwtHeader: true, jwks: { keyPairConfig: { alg: SIGNING_ALGORITHM } } }),
      twoFactor({ issuer: 'Tracegate' }),
      mcp({
        resource,
        loginPage: SIGN_IN_PATH,
        consentPage: CONSENT_PATH,
        scopes: [...SCOPES, OFFLINE_ACCESS],
        grantTypes: ['authorization_code', 'refresh_token'],
        accessTokenExpiresIn: ACCESS_TOKEN_SECONDS,
        refreshTokenExpiresIn: REFRESH_TOKEN_SECONDS,
        refreshTokenReuseInterval: REFRESH_REUSE_SECONDS,
        extensions: [{ clientDiscovery: clientDocuments(offersDocuments) }],
        allowDynamicClientRegistration: true,
        allowUnauthenticatedClientRegistration: true,
        clientRegistrationDefaultApplicationType: 'infer',
        clientPrivileges: () => false,
        resourcePrivileges: () => false,
        postLogin: {
          page: CONSENT_PATH,
          shouldRedirect: () => false,
          consentReferenceId: () => grantBeingApproved.getStore(),
        },
        async customAccessTokenClaims({ referenceId }) {
          if (referenceId && (await isGrantLive(db, referenceId))) return { grant: referenceId };
          throw new APIError('BAD_REQUEST', {
            error: 'invalid_grant',
            error_description: 'This connection was revoked. Connect again.',
          });
        },
      }),
    ],
  });
}

export type Auth = ReturnType<typeof configure>;

export async function createAuth(db: Database, settings: AuthSettings, log: Logger): Promise<Auth> {
  const auth = configure(db, settings, await storedSecret(db, 'auth'), log);
  await auth.$context;
  // Made now and under a lock, or replicas starting together would each make a signing key.
  await db.exclusively('signing key', () => auth.api.getJwks());
  return auth;
}
