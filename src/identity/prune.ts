import { and, eq, lt, notExists, sql } from 'drizzle-orm';
import { TRACEGATE } from '../audit/append.ts';
import type { Database } from '../db/database.ts';
import { oauthClient, oauthRefreshToken, session, verification } from '../db/schema/auth.ts';
import { grants, oneTimeLinks } from '../db/schema/identity.ts';
import { endLapsedAccess } from './lapsed-access.ts';

/** Deletes what has expired or lapsed, and the clients that registered a month ago but that nobody ever approved. */
export async function pruneAuthRows(db: Database): Promise<void> {
  for (const table of [oauthRefreshToken, session, verification, oneTimeLinks]) {
    await db.orm.delete(table).where(lt(table.expiresAt, sql`now()`));
  }
  await endLapsedAccess(db, TRACEGATE);
  const approved = db.orm.select({ id: grants.id }).from(grants).where(eq(grants.clientId, oauthClient.clientId));
  await db.orm
    .delete(oauthClient)
    .where(and(lt(oauthClient.createdAt, sql`now() - interval '30 days'`), notExists(approved)));
}
