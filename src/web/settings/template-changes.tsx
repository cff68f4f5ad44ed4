// What another template would change, part by part, and the form that takes over the parts that are ticked.
import { canonicalJson } from '../../audit/append.ts';
import { attempt, Refusal } from '../../common/errors.ts';
import { pageOf } from '../../common/paging.ts';
import { plural, sha256 } from '../../common/text.ts';
import { loadUpload } from '../../exchange/uploads.ts';
import { fitted, movedVerdicts } from '../../graph/template-fit.ts';
import { can } from '../../identity/principal.ts';
import { defaultTemplate } from '../../projects/default-template.ts';
import { STAGE_NAMES } from '../../projects/risk.ts';
import { readTemplate, writeYaml } from '../../projects/template.ts';
import { changesOffered, type Offered } from '../../projects/template-history.ts';
import {
  acceptableCells,
  changesBetween,
  isMatrix,
  mergeTemplates,
  ORDER,
  type PartChange,
} from '../../projects/template-merge.ts';
import type { Template } from '../../projects/template-schema.ts';
import { changeTemplate } from '../../review/configure.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { WordDiff } from '../ui/diff.tsx';
import { Check } from '../ui/fields.tsx';
import { Form, LinkButton, Submit } from '../ui/forms.tsx';
import { ItemLink, Verdict } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, Empty, Facts, PagedTable, Section, Tag, Time } from '../ui/parts.tsx';
import { type ProjectVisit, useVisit, useWorkspace } from '../visit.ts';

const STEP_NAMES: Record<string, string> = {
  itemTypes: 'item type',
  fields: 'field',
  linkTypes: 'link type',
  rules: 'rule',
  actions: 'action',
  traceMatrix: "trace matrix's columns",
  acceptable: 'matrix',
  [ORDER]: 'order',
};

export function partName(path: string[]): string {
  const inRisk = path[0] === 'risk';
  const words = path.map((step, at) =>
    at % 2 && !inRisk && step !== ORDER ? `“${step}”` : (STEP_NAMES[step] ?? step),
  );
  return words.join(' ');
}

/** A tick stands for this very change, so it cannot apply to a part that has changed since it was shown. */
const tickName = ({ path, before, after }: PartChange) =>
  `take.${sha256(canonicalJson({ path, before, after })).slice(0, 16)}`;

const asText = (value: unknown) =>
  value === undefined ? '' : typeof value === 'string' ? value : writeYaml(value).trim();

/** The matrix reads best as the cells that change sides. */
function cellChanges({ before, after }: PartChange) {
  const [now, then] = [before, after].map(acceptableCells) as [string[], string[]];
  const only = (cells: string[], others: string[]) => cells.filter((cell) => !others.includes(cell)).join('\n');
  return (
    <Facts
      facts={[
        ['Becomes acceptable', only(then, now)],
        ['No longer acceptable', only(now, then)],
      ]}
    />
  );
}

function Part({ change, ticked }: { change: Offered; ticked: boolean }) {
  const { path, before, after, undoes } = change;
  const label = `${before === undefined ? 'Add' : after === undefined ? 'Remove' : 'Change'} the ${partName(path)}`;
  return (
    <div class="panel stack">
      <div class="row">
        {can(useWorkspace().principal, 'configure') ? (
          <Check name={tickName(change)} label={label} checked={ticked} />
        ) : (
          label
        )}
        {undoes && (
          <Tag tone="warn">
            Would undo a change by {undoes.by} {undoes.at && <Time at={undoes.at} />}
          </Tag>
        )}
      </div>
      {isMatrix(path) ? (
        cellChanges(change)
      ) : (
        <p class="prose">
          <WordDiff before={asText(before)} after={asText(after)} />
        </p>
      )}
    </div>
  );
}

function MovedVerdicts({ other }: { other: Template }) {
  const moved = movedVerdicts(useWorkspace().graph, other);
  const window = useVisit().query.window(50);
  if (moved.length === 0) return null;
  return (
    <Section title="Verdicts that its risk section would move" total={moved.length}>
      <PagedTable
        page={pageOf(moved, window)}
        window={window}
        empty=""
        columns={[
          ['Risk', ({ item }) => <ItemLink item={item} />],
          ['Estimate', ({ stage }) => STAGE_NAMES[stage], 'tight'],
          ['Now', ({ before }) => <Verdict estimate={before} />, 'labelled'],
          ['Then', ({ after }) => <Verdict estimate={after} />, 'labelled'],
        ]}
      />
    </Section>
  );
}

interface Other {
  name: string;
  template: Template;
  uploaded: boolean;
}

async function otherTemplate({ workspace, param }: ProjectVisit): Promise<Other> {
  if (!param('upload')) return { name: 'the default template', template: defaultTemplate(), uploaded: false };
  const { fileName, bytes } = await loadUpload(workspace, param('upload'));
  return { name: fileName, template: readTemplate(bytes), uploaded: true };
}

async function changesPage(visit: ProjectVisit) {
  const { workspace, req, refusal } = visit;
  const { db, graph, principal } = workspace;
  const { name, template, uploaded } = await otherTemplate(visit);
  const changes: Offered[] = uploaded
    ? await changesOffered(db, graph.project, template)
    : changesBetween(graph.project.template, template);
  const ticked = (change: Offered) => uploaded && !change.undoes;
  const newer = changes.filter(({ undoes }) => undoes).length;
  const names = new Set(changes.filter(ticked).map(tickName));
  const outcome = attempt(() =>
    fitted(
      graph,
      mergeTemplates(graph.project.template, template, (change) => names.has(tickName(change))),
    ),
  );
  return (
    <Page title={`What ${name} would change`} section="Settings" lead="Only the parts that are ticked are applied.">
      {outcome instanceof Refusal && !refusal && (
        <Callout tone="bad">
          <p class="prose">{outcome.message}</p>
        </Callout>
      )}
      {newer > 0 && (
        <Callout tone="warn">
          This file seems older than the project's template. It would undo newer work in {plural(newer, 'part')}. That
          is applied only where you tick it.
        </Callout>
      )}
      <MovedVerdicts other={template} />
      {changes.length === 0 ? (
        <Empty>Nothing: it is the same as the project's template.</Empty>
      ) : (
        <Form action={req.path}>
          {changes.map((change) => (
            <Part change={change} ticked={ticked(change)} />
          ))}
          <div class="row">
            {can(principal, 'configure') && <Submit>Apply what is ticked</Submit>}
            <LinkButton href={projectPath(workspace, '/settings')} data-discard>
              Back to Settings
            </LinkButton>
          </div>
        </Form>
      )}
    </Page>
  );
}

async function apply(visit: ProjectVisit) {
  const { workspace, form } = visit;
  const { name, template } = await otherTemplate(visit);
  const ticks = Object.keys(form.under('take.')).length;
  if (ticks === 0) return redirect(projectPath(workspace, '/settings'), 'Nothing was ticked, so nothing was changed.');
  const isTicked = (change: PartChange) => form.has(tickName(change));
  function merged(present: Template): Template {
    if (changesBetween(present, template).filter(isTicked).length === ticks)
      return mergeTemplates(present, template, isTicked);
    throw new Refusal(
      'outdated',
      'Someone else changed one of these parts while this page was open, so nothing was applied. Check them again.',
    );
  }
  await changeTemplate(workspace, merged, `From ${name}`);
  return redirect(projectPath(workspace, '/settings'), `The template is changed in ${plural(ticks, 'part')}.`);
}

export const templateChangeRoutes = [
  get('/p/:key/settings/template/default', 'read', changesPage),
  post('/p/:key/settings/template/default', 'configure', apply, changesPage),
  get('/p/:key/settings/template/uploads/:upload', 'configure', changesPage),
  post('/p/:key/settings/template/uploads/:upload', 'configure', apply, changesPage),
];
