import { auditVerify } from './audit.ts';
import { backup, restore } from './backup.ts';
import { baselineCreate, baselineList } from './baseline.ts';
import type { DatabaseCommand } from './command.ts';
import { exportCommand } from './export.ts';
import { importCommand } from './import.ts';
import { projectCreate, projectList } from './project.ts';
import { tokenCreate, tokenList, tokenRevoke } from './token.ts';
import { userInvite, userReset } from './user.ts';

export const COMMANDS: DatabaseCommand[] = [
  projectCreate,
  projectList,
  tokenCreate,
  tokenList,
  tokenRevoke,
  userInvite,
  userReset,
  importCommand,
  exportCommand,
  baselineCreate,
  baselineList,
  backup,
  restore,
  auditVerify,
];
