// Set-up, invitation and reset links: the only ways to gain an account, a membership or a new password.
import { randomUUID } from 'node:crypto';
import { and, desc, eq, gt, sql } from 'drizzle-orm';
import { type Actor, audit, INSTANCE_CHAIN } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { isUuid, sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { oneTimeLinks } from '../db/schema/identity.ts';
import { projects } from '../db/schema/projects.ts';
import { accessChange } from './access-change.ts';
import { revokeGrantsOf } from './grants.ts';
import { linkIsBacked } from './lapsed-access.ts';
import { roleOf, setRole } from './members.ts';
import { addPassword, hashedPassword, resetCredentials } from './passwords.ts';
import {
  createPerson,
  emailAddress,
  hasInstanceAdmin,
  type Person,
  personByEmail,
  refuseDeactivated,
  requirePerson,
} from './people.ts';
import { higherRole, type Role } from './principal.ts';
import { randomSecret } from './secrets.ts';

export type OneTimeLink = typeof oneTimeLinks.$inferSelect;
type Purpose = OneTimeLink['purpose'];

const HOURS_VALID: Record<Purpose, number> = { setup: 24, invitation: 7 * 24, reset: 24 };

async function issue(db: Database, link: Pick<OneTimeLink, 'purpose'> & Partial<OneTimeLink>): Promise<string> {
  const secret = randomSecret();
  const expiresAt = new Date(Date.now() + HOURS_VALID[link.purpose] * 3_600_000);
  await db.orm.insert(oneTimeLinks).values({ ...link, id: randomUUID(), secretHash: sha256(secret), expiresAt });
  return `/${link.purpose}/${secret}`;
}

/** The path of a set-up link, until the first instance administrator exists. */
export async function issueSetup(db: Database): Promise<string | undefined> {
  return (await hasInstanceAdmin(db)) ? undefined : issue(db, { purpose: 'setup' });
}

export function issueInvitation(
  db: Database,
  actor: Actor,
  projectId: string,
  address: string,
  role: Role,
): Promise<string> {
  const email = emailAddress(address);
  return accessChange(db, async () => {
    refuseDeactivated(await personByEmail(db, email));
    await db.orm.delete(oneTimeLinks).where(and(eq(oneTimeLinks.projectId, projectId), eq(oneTimeLinks.email, email)));
    await audit(db, projectId, actor, [{ event: 'member.invited', subject: email, after: { role } }]);
    return issue(db, { purpose: 'invitation', projectId, email, role, issuedBy: actor.id });
  });
}

export function issueReset(db: Database, actor: Actor, address: string): Promise<string> {
  return accessChange(db, async () => {
    const person = await requirePerson(db, address);
    const { email } = person;
    refuseDeactivated(person);
    await db.orm.delete(oneTimeLinks).where(and(eq(oneTimeLinks.purpose, 'reset'), eq(oneTimeLinks.email, email)));
    await audit(db, INSTANCE_CHAIN, actor, [{ event: 'account.reset-issued', subject: email }]);
    return issue(db, { purpose: 'reset', email, issuedBy: actor.id });
  });
}

const usable = and(gt(oneTimeLinks.expiresAt, sql`now()`), linkIsBacked);

export async function listInvitations(db: Database, projectId: string, window: Window): Promise<Page<OneTimeLink>> {
  const where = and(eq(oneTimeLinks.projectId, projectId), usable);
  const query = db.orm.select().from(oneTimeLinks).where(where).orderBy(desc(oneTimeLinks.createdAt));
  return {
    rows: await query.offset(window.offset).limit(window.limit),
    total: await db.orm.$count(oneTimeLinks, where),
  };
}

export function withdrawInvitation(db: Database, actor: Actor, projectId: string, id: string): Promise<void> {
  return accessChange(db, async () => {
    const where = and(eq(oneTimeLinks.projectId, projectId), eq(oneTimeLinks.id, id));
    const [link] = isUuid(id) ? await db.orm.delete(oneTimeLinks).where(where).returning() : [];
    if (!link) throw new Refusal('not_found', 'That invitation has been used or withdrawn already.');
    await audit(db, projectId, actor, [{ event: 'member.invitation-withdrawn', subject: link.email ?? '' }]);
  });
}

const SPENT: Record<Purpose, string> = {
  setup: 'This set-up link has expired, or Tracegate is set up already. Until it is, each start prints a new one.',
  invitation: 'This invitation has expired, or was used or withdrawn. Ask a project admin for a new one.',
  reset:
    "This reset link has expired or was used, or the account's password or standing has changed since. Ask an instance administrator for a new one.",
};

export async function openLink(db: Database, purpose: Purpose, secret: string) {
  const [found] = await db.orm
    .select({ link: oneTimeLinks, project: { key: projects.key, name: projects.name } })
    .from(oneTimeLinks)
    .leftJoin(projects, eq(projects.id, oneTimeLinks.projectId))
    .where(and(eq(oneTimeLinks.secretHash, sha256(secret)), eq(oneTimeLinks.purpose, purpose), usable));
  if (found && !(purpose === 'setup' && (await hasInstanceAdmin(db)))) return { ...found.link, project: found.project };
  throw new Refusal('link_expired', SPENT[purpose]);
}

function redeem<T>(db: Database, purpose: Purpose, secret: string, use: (link: OneTimeLink) => Promise<T>): Promise<T> {
  return accessChange(db, async () => {
    const link = await openLink(db, purpose, secret);
    await db.orm.delete(oneTimeLinks).where(eq(oneTimeLinks.id, link.id));
    return use(link);
  });
}

/** The link is checked first, so that nobody without one can keep the server hashing. */
async function hashedFor(db: Database, purpose: Purpose, secret: string, password: string): Promise<string> {
  await openLink(db, purpose, secret);
  return hashedPassword(password);
}

export async function redeemSetup(
  db: Database,
  secret: string,
  form: { name: string; email: string; password: string },
): Promise<Person> {
  const email = emailAddress(form.email);
  const password = await hashedFor(db, 'setup', secret, form.password);
  return redeem(db, 'setup', secret, async () => {
    const person = await createPerson(db, { name: form.name, email, instanceAdmin: true });
    await addPassword(db, person.id, password);
    return person;
  });
}

async function join(db: Database, { projectId, role }: OneTimeLink, person: Person): Promise<Person> {
  if (!projectId || !role) throw new Error('An invitation names a project and a role');
  await setRole(db, person, projectId, person, higherRole(role, await roleOf(db, projectId, person.id)));
  return person;
}

/** Makes the invited person's account. `addCredential` gives it a way to sign in. */
export function joinAsNewPerson(
  db: Database,
  secret: string,
  name: string,
  addCredential: (userId: string) => Promise<void>,
): Promise<Person> {
  return redeem(db, 'invitation', secret, async (link) => {
    const person = await createPerson(db, { name, email: link.email ?? '' });
    await addCredential(person.id);
    return join(db, link, person);
  });
}

export async function joinWithPassword(
  db: Database,
  secret: string,
  form: { name: string; password: string },
): Promise<Person> {
  const password = await hashedFor(db, 'invitation', secret, form.password);
  return joinAsNewPerson(db, secret, form.name, (userId) => addPassword(db, userId, password));
}

/** Emails are unverified, so it is holding the link while signed in that earns the membership. */
export function joinSignedIn(db: Database, secret: string, person: Person): Promise<Person> {
  return redeem(db, 'invitation', secret, async (link) => {
    if (link.email === person.email) return join(db, link, person);
    throw new Refusal(
      'forbidden',
      `This invitation is for ${link.email}, and you are signed in as ${person.email}. Sign out, then open it again.`,
    );
  });
}

export async function redeemReset(db: Database, secret: string, newPassword: string): Promise<Person> {
  const password = await hashedFor(db, 'reset', secret, newPassword);
  return redeem(db, 'reset', secret, async (link) => {
    const person = await requirePerson(db, link.email ?? '');
    await resetCredentials(db, person, password);
    await revokeGrantsOf(db, person, person.id);
    return person;
  });
}
