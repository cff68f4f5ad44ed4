import { pageOf } from '../../common/paging.ts';
import type { Gap } from '../../coverage/gaps.ts';
import { matrixColumns } from '../../coverage/matrix-columns.ts';
import { rowHeadsOf } from '../../coverage/matrix-rows.ts';
import { HEAD_COLUMNS, type TraceCell, type TraceRow, traceRows } from '../../coverage/trace-matrix.ts';
import { get } from '../route.ts';
import { ItemLink, ItemNumber } from '../ui/item.tsx';
import { type Columns, count, PagedTable, Tag } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { TABS, TracePage } from './trace-page.tsx';

const MOST_ITEMS = 12;
const MOST_GAPS = 3;

const More = ({ total, shown }: { total: number; shown: number }) =>
  total > shown ? <span class="muted">and {count(total - shown)} more</span> : null;

const Gaps = ({ gaps, named }: { gaps: Gap[]; named?: boolean }) => (
  <>
    {gaps.slice(0, MOST_GAPS).map(({ item, message }) => (
      <p class="gap">
        <Tag tone="warn">Gap</Tag> {named && `${item.number}: `}
        {message}
      </p>
    ))}
    <More total={gaps.length} shown={MOST_GAPS} />
  </>
);

function Cell({ cell: { traced, gaps, note }, titled }: { cell: TraceCell; titled: boolean }) {
  const Name = titled ? ItemLink : ItemNumber;
  return (
    <>
      {traced.slice(0, MOST_ITEMS).map(({ item, suspect }) => (
        <p>
          <Name item={item} /> {suspect && <Tag tone="warn">Suspect</Tag>}
        </p>
      ))}
      <More total={traced.length} shown={MOST_ITEMS} />
      {(note || traced.length + gaps.length === 0) && <p class="muted">{note ?? '–'}</p>}
      <Gaps gaps={gaps} />
    </>
  );
}

function matrixPage({ workspace: { graph }, query }: ProjectVisit) {
  const types = matrixColumns(graph.project);
  const window = query.window(50);
  const { rows: heads, total } = pageOf(rowHeadsOf(graph), window);
  const columns: Columns<TraceRow> = types.map(({ name }, at) => [
    name,
    ({ cells }) => <Cell cell={cells[at] as TraceCell} titled={at < HEAD_COLUMNS} />,
  ]);
  return (
    <TracePage tab="Trace matrix">
      <div class="matrix">
        <PagedTable
          page={{ rows: traceRows(graph, heads), total }}
          window={window}
          empty={
            types.length
              ? 'The matrix appears here once the project has items.'
              : 'The template defines no trace matrix.'
          }
          columns={[
            ...columns,
            ['Other gaps', ({ otherGaps }) => otherGaps.length > 0 && <Gaps gaps={otherGaps} named />],
          ]}
        />
      </div>
    </TracePage>
  );
}

export const matrixRoutes = [get(`/p/:key${TABS['Trace matrix']}`, 'read', matrixPage)];
