import type { Actor } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';

export const ROLES = ['viewer', 'author', 'reviewer', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const SCOPES = ['read', 'generate'] as const;
export type Scope = (typeof SCOPES)[number];

/** The last two are not scopes, so no bearer token can ever hold them. */
export type Permission = Scope | 'decide' | 'configure';

const LEAST_ROLE: Record<Permission, Role> = {
  read: 'viewer',
  generate: 'author',
  decide: 'reviewer',
  configure: 'admin',
};

export const roleAllows = (role: Role, permission: Permission): boolean =>
  ROLES.indexOf(role) >= ROLES.indexOf(LEAST_ROLE[permission]);

/** An invitation never lowers a role. */
export const higherRole = (role: Role, other: Role = role): Role =>
  ROLES.indexOf(other) > ROLES.indexOf(role) ? other : role;

export const permissionsOf = (role: Role): Permission[] =>
  (Object.keys(LEAST_ROLE) as Permission[]).filter((permission) => roleAllows(role, permission));

/** Who is calling, in which project: the same for an API token, an OAuth token and a browser session. */
export interface Principal extends Actor {
  id: string;
  projectId: string;
  /** The project's change counter when the caller was checked. */
  counter: number;
  role: Role;
  permissions: readonly Permission[];
  /** The token's or connected app's name, for provenance. */
  client: string;
}

export const can = (principal: Principal, permission: Permission): boolean =>
  principal.permissions.includes(permission);

export function requirePermission(principal: Principal, permission: Permission): void {
  if (can(principal, permission)) return;
  throw new Refusal(
    'forbidden',
    `This needs a signed-in ${LEAST_ROLE[permission]}, and your role is ${principal.role}. Ask a project admin.`,
  );
}

/** An instance administrator can reset any account, so withholding a project from one would protect nothing. */
export const effectiveRole = (person: { instanceAdmin: boolean }, role: Role | null): Role | null =>
  person.instanceAdmin ? 'admin' : role;
