import { Option } from 'commander';
import { OPERATOR } from '../audit/append.ts';
import { issueInvitation, issueReset } from '../identity/one-time-links.ts';
import { ROLES, type Role } from '../identity/principal.ts';
import { projectByKey } from '../projects/repository.ts';
import type { DatabaseCommand } from './command.ts';

export const userInvite: DatabaseCommand<{ email: string; project: string; role: Role }> = {
  name: 'user invite',
  description: 'print a one-time invitation link',
  declare: (command) =>
    command
      .argument('<email>')
      .requiredOption('--project <key>', 'the project to join')
      .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).makeOptionMandatory()),
  async run({ email, project, role }, { db, publicUrl }, terminal) {
    terminal.print(
      publicUrl + (await issueInvitation(db, OPERATOR, (await projectByKey(db, project)).id, email, role)),
    );
  },
};

export const userReset: DatabaseCommand<{ email: string }> = {
  name: 'user reset',
  description: 'print a one-time link where a person sets a new password',
  declare: (command) => command.argument('<email>'),
  async run({ email }, { db, publicUrl }, terminal) {
    terminal.print(publicUrl + (await issueReset(db, OPERATOR, email)));
  },
};
