import { buffer } from 'node:stream/consumers';
import { OPERATOR } from '../audit/append.ts';
import { createProject } from '../projects/configure.ts';
import { defaultTemplate } from '../projects/default-template.ts';
import { listProjects } from '../projects/repository.ts';
import { readTemplate } from '../projects/template.ts';
import { upgradeTemplates } from '../server/upgrade.ts';
import type { DatabaseCommand } from './command.ts';

export const projectCreate: DatabaseCommand<{ key: string; name?: string; template?: string }> = {
  name: 'project create',
  description: 'create a project',
  declare: (command) =>
    command
      .argument('<key>', 'a short name for URLs and commands, such as "pump"')
      .option('--name <name>', "the product's name")
      .option('--template <file>', 'a YAML or JSON template, instead of the default'),
  reads: ({ template }) => template,
  async run({ key, name, template: file }, { db, publicUrl }, terminal) {
    const template = file ? readTemplate(await buffer(terminal.input)) : defaultTemplate();
    await createProject(db, OPERATOR, { key, name, template });
    // The file may be a copy of an earlier default.
    await upgradeTemplates(db);
    terminal.print(`${publicUrl}/p/${key}`);
  },
};

export const projectList: DatabaseCommand<unknown> = {
  name: 'project list',
  description: 'list the projects',
  declare: () => {},
  async run(_args, { db }, terminal) {
    for (const { key, name } of await listProjects(db)) terminal.print(`${key}\t${name}`);
  },
};
