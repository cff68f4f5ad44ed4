// Tokens and one-time links rest on someone's standing. When that ends they end for good, so that none is listed as
// live, or works again when the person is let back in.
import { and, isNull, not, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { type Actor, audit } from '../audit/append.ts';
import type { Database } from '../db/database.ts';
import { grants, oneTimeLinks } from '../db/schema/identity.ts';
import { accessChange } from './access-change.ts';
import { revokeGrants } from './grants.ts';

const hasStanding = (person: PgColumn, project: PgColumn, role: SQL) => sql`exists (
  select from users left join members on members.user_id = users.id and members.project_id = ${project}
  where users.id = ${person} and users.deactivated_at is null and (users.instance_admin or ${role}))`;

const { issuedBy, projectId, email } = oneTimeLinks;

/** A link is worth no more than its issuer's present authority, and nothing to someone who is deactivated. */
export const linkIsBacked = sql`((${issuedBy} is null or ${hasStanding(issuedBy, projectId, sql`members.role = 'admin'`)})
  and not exists (select from users where users.email = ${email} and users.deactivated_at is not null))`;

const grantIsBacked = hasStanding(grants.userId, grants.projectId, sql`members.role is not null`);

export function endLapsedAccess(db: Database, actor: Actor): Promise<void> {
  return accessChange(db, async () => {
    await revokeGrants(db, actor, and(isNull(grants.revokedAt), not(grantIsBacked)));
    for (const link of await db.orm.delete(oneTimeLinks).where(not(linkIsBacked)).returning()) {
      const withdrawn = { event: 'member.invitation-withdrawn', subject: link.email ?? '' } as const;
      if (link.projectId) await audit(db, link.projectId, actor, [withdrawn]);
    }
  });
}

/** The transaction for a change to someone's role or standing. */
export const changeOfStanding = (db: Database, actor: Actor, work: () => Promise<void>): Promise<void> =>
  accessChange(db, async () => {
    // Beforehand too, for a token that was being made while its owner's standing ended.
    await endLapsedAccess(db, actor);
    await work();
    await endLapsedAccess(db, actor);
  });
