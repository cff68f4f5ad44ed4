// The tables that better-auth reads and writes. It dictates their fields; `user` has three more of ours.
import { boolean, index, integer, jsonb, pgTable, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { time, timeNow } from './columns.ts';

const id = () => text().primaryKey();
const list = () => text().array();
const ownedBy = () => text().references(() => user.id);
const issuedTo = () =>
  text()
    .notNull()
    .references(() => oauthClient.clientId, { onDelete: 'cascade' });

export const user = pgTable('users', {
  id: id(),
  name: text().notNull(),
  email: text().notNull().unique(),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  createdAt: timeNow(),
  updatedAt: timeNow(),
  twoFactorEnabled: boolean().default(false),
  instanceAdmin: boolean().notNull().default(false),
  serviceAccount: boolean().notNull().default(false),
  deactivatedAt: time(),
});

export const session = pgTable(
  'sessions',
  {
    id: id(),
    expiresAt: time().notNull(),
    token: text().notNull().unique(),
    createdAt: timeNow(),
    updatedAt: timeNow(),
    ipAddress: text(),
    userAgent: text(),
    userId: ownedBy().notNull(),
  },
  (t) => [index().on(t.userId)],
);

export const account = pgTable(
  'accounts',
  {
    id: id(),
    accountId: text().notNull(),
    providerId: text().notNull(),
    userId: ownedBy().notNull(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: time(),
    refreshTokenExpiresAt: time(),
    scope: text(),
    password: text(),
    createdAt: timeNow(),
    updatedAt: timeNow(),
  },
  (t) => [index().on(t.userId), uniqueIndex().on(t.providerId, t.accountId)],
);

export const verification = pgTable(
  'verifications',
  {
    id: id(),
    identifier: text().notNull(),
    value: text().notNull(),
    expiresAt: time().notNull(),
    createdAt: timeNow(),
    updatedAt: timeNow(),
  },
  (t) => [index().on(t.identifier)],
);

export const jwks = pgTable('signing_keys', {
  id: id(),
  publicKey: text().notNull(),
  privateKey: text().notNull(),
  createdAt: timeNow(),
  expiresAt: time(),
  alg: text(),
  crv: text(),
});

export const twoFactor = pgTable(
  'second_factors',
  {
    id: id(),
    secret: text().notNull(),
    backupCodes: text().notNull(),
    userId: ownedBy().notNull(),
    verified: boolean().default(true),
    failedVerificationCount: integer().default(0),
    lockedUntil: time(),
  },
  (t) => [index().on(t.userId)],
);

export const oauthClient = pgTable('oauth_clients', {
  id: id(),
  clientId: text().notNull().unique(),
  clientSecret: text(),
  clientDiscoveryId: text(),
  disabled: boolean().default(false),
  skipConsent: boolean(),
  enableEndSession: boolean(),
  subjectType: text(),
  scopes: list(),
  clientCredentialsScopes: list(),
  userId: ownedBy(),
  createdAt: time(),
  updatedAt: time(),
  name: text(),
  uri: text(),
  icon: text(),
  contacts: list(),
  tos: text(),
  policy: text(),
  softwareId: text(),
  softwareVersion: text(),
  softwareStatement: text(),
  redirectUris: list().notNull(),
  postLogoutRedirectUris: list(),
  backchannelLogoutUri: text(),
  backchannelLogoutSessionRequired: boolean(),
  tokenEndpointAuthMethod: text(),
  applicationType: text(),
  jwks: text(),
  jwksUri: text(),
  grantTypes: list(),
  responseTypes: list(),
  requirePKCE: boolean(),
  dpopBoundAccessTokens: boolean().default(false),
  referenceId: text(),
  metadata: jsonb(),
});

export const oauthResource = pgTable('oauth_resources', {
  id: id(),
  identifier: text().notNull().unique(),
  name: text().notNull(),
  accessTokenTtl: integer(),
  refreshTokenTtl: integer(),
  signingAlgorithm: text(),
  signingKeyId: text(),
  allowedScopes: list(),
  customClaims: jsonb(),
  dpopBoundAccessTokensRequired: boolean().default(false),
  disabled: boolean().default(false),
  createdAt: time(),
  updatedAt: time(),
  policyVersion: integer().default(1),
  metadata: jsonb(),
});

export const oauthClientResource = pgTable(
  'oauth_client_resources',
  { id: id(), clientId: issuedTo(), resourceId: text().notNull(), metadata: jsonb(), createdAt: time() },
  (t) => [uniqueIndex().on(t.clientId, t.resourceId)],
);

const granted = () => ({
  id: id(),
  clientId: issuedTo(),
  userId: ownedBy(),
  referenceId: text(),
  resources: list(),
  requestedUserInfoClaims: list(),
  scopes: list().notNull(),
  createdAt: timeNow(),
});

const issued = () => ({
  ...granted(),
  token: text().notNull().unique(),
  sessionId: text().references(() => session.id, { onDelete: 'set null' }),
  authorizationCodeId: text(),
  expiresAt: time().notNull(),
  revoked: time(),
  confirmation: jsonb(),
});

export const oauthRefreshToken = pgTable(
  'oauth_refresh_tokens',
  { ...issued(), rotatedAt: time(), rotationReplayResponse: text(), rotationReplayExpiresAt: time(), authTime: time() },
  (t) => [index().on(t.referenceId), index().on(t.userId), index().on(t.sessionId), index().on(t.authorizationCodeId)],
);

export const oauthAccessToken = pgTable('oauth_access_tokens', { ...issued(), refreshId: text() });

export const oauthConsent = pgTable('oauth_consents', { ...granted(), updatedAt: timeNow() }, (t) => [
  index().on(t.userId),
]);

export const oauthClientAssertion = pgTable('oauth_client_assertions', { id: id(), expiresAt: time().notNull() });
