import { OPERATOR } from '../audit/append.ts';
import { oneLine } from '../common/text.ts';
import { createToken, listGrants, revokeGrant } from '../identity/grants.ts';
import { membershipIn, serviceAccountOf } from '../identity/members.ts';
import { requirePerson } from '../identity/people.ts';
import { projectByKey } from '../projects/repository.ts';
import type { DatabaseCommand } from './command.ts';

export const tokenCreate: DatabaseCommand<{
  project: string;
  scopes: string;
  user?: string;
  name: string;
  expires: string;
}> = {
  name: 'token create',
  description: 'print a new API token, once',
  declare: (command) =>
    command
      .requiredOption('--project <key>', 'the project that it opens')
      .requiredOption('--scopes <scopes>', '"read" or "read,generate"')
      .option('--user <email>', "its owner (default: the project's service account)")
      .option('--name <name>', 'what it is for', 'API token')
      .option('--expires <lifetime>', 'such as 90d, 12h or 30m', '90d'),
  async run({ project: key, scopes, user, name, expires }, { db }, terminal) {
    const project = await projectByKey(db, key);
    const owner = user ? await requirePerson(db, user) : await serviceAccountOf(db, OPERATOR, project);
    const { role } = await membershipIn(db, owner, key);
    const grant = {
      userId: owner.id,
      projectId: project.id,
      role,
      name,
      scopes: scopes.split(/[\s,]+/).filter(Boolean),
    };
    terminal.print(await createToken(db, OPERATOR, grant, expires));
  },
};

export const tokenList: DatabaseCommand<{ project?: string }> = {
  name: 'token list',
  description: 'list API tokens and connected apps',
  declare: (command) => command.option('--project <key>', 'only those of this project'),
  async run({ project }, { db }, terminal) {
    const projectId = project && (await projectByKey(db, project)).id;
    const { rows } = await listGrants(db, { projectId }, { offset: 0, limit: 1_000_000 });
    terminal.note(['id', 'project', 'owner', 'name', 'scopes', 'expires', 'last used'].join('\t'));
    for (const { id, projectKey, email, name, scopes, expiresAt, lastUsedAt, state } of rows) {
      const times = [
        expiresAt?.toISOString() ?? (state === 'live' ? 'when unused' : state),
        lastUsedAt?.toISOString() ?? 'never',
      ];
      terminal.print([id, projectKey, email, oneLine(name), scopes.join(','), ...times].join('\t'));
    }
  },
};

export const tokenRevoke: DatabaseCommand<{ id: string; project?: string }> = {
  name: 'token revoke',
  description: 'revoke an API token or a connected app',
  declare: (command) =>
    command.argument('<id>', 'from "token list"').option('--project <key>', 'only if it belongs to this project'),
  async run({ id, project }, { db }, terminal) {
    await revokeGrant(db, OPERATOR, { projectId: project && (await projectByKey(db, project)).id }, id);
    terminal.note('Revoked.');
  },
};
