import { basename } from 'node:path';
import { OPERATOR } from '../audit/append.ts';
import { listed } from '../common/text.ts';
import { type Imported, runImport } from '../exchange/import/import.ts';
import type { ImportOptions } from '../exchange/import/options.ts';
import { readBytes, readWorkbook } from '../exchange/read/read-file.ts';
import { differences } from '../graph/content.ts';
import { labelOf, linkText } from '../graph/item.ts';
import { projectByKey } from '../projects/repository.ts';
import { type DatabaseCommand, repeated } from './command.ts';

type Args = Omit<ImportOptions, 'fileName'> & { file: string; project: string; dryRun?: boolean; json?: boolean };

function planLines({ plan }: Imported): string[] {
  const items = [...plan.itemChanges.values()].map(({ before, after }) => {
    if (!before) return `create ${after.number} (${after.type}) ${labelOf(after)}`;
    return `update ${after.number}: ${listed(differences(plan.project.itemType(after.type), before, after).map(({ key }) => key))}`;
  });
  return [
    ...items,
    ...[...plan.linkChanges.values()].map(
      ({ kind, link }) => `${kind === 'removed' ? 'unlink' : 'link'} ${linkText(plan, link)}`,
    ),
  ];
}

export const importCommand: DatabaseCommand<Args> = {
  name: 'import',
  description: 'import items and links from CSV, XLSX, ReqIF or ReqIFZ, all or nothing',
  declare: (command) =>
    command
      .argument('<file>')
      .requiredOption('--project <key>', 'the project to import into')
      .option('--type <slug>', 'the item type of rows that name none')
      .option('--sheet <name>', 'only this sheet')
      .option('--map <rule>', "'Column=field' or 'Column:value=choice'; may be repeated", repeated)
      .option('--key <column>', 'the column that identifies rows without an id')
      .option('--prefix <text>', 'put this before every id in the file')
      .option('--overwrite', 'replace items that were edited in Tracegate since their last import')
      .option('--encoding <name>', 'for text that is not Unicode or Windows-1252, such as windows-1250')
      .option('--delimiter <character>', 'the CSV separator, or "tab"')
      .option('--dry-run', 'show the plan and change nothing')
      .option('--json', 'print the result as JSON'),
  reads: ({ file }) => file,
  async run({ file, project, dryRun = false, json, ...given }, installation, terminal) {
    const projectId = (await projectByKey(installation.db, project)).id;
    const options = { ...given, fileName: basename(file) };
    const workbook = await readWorkbook(await readBytes(terminal.input), options);
    const imported = await runImport(installation, {
      projectId,
      actor: OPERATOR,
      workbook,
      options,
      dryRun,
      onProgress: terminal.note,
    });
    const { items, links, warnings } = imported;
    if (json) return terminal.print(JSON.stringify({ items, links, warnings }));
    for (const warning of warnings) terminal.note(`warning: ${warning}`);
    const summary = [
      `Items: ${items.created} created, ${items.updated} updated, ${items.unchanged} unchanged.`,
      `Links: ${links.created} created, ${links.unchanged} unchanged.`,
    ];
    terminal.print(
      (dryRun ? [...planLines(imported), ...summary, 'Dry run: nothing was changed.'] : summary).join('\n'),
    );
  },
};
