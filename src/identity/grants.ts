// A grant is what a bearer token stands for: one person, one project, some scopes. It is an API token or a connected app.
import { randomUUID } from 'node:crypto';
import { and, desc, eq, exists, gt, inArray, isNull, notExists, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Actor, audit } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { clip, isUuid, oneLine, quote, sha256 } from '../common/text.ts';
import { parse, textUpTo } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { oauthAccessToken, oauthClient, oauthConsent, oauthRefreshToken, user } from '../db/schema/auth.ts';
import { grants, members } from '../db/schema/identity.ts';
import { projects } from '../db/schema/projects.ts';
import { accessChange } from './access-change.ts';
import { effectiveRole, type Role, roleAllows, SCOPES, type Scope } from './principal.ts';
import { randomSecret } from './secrets.ts';

export const TOKEN_PREFIX = 'tg_';
export const ACCESS_TOKEN_SECONDS = 15 * 60;

export interface NewGrant {
  userId: string;
  projectId: string;
  role: Role;
  name: string;
  scopes: string[];
}

const grantDetails = z.object({
  name: textUpTo(120).min(1),
  scopes: z.array(z.enum(SCOPES, `must be ${SCOPES.join(' or ')}`)).min(1),
});

type Credential = { secretHash: string; expiresAt: Date } | { id: string; clientId: string };

export async function createGrant(db: Database, actor: Actor, input: NewGrant, credential: Credential): Promise<void> {
  const { name, scopes: asked } = parse(grantDetails, input);
  const scopes: Scope[] = asked.includes('generate') ? [...SCOPES] : ['read'];
  if (!scopes.every((scope) => roleAllows(input.role, scope))) {
    throw new Refusal(
      'forbidden',
      `A ${input.role} cannot have the generate scope. Ask for read only, or for the author role.`,
    );
  }
  const { userId, projectId } = input;
  const grant = { id: randomUUID(), userId, projectId, name, scopes, ...credential };
  const expiresAt = 'expiresAt' in credential ? credential.expiresAt.toISOString() : null;
  await accessChange(db, async () => {
    await db.orm.insert(grants).values(grant);
    await audit(db, projectId, actor, [
      { event: 'token.created', subject: name, after: { id: grant.id, userId, scopes, expiresAt } },
    ]);
  });
}

/** What an OAuth client calls itself. */
export async function clientName(db: Database, clientId: string): Promise<string> {
  const [client] = await db.orm
    .select({ name: oauthClient.name })
    .from(oauthClient)
    .where(eq(oauthClient.clientId, clientId));
  if (client) return clip(oneLine(client.name ?? ''), 80) || 'An unnamed app';
  throw new Refusal('not_found', 'This app is not registered here. Remove the connector in the app and add it again.');
}

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const MAX_LIFETIME_MS = 3650 * UNIT_MS.d;

function expiryAfter(lifetime: string): Date {
  const [, count, unit] = /^(\d+)([smhd])$/.exec(lifetime.trim()) ?? [];
  const ms = Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  if (ms > 0 && ms <= MAX_LIFETIME_MS) return new Date(Date.now() + ms);
  throw new Refusal(
    'invalid_input',
    `${quote(lifetime)} is not a lifetime. Give one like 90d, 12h or 30m, up to 3650d.`,
  );
}

/** Returns the token, which is stored only as a hash. */
export async function createToken(db: Database, actor: Actor, input: NewGrant, lifetime: string): Promise<string> {
  const token = TOKEN_PREFIX + randomSecret();
  await createGrant(db, actor, input, { secretHash: sha256(token), expiresAt: expiryAfter(lifetime) });
  return token;
}

export interface Owner {
  userId?: string;
  projectId?: string;
}

const heldBy = ({ userId, projectId }: Owner) =>
  and(
    isNull(grants.revokedAt),
    userId ? eq(grants.userId, userId) : undefined,
    projectId ? eq(grants.projectId, projectId) : undefined,
  );

type Grant = Omit<typeof grants.$inferSelect, 'secretHash'>;

export interface ListedGrant extends Grant {
  email: string;
  projectKey: string;
  /** An app is `ending` while it cannot renew its access, but may still hold a token. */
  state: 'live' | 'expired' | 'ending' | 'disconnected';
}

function stateOf({ expiresAt, createdAt, lastUsedAt }: Grant, renewable: boolean): ListedGrant['state'] {
  if (expiresAt) return expiresAt > new Date() ? 'live' : 'expired';
  if (renewable) return 'live';
  return Date.now() - (lastUsedAt ?? createdAt).getTime() < ACCESS_TOKEN_SECONDS * 1000 ? 'ending' : 'disconnected';
}

/** Each grant with the scopes that its owner's present role leaves it. */
export async function listGrants(db: Database, owner: Owner, window: Window): Promise<Page<ListedGrant>> {
  const { referenceId, revoked, expiresAt } = oauthRefreshToken;
  const usable = and(eq(referenceId, sql`${grants.id}::text`), isNull(revoked), gt(expiresAt, sql`now()`));
  const rows = await db.orm
    .select({
      grant: grants,
      person: user,
      role: members.role,
      projectKey: projects.key,
      renewable: exists(db.orm.select({ referenceId }).from(oauthRefreshToken).where(usable)).mapWith(Boolean),
    })
    .from(grants)
    .innerJoin(user, eq(user.id, grants.userId))
    .innerJoin(projects, eq(projects.id, grants.projectId))
    .leftJoin(members, and(eq(members.projectId, grants.projectId), eq(members.userId, grants.userId)))
    .where(heldBy(owner))
    .orderBy(desc(grants.createdAt), grants.id)
    .offset(window.offset)
    .limit(window.limit);
  return {
    rows: rows.map(({ grant: { secretHash: _hash, ...grant }, person, role, projectKey, renewable }) => ({
      ...grant,
      scopes: grant.scopes.filter((scope) => roleAllows(effectiveRole(person, role) ?? 'viewer', scope)),
      email: person.email,
      projectKey,
      state: stateOf(grant, renewable),
    })),
    total: await db.orm.$count(grants, heldBy(owner)),
  };
}

export function revokeGrants(db: Database, actor: Actor, where: SQL | undefined): Promise<number> {
  return accessChange(db, async () => {
    const revoked = await db.orm.update(grants).set({ revokedAt: sql`now()` }).where(where).returning();
    if (revoked.length === 0) return 0;
    const ids = revoked.map((grant) => grant.id);
    for (const table of [oauthAccessToken, oauthRefreshToken, oauthConsent]) {
      await db.orm.delete(table).where(inArray(table.referenceId, ids));
    }
    for (const { id, projectId, name, userId, scopes } of revoked) {
      await audit(db, projectId, actor, [{ event: 'token.revoked', subject: name, before: { id, userId, scopes } }]);
    }
    return revoked.length;
  });
}

export async function revokeGrant(db: Database, actor: Actor, owner: Owner, id: string): Promise<void> {
  if (isUuid(id) && (await revokeGrants(db, actor, and(heldBy(owner), eq(grants.id, id))))) return;
  throw new Refusal(
    'not_found',
    'There is no token with that id, or it is revoked already. List the tokens to see their ids.',
  );
}

/** Ends a person's approvals of an app that it never took up, as when they went back and approved it again. */
export function revokeUnclaimed(db: Database, person: Actor & { id: string }, clientId: string): Promise<number> {
  const { referenceId } = oauthRefreshToken;
  const tokens = db.orm
    .select({ referenceId })
    .from(oauthRefreshToken)
    .where(eq(referenceId, sql`${grants.id}::text`));
  const unclaimed = and(eq(grants.clientId, clientId), isNull(grants.lastUsedAt), notExists(tokens));
  return revokeGrants(db, person, and(heldBy({ userId: person.id }), unclaimed));
}

export const revokeGrantsOf = (db: Database, actor: Actor, userId: string): Promise<number> =>
  revokeGrants(db, actor, heldBy({ userId }));
