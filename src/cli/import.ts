import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { OPERATOR } from '../audit/append.ts';
import { decodeText } from '../common/decode.ts';
import { Refusal } from '../common/errors.ts';
import { listed, quote } from '../common/text.ts';
import { parse } from '../common/validation.ts';
import { type ImportOptions, questionText } from '../exchange/answers.ts';
import { type Mapping, mappingSchema } from '../exchange/import/mapping.ts';
import { readBytes, readWorkbook } from '../exchange/read/read-file.ts';
import { previewImport, requireReady, runImport } from '../exchange/run-import.ts';
import { differences } from '../graph/content.ts';
import { labelOf, linkText } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import { projectByKey } from '../projects/repository.ts';
import { type DatabaseCommand, repeated } from './command.ts';

type Args = Omit<ImportOptions, 'fileName'> & {
  file: string;
  project: string;
  saveMapping?: string;
  dryRun?: boolean;
  json?: boolean;
};

function readMapping(path: string): Mapping {
  try {
    return parse(mappingSchema, JSON.parse(decodeText(readFileSync(path))));
  } catch (error) {
    const way = 'Write one with --save-mapping.';
    throw new Refusal('invalid_file', `Cannot use ${path} as a mapping: ${(error as Error).message} ${way}`);
  }
}

const mappingLines = ({ sheets }: Mapping): string[] =>
  sheets.flatMap(({ name, columns }) =>
    columns.map(({ letter, header, role, waiting, reason }) => {
      const column = `${name && `${name}!`}${letter} ${quote(header)}`;
      return `read ${column} as ${waiting ? `extra, not yet ${role}` : role}: ${reason}`;
    }),
  );

function planLines(plan: Plan): string[] {
  const items = plan.revised.map(({ before, after }) => {
    if (!before) return `create ${after.number} (${after.type}) ${labelOf(after)}`;
    const changed = differences(plan.project.itemType(after.type), before, after).map(({ key }) => key);
    return `update ${after.number}: ${listed(before.archived === after.archived ? changed : [...changed, 'archived'])}`;
  });
  const links = [...plan.linkChanges.values()].map(
    ({ kind, link }) => `${kind === 'removed' ? 'unlink' : 'link'} ${linkText(plan, link)}`,
  );
  return [...items, ...links];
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
      .option('--header-row <number>', 'the row that holds the headers, or 0 for none')
      .option('--map <rule>', "'Column=field' or 'Column:value=choice'; may be repeated", repeated)
      .option(
        '--ranks <least..worst>',
        "what numbers on a risk scale mean: '1..5' or 'severity=5..1'; may be repeated",
        repeated,
      )
      .option(
        '--continued-rows <how>',
        'rows that continue an item are "joined" to it, "separate" items, or "never" that',
      )
      .option('--key <column>', 'the column that identifies rows without an id')
      .option('--prefix <text>', 'put this before every id in the file')
      .option('--mapping <file>', 'read the file as this saved mapping says', readMapping)
      .option('--save-mapping <file>', 'write how the file was read, as JSON')
      .option('--kept-mapping', 'use the mapping that was last confirmed for these headers')
      .option(
        '--settle <rule>',
        "settle a conflict: 'DI-1=file', 'DI-1=tracegate' or 'DI-1=new'; may be repeated",
        repeated,
      )
      .option('--overwrite', 'make every item as its row says, whatever was edited in Tracegate')
      .option('--encoding <name>', 'for text that is not Unicode or Windows-1252, such as windows-1250')
      .option('--delimiter <character>', 'the CSV separator, or "tab"')
      .option('--dry-run', 'show the mapping and the plan, and change nothing')
      .option('--json', 'print the result as JSON'),
  reads: ({ file }) => file,
  writes: ({ saveMapping }) => (saveMapping ? { path: saveMapping } : undefined),
  async run({ file, project, saveMapping, dryRun, json, ...given }, installation, terminal) {
    const { db, graphs } = installation;
    const { id, counter } = await projectByKey(db, project);
    const options = { ...given, fileName: basename(file) };
    const workbook = await readWorkbook(await readBytes(terminal.input), options);
    const request = { workbook, options, onProgress: terminal.note };
    const preview = dryRun
      ? await previewImport(db, await graphs.at(id, counter), request)
      : await runImport(installation, id, OPERATOR, request);
    const { plan, items, links } = requireReady(preview);
    if (saveMapping) terminal.output.write(`${JSON.stringify(preview.mapping, null, 2)}\n`);
    const warnings = [...preview.warnings, ...preview.questions.map(questionText)];
    if (json) return terminal.print(JSON.stringify({ items, links, warnings }));
    for (const warning of warnings) terminal.note(`warning: ${warning}`);
    const summary = [
      `Items: ${items.created} created, ${items.updated} updated, ${items.unchanged} unchanged.`,
      `Links: ${links.created} created, ${links.unchanged} unchanged.`,
    ];
    const details = () => [...mappingLines(preview.mapping), ...planLines(plan)];
    terminal.print((dryRun ? [...details(), ...summary, 'Dry run: nothing was changed.'] : summary).join('\n'));
  },
};
