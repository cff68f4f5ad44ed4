import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { and, eq, inArray } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import { fold } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { account, twoFactor, user } from '../db/schema/auth.ts';
import { accessChange } from './access-change.ts';
import type { Auth } from './auth.ts';
import { endSignIns, noteAccountEvent, type Person } from './people.ts';

export const MIN_PASSWORD_LENGTH = 10;
export const MAX_PASSWORD_LENGTH = 128;

/** better-auth's name for a password among a person's ways of signing in. */
export const PASSWORD_PROVIDER = 'credential';

export function hashedPassword(password: string): Promise<string> {
  if (password.length >= MIN_PASSWORD_LENGTH && password.length <= MAX_PASSWORD_LENGTH) return hashPassword(password);
  throw new Refusal('invalid_input', `A password needs ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`);
}

export async function addPassword(db: Database, userId: string, password: string): Promise<void> {
  await db.orm
    .insert(account)
    .values({ id: randomUUID(), userId, providerId: PASSWORD_PROVIDER, accountId: userId, password });
}

/** A person's stored password, once any reset in progress has ended. */
export async function storedPassword(
  db: Database,
  email: string,
): Promise<{ id: string; hash: string | null } | undefined> {
  const owner = db.orm
    .select({ id: user.id })
    .from(user)
    .where(eq(user.email, fold(email)));
  const [row] = await db.orm
    .select({ id: account.id, hash: account.password })
    .from(account)
    .where(and(inArray(account.userId, owner), eq(account.providerId, PASSWORD_PROVIDER)))
    .for('share');
  return row;
}

/** Changes a password and ends the person's sign-ins in one step. `then` runs before any reset can follow. */
export async function changePassword(
  { db, auth }: { db: Database; auth: Auth },
  person: Person,
  passwords: { current: string; next: string },
  then: () => Promise<void>,
): Promise<void> {
  const wrong = new Refusal('sign_in_failed', 'That is not your current password.');
  const password = await hashedPassword(passwords.next);
  const { verify } = (await auth.$context).password;
  const { id, hash } = (await storedPassword(db, person.email)) ?? {};
  if (!id || !hash || !(await verify({ hash, password: passwords.current }))) throw wrong;
  await accessChange(db, async () => {
    const unchanged = and(eq(account.id, id), eq(account.password, hash));
    if ((await db.orm.update(account).set({ password }).where(unchanged).returning()).length === 0) throw wrong;
    await endSignIns(db, person);
    await noteAccountEvent(db, person, 'account.password-changed');
    await then();
  });
}

/** Leaves the person with this password alone: a reset must also shut out whoever had taken the account over. */
export async function resetCredentials(db: Database, person: Person, password: string): Promise<void> {
  for (const table of [account, twoFactor]) await db.orm.delete(table).where(eq(table.userId, person.id));
  await endSignIns(db, person);
  await db.orm.update(user).set({ twoFactorEnabled: false }).where(eq(user.id, person.id));
  await addPassword(db, person.id, password);
  await noteAccountEvent(db, person, 'account.reset');
}
