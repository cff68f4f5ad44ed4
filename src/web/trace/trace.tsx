import type { ComponentChildren } from 'preact';
import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { coverageOf } from '../../graph/coverage.ts';
import type { Item } from '../../graph/item.ts';
import { cellKey, riskMatrixOf, type Traced, traceRow } from '../../graph/matrices.ts';
import { estimateOf, STAGES, type Stage } from '../../projects/risk.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get } from '../route.ts';
import { RunButton } from '../run/run-button.tsx';
import { ItemLink, ItemNumber } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, type Columns, count, Empty, PagedTable, Section, Table, Tabs, Tag } from '../ui/parts.tsx';
import { type ProjectVisit, useWorkspace } from '../visit.ts';
import { RiskGrid } from './risk-grid.tsx';

const TABS = { Coverage: '/trace', 'Trace matrix': '/trace/matrix', 'Risk matrix': '/trace/risks' };

function TracePage({ tab, children }: { tab: keyof typeof TABS; children: ComponentChildren }) {
  const workspace = useWorkspace();
  return (
    <Page
      title={tab}
      heading="Trace"
      section="Trace"
      lead="Only accepted, current items count. A linked test is planned, not passed."
    >
      <Tabs
        label="Trace views"
        current={tab}
        tabs={Object.entries(TABS).map(([label, path]) => [label, projectPath(workspace, path)])}
      />
      {children}
    </Page>
  );
}

function coveragePage({ workspace, query }: ProjectVisit) {
  const { rules, gaps } = coverageOf(workspace.graph);
  const chosen = rules.find(({ id }) => id === query.get('rule'));
  const window = query.window(30);
  const path = projectPath(workspace, TABS.Coverage);
  const relevant = rules.filter((rule) => rule.applicable > 0);
  return (
    <TracePage tab="Coverage">
      {relevant.length > 0 && (
        <Table
          rows={relevant}
          columns={[
            ['Rule', ({ name }) => name],
            [
              'Covered',
              ({ name, applicable, gaps: open }) => (
                <span class="meter">
                  <progress value={applicable - open.length} max={applicable} aria-label={name} />{' '}
                  {count(applicable - open.length)} of {count(applicable)}
                </span>
              ),
              'tight',
            ],
            [
              'Gaps',
              ({ id, gaps: open }) =>
                open.length ? (
                  <a class="tag warn" href={`${withQuery(path, { rule: id })}#gaps`}>
                    {plural(open.length, 'gap')}
                  </a>
                ) : (
                  <Tag tone="good">None</Tag>
                ),
              'tight',
            ],
          ]}
        />
      )}
      <Section
        title="Gaps"
        total={(chosen?.gaps ?? gaps).length}
        actions={
          chosen && (
            <span>
              {chosen.name} · <a href={`${path}#gaps`}>Show all</a>
            </span>
          )
        }
      >
        <PagedTable
          page={pageOf(chosen?.gaps ?? gaps, window)}
          window={window}
          empty={relevant.length ? 'No gaps.' : 'Coverage appears here once the project has items.'}
          columns={[
            ['Item', ({ item }) => <ItemLink item={item} />],
            ['Gap', ({ message }) => message],
            ['Action', ({ item, actionSlug }) => <RunButton item={item} slug={actionSlug} />, 'controls'],
          ]}
        />
      </Section>
    </TracePage>
  );
}

const MOST_PER_CELL = 12;

const TraceCell = ({ traced = [] }: { traced?: Traced[] }) => (
  <span class="row">
    {traced.length === 0 && <Tag tone="warn">None</Tag>}
    {traced.slice(0, MOST_PER_CELL).map(({ item, suspect }) => (
      <span>
        <ItemNumber item={item} />
        {suspect && (
          <>
            {' '}
            <Tag tone="warn">Suspect</Tag>
          </>
        )}
      </span>
    ))}
    {traced.length > MOST_PER_CELL && <span class="muted">and {count(traced.length - MOST_PER_CELL)} more</span>}
  </span>
);

function matrixPage({ workspace: { graph }, query }: ProjectVisit) {
  const [first, ...others] = graph.project.model.traceMatrix.map((slug) => graph.project.itemType(slug));
  const window = query.window(25);
  const page = pageOf(first ? graph.inOrder(first.slug) : [], window);
  const columns: Columns<{ root: Item; cells: Traced[][] }> = others.map(({ name }, at) => [
    name,
    ({ cells }) => <TraceCell traced={cells[at]} />,
  ]);
  return (
    <TracePage tab="Trace matrix">
      <div class="matrix">
        <PagedTable
          page={{ ...page, rows: page.rows.map((root) => ({ root, cells: traceRow(graph, root) })) }}
          window={window}
          empty={
            first
              ? `The matrix has a row for each ${first.name.toLowerCase()}, and there is none yet.`
              : 'The template defines no trace matrix.'
          }
          columns={[[first?.name ?? '', ({ root }) => <ItemLink item={root} />], ...columns]}
        />
      </div>
    </TracePage>
  );
}

const STAGE_NAMES: Record<Stage, string> = { initial: 'Before controls', residual: 'After controls' };

function risksPage({ workspace, query }: ProjectVisit) {
  const { graph } = workspace;
  const {
    model: { risk },
    context,
  } = graph.project;
  if (!risk)
    return (
      <TracePage tab="Risk matrix">
        <Empty>The template defines no risk matrix.</Empty>
      </TracePage>
    );
  const matrix = riskMatrixOf(graph);
  const path = projectPath(workspace, TABS['Risk matrix']);
  const stage = STAGES.find((each) => each === query.get('stage'));
  const cell = { severity: query.get('severity'), probability: query.get('probability') };
  const risks = stage ? (matrix[stage].get(cellKey(cell)) ?? []) : graph.inOrder(risk.type);
  const window = query.window(30);
  const verdict = (item: Item, at: Stage) => {
    const estimate = estimateOf(risk, item, at);
    if (!estimate) return <span class="muted">Not estimated</span>;
    return (
      <>
        {estimate.severity}, {estimate.probability}{' '}
        <Tag tone={estimate.acceptable ? 'good' : 'bad'}>{estimate.acceptable ? 'Acceptable' : 'Not acceptable'}</Tag>
      </>
    );
  };
  return (
    <TracePage tab="Risk matrix">
      {!context.matrixConfirmed && (
        <Callout tone="warn">
          The matrix is not confirmed, so acceptability is provisional.{' '}
          <a href={projectPath(workspace, '/settings#risk-matrix')}>Confirm it</a>
        </Callout>
      )}
      <div class="pair">
        {STAGES.map((at) => (
          <div class="panel">
            <RiskGrid
              risk={risk}
              caption={STAGE_NAMES[at]}
              cell={(severity, probability, acceptable) => {
                const size = matrix[at].get(cellKey({ severity, probability }))?.length;
                const label = `${plural(size ?? 0, 'risk')}, ${acceptable ? 'acceptable' : 'not acceptable'}`;
                return (
                  size && (
                    <a href={`${withQuery(path, { stage: at, severity, probability })}#risks`} aria-label={label}>
                      {count(size)}
                    </a>
                  )
                );
              }}
            />
          </div>
        ))}
      </div>
      <p class="muted">
        Hatched cells are not acceptable. A risk with no residual estimate stays where it was.
        {matrix.unestimated.length > 0 && ` Not shown: ${plural(matrix.unestimated.length, 'risk')} with no estimate.`}
      </p>
      <Section
        title="Risks"
        total={risks.length}
        actions={
          stage && (
            <span>
              {STAGE_NAMES[stage]}: {cell.severity}, {cell.probability} · <a href={`${path}#risks`}>Show all</a>
            </span>
          )
        }
      >
        <PagedTable
          page={pageOf(risks, window)}
          window={window}
          empty="No risks here."
          columns={[
            ['Risk', (item) => <ItemLink item={item} />],
            ...STAGES.map((at): Columns<Item>[number] => [STAGE_NAMES[at], (item) => verdict(item, at), 'tight']),
          ]}
        />
      </Section>
    </TracePage>
  );
}

export const traceRoutes = [
  get(`/p/:key${TABS.Coverage}`, 'read', coveragePage),
  get(`/p/:key${TABS['Trace matrix']}`, 'read', matrixPage),
  get(`/p/:key${TABS['Risk matrix']}`, 'read', risksPage),
];
