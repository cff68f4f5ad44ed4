import { pipeline } from 'node:stream/promises';
import { Option } from 'commander';
import { exportGraph, FORMATS, type Format } from '../exchange/export/export.ts';
import { openBaseline } from '../history/workspace-at.ts';
import { projectByKey } from '../projects/repository.ts';
import type { DatabaseCommand } from './command.ts';

export const exportCommand: DatabaseCommand<{ project: string; format: Format; out: string; baseline?: string }> = {
  name: 'export',
  description: "write a project's items and links to a file",
  declare: (command) =>
    command
      .requiredOption('--project <key>', 'the project to export')
      .addOption(
        new Option('--format <format>', 'xlsx also holds the trace matrix and the risk table')
          .choices(FORMATS)
          .makeOptionMandatory(),
      )
      .option('--baseline <name>', 'the graph as it stood at this baseline')
      .requiredOption('--out <file>', 'the file to write'),
  writes: ({ out }) => ({ path: out }),
  async run({ project, format, baseline }, { db, graphs }, terminal) {
    const { id, counter } = await projectByKey(db, project);
    const source =
      baseline === undefined
        ? { graph: await graphs.at(id, counter) }
        : await openBaseline({ db, graphs }, id, baseline);
    await pipeline(await exportGraph(source, format), terminal.output, { end: false });
  },
};
