import DataLoader from 'dataloader';
import { and, eq, inArray, isNull, sql } from 'drizzle-orm';
import { sha256 } from '../common/text.ts';
import { type Database, type Orm, prepared } from '../db/database.ts';
import { user } from '../db/schema/auth.ts';
import { grants, members } from '../db/schema/identity.ts';
import { projects } from '../db/schema/projects.ts';
import { TOKEN_PREFIX } from './grants.ts';
import { effectiveRole, type Principal, roleAllows } from './principal.ts';

export interface Bearer {
  principal: Principal;
  grantId: string;
}

/** Checks a signed access token and says which grant it stands for, with which scopes. */
export type AccessTokenCheck = (token: string) => Promise<{ grantId: string; scopes: string[] } | undefined>;

const KEYS = { grantId: grants.id, secretHash: grants.secretHash };

/** One read gives the grant, the person's present role and the project's change counter. */
const liveGrant = (orm: Orm, key: keyof typeof KEYS) =>
  orm
    .select({
      grantId: grants.id,
      secretHash: grants.secretHash,
      client: grants.name,
      scopes: grants.scopes,
      projectId: grants.projectId,
      id: user.id,
      name: user.name,
      instanceAdmin: user.instanceAdmin,
      role: members.role,
      counter: projects.counter,
    })
    .from(grants)
    .innerJoin(user, eq(user.id, grants.userId))
    .innerJoin(projects, eq(projects.id, grants.projectId))
    .leftJoin(members, and(eq(members.projectId, grants.projectId), eq(members.userId, grants.userId)))
    .where(
      and(
        sql`${KEYS[key]} = any(${sql.placeholder('keys')})`,
        isNull(grants.revokedAt),
        isNull(user.deactivatedAt),
        sql`coalesce(${grants.expiresAt} > now(), true)`,
      ),
    )
    .prepare(`grants_by_${key}`);

const statements = {
  grantId: prepared((orm) => liveGrant(orm, 'grantId')),
  secretHash: prepared((orm) => liveGrant(orm, 'secretHash')),
};

/** Requests that arrive in the same turn of the event loop share one read, which starts after the last of them. */
const grantReader = (db: Database, key: keyof typeof KEYS) =>
  new DataLoader(
    async (keys: readonly string[]) => {
      const rows = await statements[key](db).execute({ keys: [...new Set(keys)] });
      const found = new Map(rows.map((row) => [row[key], row]));
      return keys.map((each) => found.get(each));
    },
    { cache: false, batchScheduleFn: setImmediate },
  );

export async function isGrantLive(db: Database, grantId: string): Promise<boolean> {
  const [row] = await statements.grantId(db).execute({ keys: [grantId] });
  return row !== undefined && effectiveRole(row, row.role) !== null;
}

/** Resolves bearer tokens. No answer is cached, so revoking or demoting holds from the next request on. */
export class Bearers {
  readonly #used = new Set<string>();
  readonly #byId;
  readonly #bySecret;

  constructor(
    private readonly db: Database,
    private readonly checkAccessToken: AccessTokenCheck,
  ) {
    this.#byId = grantReader(db, 'grantId');
    this.#bySecret = grantReader(db, 'secretHash');
  }

  async resolve(token: string): Promise<Bearer | undefined> {
    const isApiToken = token.startsWith(TOKEN_PREFIX);
    const signed = isApiToken ? undefined : await this.checkAccessToken(token);
    if (!isApiToken && !signed) return undefined;
    const row = await (signed ? this.#byId.load(signed.grantId) : this.#bySecret.load(sha256(token)));
    const role = row && effectiveRole(row, row.role);
    if (!row || !role) return undefined;
    const { grantId, id, name, projectId, counter, client } = row;
    const permissions = row.scopes.filter(
      (scope) => roleAllows(role, scope) && (!signed || signed.scopes.includes(scope)),
    );
    this.#used.add(grantId);
    return { grantId, principal: { id, name, projectId, counter, role, permissions, client } };
  }

  /** Writes last-used times, which would otherwise cost every call a commit. */
  async flush(): Promise<void> {
    const ids = [...this.#used];
    this.#used.clear();
    if (ids.length === 0) return;
    const { orm } = this.db;
    // A locked row is being revoked, or stamped by another replica. Waiting for it could deadlock.
    const free = orm
      .select({ id: grants.id })
      .from(grants)
      .where(inArray(grants.id, ids))
      .for('no key update', { skipLocked: true });
    await orm.update(grants).set({ lastUsedAt: sql`now()` }).where(inArray(grants.id, free));
  }
}
