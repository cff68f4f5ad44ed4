import { randomUUID } from 'node:crypto';
import { and, eq, isNull, ne } from 'drizzle-orm';
import { z } from 'zod';
import { type Actor, audit, INSTANCE_CHAIN } from '../audit/append.ts';
import type { EventName } from '../audit/events.ts';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { fold, quote } from '../common/text.ts';
import { parse, textUpTo } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { account, session, user, verification } from '../db/schema/auth.ts';
import { oneTimeLinks } from '../db/schema/identity.ts';
import { accessChange } from './access-change.ts';
import { changeOfStanding } from './lapsed-access.ts';

export type Person = typeof user.$inferSelect;

export const emailAddress = (email: string): string =>
  parse(z.email(`${quote(email)} is not an email address`).max(254), fold(email));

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

export function refuseDeactivated(person: Person | undefined): void {
  if (!person?.deactivatedAt) return;
  throw new Refusal('conflict', `${person.email} is deactivated. An instance administrator can reactivate them first.`);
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
  const { name } = parse(z.object({ name: textUpTo(120).min(1) }), details);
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

/** Ends the person's sessions, and whatever could start one without their present password. */
export async function endSignIns(db: Database, { id, email }: Person): Promise<void> {
  await db.orm.delete(session).where(eq(session.userId, id));
  // This is how better-auth keeps a sign-in that is waiting for its second step.
  await db.orm.delete(verification).where(eq(verification.value, id));
  await db.orm.delete(oneTimeLinks).where(and(eq(oneTimeLinks.purpose, 'reset'), eq(oneTimeLinks.email, email)));
}

export const noteAccountEvent = (db: Database, person: Person, event: EventName<'account'>): Promise<unknown> =>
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
  return changeOfStanding(db, actor, async () => {
    const person = await requirePerson(db, email);
    const before = { active: !person.deactivatedAt, instanceAdmin: person.instanceAdmin };
    const after = { ...before, ...change };
    const otherAdmins = and(eq(user.instanceAdmin, true), isNull(user.deactivatedAt), ne(user.id, person.id));
    if (before.instanceAdmin && !(after.active && after.instanceAdmin) && !(await db.orm.$count(user, otherAdmins))) {
      throw new Refusal('conflict', 'This is the last instance administrator. Appoint another first.');
    }
    const deactivatedAt = after.active ? null : (person.deactivatedAt ?? new Date());
    await db.orm.update(user).set({ deactivatedAt, instanceAdmin: after.instanceAdmin }).where(eq(user.id, person.id));
    if (!after.active) await endSignIns(db, person);
    await audit(db, INSTANCE_CHAIN, actor, [{ event: 'account.changed', subject: person.email, before, after }]);
  });
}
