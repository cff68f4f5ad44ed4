import { and, eq, isNotNull, isNull, ne, or, sql } from 'drizzle-orm';
import { type Actor, audit } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { fold, quote } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { user } from '../db/schema/auth.ts';
import { members, oneTimeLinks } from '../db/schema/identity.ts';
import { projects } from '../db/schema/projects.ts';
import { accessChange } from './access-change.ts';
import { changeOfStanding } from './lapsed-access.ts';
import { createPerson, type Person, personByEmail, personById } from './people.ts';
import { effectiveRole, type Principal, permissionsOf, type Role } from './principal.ts';

export interface Membership {
  projectId: string;
  key: string;
  name: string;
  counter: number;
  role: Role;
}

/** The projects that a person can open. An instance administrator is an admin of every one. */
export async function membershipsOf(db: Database, person: Person, key?: string): Promise<Membership[]> {
  const query = db.orm
    .select({
      projectId: projects.id,
      key: projects.key,
      name: projects.name,
      counter: projects.counter,
      role: members.role,
    })
    .from(projects)
    .leftJoin(members, and(eq(members.projectId, projects.id), eq(members.userId, person.id)))
    .where(
      and(
        key === undefined ? undefined : eq(projects.key, fold(key)),
        person.instanceAdmin ? undefined : eq(members.userId, person.id),
      ),
    )
    .orderBy(projects.key);
  return (await query).map((row) => ({ ...row, role: effectiveRole(person, row.role) as Role }));
}

export async function membershipIn(db: Database, person: Person, key: string): Promise<Membership> {
  const [membership] = await membershipsOf(db, person, key);
  if (membership) return membership;
  throw new Refusal(
    'not_found',
    `${person.email} is not a member of a project ${quote(key)}. A project admin can send an invitation.`,
  );
}

export const sessionPrincipal = (person: Person, { projectId, counter, role }: Membership): Principal => ({
  id: person.id,
  name: person.name,
  projectId,
  counter,
  role,
  permissions: permissionsOf(role),
  client: 'Web app',
});

/** Everyone who can open the project, with the role that holds for them. */
export async function listMembers(
  db: Database,
  projectId: string,
  window: Window,
): Promise<Page<{ person: Person; role: Role }>> {
  const query = db.orm
    .select({ person: user, role: members.role, total: sql`count(*) over ()`.mapWith(Number) })
    .from(user)
    .leftJoin(members, and(eq(members.userId, user.id), eq(members.projectId, projectId)))
    .where(or(isNotNull(members.role), and(eq(user.instanceAdmin, true), isNull(user.deactivatedAt))))
    .orderBy(user.serviceAccount, user.email);
  const rows = await query.offset(window.offset).limit(window.limit);
  return {
    rows: rows.map(({ person, role }) => ({ person, role: effectiveRole(person, role) as Role })),
    total: rows[0]?.total ?? 0,
  };
}

const theMember = (projectId: string, userId: string) =>
  and(eq(members.projectId, projectId), eq(members.userId, userId));

export async function roleOf(db: Database, projectId: string, userId: string): Promise<Role | undefined> {
  return (await db.orm.select().from(members).where(theMember(projectId, userId)))[0]?.role;
}

/** Gives a person a role, or with null takes their membership away along with their tokens and connected apps. */
export function setRole(
  db: Database,
  actor: Actor,
  projectId: string,
  person: Person,
  role: Role | null,
): Promise<void> {
  return changeOfStanding(db, actor, async () => {
    const former = await roleOf(db, projectId, person.id);
    if (former === (role ?? undefined)) return;
    if (role) {
      await db.orm
        .insert(members)
        .values({ projectId, userId: person.id, role })
        .onConflictDoUpdate({ target: [members.projectId, members.userId], set: { role } });
    } else await db.orm.delete(members).where(theMember(projectId, person.id));
    // An unused invitation would let someone who was removed or demoted walk back in.
    await db.orm
      .delete(oneTimeLinks)
      .where(and(eq(oneTimeLinks.projectId, projectId), eq(oneTimeLinks.email, person.email)));
    const event = !former ? 'member.added' : role ? 'member.changed' : 'member.removed';
    await audit(db, projectId, actor, [
      { event, subject: person.email, before: former && { role: former }, after: role && { role } },
    ]);
  });
}

/** A project admin's change to someone who is a member already. Joining takes an invitation. */
export function changeMember(
  db: Database,
  admin: Principal,
  userId: string,
  choose: (present: Role) => Role | null,
): Promise<void> {
  const { projectId } = admin;
  return accessChange(db, async () => {
    const [person, former] = [await personById(db, userId), await roleOf(db, projectId, userId)];
    if (person?.instanceAdmin) {
      throw new Refusal(
        'conflict',
        `${person.name} is an instance administrator, and so an admin of every project. Only the People page can change that.`,
      );
    }
    if (!person || !former) throw new Refusal('not_found', 'That person is not a member of this project.');
    const role = choose(former);
    if (person.serviceAccount && role && role !== 'viewer' && role !== 'author') {
      throw new Refusal('invalid_input', 'A service account can be a viewer or an author; only people decide.');
    }
    if (userId === admin.id && role !== 'admin' && !(await hasOtherAdmin(db, admin))) {
      throw new Refusal('conflict', 'You are the last admin of this project. Make someone else an admin first.');
    }
    await setRole(db, admin, projectId, person, role);
  });
}

async function hasOtherAdmin(db: Database, { projectId, id }: Principal): Promise<boolean> {
  const others = await db.orm
    .select({ id: user.id })
    .from(members)
    .innerJoin(user, eq(user.id, members.userId))
    .where(
      and(eq(members.projectId, projectId), eq(members.role, 'admin'), ne(user.id, id), isNull(user.deactivatedAt)),
    )
    .limit(1);
  return others.length > 0;
}

/** The author that owns a project's tokens when no person does. Its address is not one that can be invited. */
export function serviceAccountOf(db: Database, actor: Actor, project: { id: string; key: string }): Promise<Person> {
  const email = `service:${project.key}`;
  return accessChange(db, async () => {
    const person =
      (await personByEmail(db, email)) ??
      (await createPerson(db, { email, name: `${project.key} service account`, serviceAccount: true }, actor));
    if (!(await roleOf(db, project.id, person.id))) await setRole(db, actor, project.id, person, 'author');
    return person;
  });
}
