import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { and, eq, inArray, isNull, ne } from 'drizzle-orm';
import { z } from 'zod';
import { type Actor, audit, INSTANCE_CHAIN } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { fold, quote } from '../common/text.ts';
import { parse, textUpTo } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { account, session, twoFactor, user } from '../db/schema/auth.ts';
import { accessChange } from './access-change.ts';

export type Person = typeof user.$inferSelect;

export const MIN_PASSWORD_LENGTH = 10;
export const MAX_PASSWORD_LENGTH = 128;

/** better-auth's name for a password among a person's ways of signing in. */
export const PASSWORD_PROVIDER = 'credential';

export const emailAddress = (email: string): string =>
  parse(z.email(`${quote(email)} is not an email address`).max(254), fold(email));

export function hashedPassword(password: string): Promise<string> {
  if (password.length >= MIN_PASSWORD_LENGTH && password.length <= MAX_PASSWORD_LENGTH) return hashPassword(password);
  throw new Refusal('invalid_input', `A password needs ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`);
}

export async function personByEmail(db: Database, email: string): Promise<Person | undefined> {
  return (
    await db.orm
      .select()
      .from(user)
      .where(eq(user.email, fold(email)))
  )[0];
}

export async function personById(db: Database, id: string): Promise<Person | undefined> {
  return (await db.orm.select().from(user).where(eq(user.id, id)))[0];
}

export async function requirePerson(db: Database, email: string): Promise<Person> {
  const person = await personByEmail(db, email);
  if (person && !person.serviceAccount) return person;
  throw new Refusal('not_found', `Nobody has an account as ${quote(email)}. Invite them first.`);
}

export async function listPeople(db: Database, { offset, limit }: Window): Promise<Page<Person>> {
  const human = eq(user.serviceAccount, false);
  return {
    rows: await db.orm.select().from(user).where(human).orderBy(user.email).offset(offset).limit(limit),
    total: await db.orm.$count(user, human),
  };
}

export const hasInstanceAdmin = async (db: Database): Promise<boolean> =>
  (await db.orm.$count(user, eq(user.instanceAdmin, true))) > 0;

type NewPerson = Pick<Person, 'name' | 'email'> & Partial<Pick<Person, 'instanceAdmin' | 'serviceAccount'>>;

export async function createPerson(db: Database, details: NewPerson, actor?: Actor): Promise<Person> {
  const { name } = parse(z.object({ name: textUpTo(120).min(1, 'is needed') }), details);
  const [person] = await db.orm
    .insert(user)
    .values({ ...details, name, id: randomUUID() })
    .onConflictDoNothing()
    .returning();
  if (!person) {
    throw new Refusal('already_exists', `${details.email} already has an account. Sign in, then open the link again.`);
  }
  const after = { id: person.id, name, instanceAdmin: person.instanceAdmin };
  await audit(db, INSTANCE_CHAIN, actor ?? person, [{ event: 'account.created', subject: person.email, after }]);
  return person;
}

export async function addPassword(db: Database, userId: string, password: string): Promise<void> {
  await db.orm
    .insert(account)
    .values({ id: randomUUID(), userId, providerId: PASSWORD_PROVIDER, accountId: userId, password });
}

/** A person's stored password, once any reset in progress has ended. A reset gives it a new `id`. */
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

/** Leaves the person with this password alone: a reset must also shut out whoever had taken the account over. */
export async function resetCredentials(db: Database, person: Person, password: string): Promise<void> {
  for (const table of [account, session, twoFactor]) await db.orm.delete(table).where(eq(table.userId, person.id));
  await db.orm.update(user).set({ twoFactorEnabled: false }).where(eq(user.id, person.id));
  await addPassword(db, person.id, password);
  await noteAccountEvent(db, person, 'account.reset');
}

export const noteAccountEvent = (db: Database, person: Person, event: `account.${string}`): Promise<void> =>
  accessChange(db, () => audit(db, INSTANCE_CHAIN, person, [{ event, subject: person.email }]));

export async function signInMethods(db: Database, userId: string): Promise<string[]> {
  const rows = await db.orm.select({ provider: account.providerId }).from(account).where(eq(account.userId, userId));
  return rows.map((row) => row.provider);
}

export interface Standing {
  active?: boolean;
  instanceAdmin?: boolean;
}

/** Deactivates, reactivates, promotes or demotes. People are never deleted: the record names them. */
export function setStanding(db: Database, actor: Actor, email: string, change: Standing): Promise<void> {
  return accessChange(db, async () => {
    const person = await requirePerson(db, email);
    const before = { active: !person.deactivatedAt, instanceAdmin: person.instanceAdmin };
    const after = { ...before, ...change };
    const otherAdmins = and(eq(user.instanceAdmin, true), isNull(user.deactivatedAt), ne(user.id, person.id));
    if (before.instanceAdmin && !(after.active && after.instanceAdmin) && !(await db.orm.$count(user, otherAdmins))) {
      throw new Refusal('conflict', 'This is the last instance administrator. Appoint another first.');
    }
    const deactivatedAt = after.active ? null : (person.deactivatedAt ?? new Date());
    await db.orm.update(user).set({ deactivatedAt, instanceAdmin: after.instanceAdmin }).where(eq(user.id, person.id));
    if (!after.active) await db.orm.delete(session).where(eq(session.userId, person.id));
    await audit(db, INSTANCE_CHAIN, actor, [{ event: 'account.changed', subject: person.email, before, after }]);
  });
}
