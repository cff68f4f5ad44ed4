import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { cellKey, NOT_ESTIMATED, riskMatrixOf } from '../../coverage/risk-matrix.ts';
import type { Item } from '../../graph/item.ts';
import { estimateOf, STAGE_NAMES, STAGES, type Stage, standingOf } from '../../projects/risk.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get } from '../route.ts';
import { ItemLink, Verdict } from '../ui/item.tsx';
import { Callout, type Columns, count, Empty, PagedTable, Section } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { RiskGrid } from './risk-grid.tsx';
import { TABS, TracePage } from './trace-page.tsx';

function risksPage({ workspace, query }: ProjectVisit) {
  const { graph } = workspace;
  const {
    structure: { risk },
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
  const risks = stage
    ? (matrix[stage].get(cell.severity ? cellKey(cell) : NOT_ESTIMATED) ?? [])
    : graph.inOrder(risk.type);
  const window = query.window(30);
  const verdict = (item: Item, at: Stage) => {
    const standing = standingOf(risk, item, at);
    const estimate = estimateOf(risk, item, at);
    const stated = [risk[at].severity, risk[at].probability].map((key) => item.fields[key] ?? 'not given').join(', ');
    return (
      <>
        <Verdict estimate={standing} />
        {standing && <p class="muted">{estimate ? stated : 'No residual estimate'}</p>}
      </>
    );
  };
  const offGrid = (at: Stage) => {
    const size = matrix[at].get(NOT_ESTIMATED)?.length;
    return (
      size && (
        <a class="tag warn" href={`${withQuery(path, { stage: at })}#risks`}>
          {plural(size, 'risk')} not estimated
        </a>
      )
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
            {offGrid(at)}
          </div>
        ))}
      </div>
      <p class="muted">
        Hatched cells are not acceptable. A risk with no probability is placed at the worst one, and a risk with no
        residual estimate stays where it was.
      </p>
      <Section
        title="Risks"
        total={risks.length}
        actions={
          stage && (
            <span>
              {STAGE_NAMES[stage]}: {cell.severity ? `${cell.severity}, ${cell.probability}` : 'not estimated'} ·{' '}
              <a href={`${path}#risks`}>Show all</a>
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

export const riskRoutes = [get(`/p/:key${TABS['Risk matrix']}`, 'read', risksPage)];
