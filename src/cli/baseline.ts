import { OPERATOR } from '../audit/append.ts';
import { oneLine } from '../common/text.ts';
import { listBaselines } from '../history/baselines.ts';
import { listProjects, projectByKey } from '../projects/repository.ts';
import { createBaseline } from '../review/baseline.ts';
import type { DatabaseCommand } from './command.ts';

export const baselineCreate: DatabaseCommand<{ name: string; project: string; note?: string }> = {
  name: 'baseline create',
  description: "name a project's present state, and print its digest",
  declare: (command) =>
    command
      .argument('<name>')
      .requiredOption('--project <key>', 'the project')
      .option('--note <text>', 'what it is for'),
  async run({ project, name, note }, installation, terminal) {
    const { id } = await projectByKey(installation.db, project);
    const baseline = await createBaseline(installation, id, OPERATOR, { name, note });
    terminal.print(baseline.digest);
    terminal.note(`The baseline "${baseline.name}" names the project as it stands after change ${baseline.change}.`);
  },
};

export const baselineList: DatabaseCommand<{ project?: string }> = {
  name: 'baseline list',
  description: 'list baselines, newest first: project, name, time, person, digest and note',
  declare: (command) => command.option('--project <key>', 'only this project'),
  async run({ project }, { db }, terminal) {
    for (const { id, key } of project ? [await projectByKey(db, project)] : await listProjects(db)) {
      for (const { name, createdAt, actorName, digest, note } of await listBaselines(db, id))
        terminal.print([key, name, createdAt.toISOString(), actorName, digest, oneLine(note)].join('\t'));
    }
  },
};
