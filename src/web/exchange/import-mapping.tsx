// The parts of the import form that say how the file is read.
import { pageOf } from '../../common/paging.ts';
import { capitalised, clip, listed } from '../../common/text.ts';
import { optionText, type Question } from '../../exchange/answers.ts';
import { type ColumnMapping, fieldOf, linkOf, rolesIn, type SheetMapping } from '../../exchange/import/mapping.ts';
import type { Preview } from '../../exchange/run-import.ts';
import type { Project } from '../../projects/project.ts';
import { WordDiff } from '../ui/diff.tsx';
import { Check, Checks, Input, Select, TextArea } from '../ui/fields.tsx';
import { Submit } from '../ui/forms.tsx';
import { linkWords } from '../ui/item.tsx';
import { Facts, PagedTable, Section, Tag } from '../ui/parts.tsx';
import { useVisit, useWorkspace } from '../visit.ts';
import { choiceOf, listedChoices } from './import-choices.ts';

const MOST_QUESTIONS = 20;

const ROLE_NAMES: Record<string, string> = {
  number: 'Id',
  type: 'Item type',
  link: 'Links up, of the type that fits',
  'incoming:link': 'Links down, of the type that fits',
  from: 'Link table: from',
  linkType: 'Link table: link type',
  to: 'Link table: to',
  suspect: 'Suspect links',
  stamp: "Tracegate's stamp",
  revision: 'Revision (not imported)',
  extra: 'Extra attribute',
  ignore: 'Nothing',
};

function roleName(project: Project, role: string): string {
  const { slug, inward } = linkOf(role) ?? {};
  if (slug) return `Links: ${inward ? project.linkType(slug).inverse : linkWords(slug)}`;
  const field = fieldOf(project, role);
  return field ? `Field: ${field.label}` : (ROLE_NAMES[role] ?? capitalised(role));
}

export const UpdatePreview = ({ tone }: { tone: 'plain' | 'primary' }) => (
  <p>
    <Submit tone={tone}>Update the preview</Submit>
  </p>
);

const Asked = ({ question: { text, texts = [], answers, blocks }, name }: { question: Question; name: string }) => (
  <div class={`panel stack question ${blocks ? 'needed' : ''}`}>
    <Checks
      type="radio"
      name={name}
      label={text}
      choices={answers.map(({ option, value, label }) => [choiceOf(option, value), label] as const)}
      chosen={[]}
    />
    {texts.map(({ label, here, inFile }) => (
      <Facts
        facts={[
          [`${label} in Tracegate`, <bdi>{here || '(empty)'}</bdi>],
          [`${label} in the file`, <bdi>{inFile || '(empty)'}</bdi>],
          ['The difference', here && inFile && <WordDiff before={here} after={inFile} />],
        ]}
      />
    ))}
  </div>
);

export function Questions({ questions }: { questions: Question[] }) {
  if (questions.length === 0) return null;
  const more = questions.length - MOST_QUESTIONS;
  return (
    <Section title="Questions" total={questions.length}>
      <div class="stack">
        {questions.slice(0, MOST_QUESTIONS).map((question, at) => (
          <Asked question={question} name={`choice.answer${at}`} />
        ))}
        {more > 0 && <p>The other {more} come once these are answered.</p>}
        <UpdatePreview tone={questions.some(({ blocks }) => blocks) ? 'primary' : 'plain'} />
      </div>
    </Section>
  );
}

function Reading({ column: { reason, values = {}, waiting, linksTo, linksBy } }: { column: ColumnMapping }) {
  const meanings = Object.entries(values).map(([value, meaning]) => `${clip(value, 40)} → ${meaning}`);
  const notes = [capitalised(reason), linksTo && `It names a ${linksTo}`, linksBy && `It names items by “${linksBy}”`];
  return (
    <>
      {waiting && <Tag tone="warn">An extra attribute for now</Tag>} {notes.filter(Boolean).join('. ')}.
      {meanings.length > 0 && <p class="muted">{listed(meanings, 12)}</p>}
    </>
  );
}

export function Columns({ preview: { mapping, examples } }: { preview: Preview }) {
  const { project } = useWorkspace().graph;
  const window = useVisit().query.window(40, 'columns');
  const hasSheets = mapping.sheets.length > 1;
  const rows = mapping.sheets.flatMap((sheet) => sheet.columns.map((column) => ({ sheet, column })));
  function roleMenu({ sheet, column: { letter, header, role } }: { sheet: SheetMapping; column: ColumnMapping }) {
    const subject = hasSheets ? `${sheet.name}!${header}` : header;
    const rule = (each: string) => (each === role ? '' : choiceOf('map', `${subject}=${each}`));
    const choices = rolesIn(project).map((each) => [rule(each), roleName(project, each)] as const);
    return (
      <Select name={`choice.${sheet.name}!${letter}`} label={`Read ${subject} as`} value="" choices={choices} bare />
    );
  }
  const heading = ({ sheet, column }: (typeof rows)[number]) => (
    <>
      <strong>{clip(column.header, 80)}</strong> {hasSheets && <span class="muted">in {sheet.name}</span>}
    </>
  );
  return (
    <Section title="Columns" total={rows.length}>
      <PagedTable
        page={pageOf(rows, window)}
        window={window}
        name="columns"
        empty="No table was found in this file."
        columns={[
          ['Column', heading],
          ['Example', ({ column }) => <span class="muted">{clip(examples.get(column) ?? '', 90)}</span>],
          ['Read as', roleMenu],
          ['Why', ({ column }) => <Reading column={column} />],
        ]}
      />
    </Section>
  );
}

export function Settings({ preview }: { preview?: Preview }) {
  const { query } = useVisit();
  const { itemTypes } = useWorkspace().graph.project.structure;
  const sheets = preview?.mapping.sheets ?? [];
  const said = listedChoices(query);
  const setting = (name: string, label: string, hint: string) => ({
    name,
    label,
    hint: `--${name}${hint}`,
    value: query.get(name),
  });
  // What was chosen is always among the choices, so that the form shows it even after a refusal.
  const menu = (name: string, none: string, names: string[]) => [
    ['', none] as const,
    ...[...new Set([...names, query.get(name)])].filter(Boolean),
  ];
  const type = itemTypes.find(({ slug }) => slug === query.get('type'));
  return (
    <Section title="Settings">
      <div class="panel stack">
        {said.length > 0 && (
          <Checks
            name="said"
            label="Your answers. Untick one to take it back."
            choices={said.map(
              ([option, value]) =>
                [choiceOf(option, value), optionText(option, option === 'kept-mapping' ? undefined : value)] as const,
            )}
            chosen={said.map(([option, value]) => choiceOf(option, value))}
          />
        )}
        <div class="field-grid">
          <Select
            {...setting('type', 'Item type', ': for rows that name none.')}
            value={type?.slug ?? ''}
            choices={[['', 'From the file'], ...itemTypes.map(({ slug, name }) => [slug, name] as const)]}
          />
          <Select
            {...setting('sheet', 'Sheet', '')}
            choices={menu(
              'sheet',
              'All that hold items or links',
              sheets.map(({ name }) => name),
            )}
          />
          <Input {...setting('header-row', 'Header row', ': its number, or 0 for none.')} />
          <Select
            {...setting('continued-rows', 'Rows that continue an item', '')}
            choices={[
              ['', 'As suggested'],
              ['joined', 'Join it, as steps do'],
              ['separate', 'Are items beside it, as causes are'],
              ['never', 'No row continues another'],
            ]}
          />
          <Select
            {...setting('key', 'Key column', ': identifies rows without an id.')}
            choices={menu(
              'key',
              'None',
              sheets.flatMap(({ columns }) => columns.slice(0, 100).map(({ header }) => header)),
            )}
          />
          <Input {...setting('prefix', 'Prefix', ': put before every id.')} />
          <Input {...setting('encoding', 'Encoding', ': if not Unicode or Windows-1252.')} />
          <Input {...setting('delimiter', 'Separator', ': if CSV cells are not told apart.')} />
        </div>
        <TextArea
          name="rules"
          label="More rules"
          class="mono"
          rows={2}
          hint="--map, one to a line: Category:Legal=regulatory, Likelihood:0..10=remote, Row 7=item, Hazards=risk."
        />
        <Check
          name="overwrite"
          label="Replace items with their rows, whatever was edited in Tracegate (--overwrite)"
          checked={query.has('overwrite')}
        />
        <UpdatePreview tone="plain" />
      </div>
    </Section>
  );
}
