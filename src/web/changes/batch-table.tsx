import type { Page, Window } from '../../common/paging.ts';
import { clip } from '../../common/text.ts';
import type { Graph } from '../../graph/graph.ts';
import { type Batch, reviewPath, STATUSES, type Status } from '../../proposals/batch.ts';
import type { BatchSummary, Counts } from '../../proposals/repository.ts';
import { PagedTable, Tag, Time, type Tone } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';

export const STATUS_TONES: Record<Status, Tone> = {
  pending: 'info',
  accepted: 'good',
  dismissed: 'neutral',
  superseded: 'neutral',
};

export function batchTitle(
  graph: Graph,
  { actionSlug, sourceItemId }: Pick<Batch, 'actionSlug' | 'sourceItemId'>,
): string {
  const action =
    graph.project.actions.find(({ slug }) => slug === actionSlug)?.name ?? actionSlug ?? 'Proposed changes';
  const source = graph.find(sourceItemId ?? '');
  return source ? `${action} · ${source.number}` : action;
}

function CountTags({ counts, flagged = 0 }: { counts: Counts; flagged?: number }) {
  const present = STATUSES.filter((status) => counts[status] > 0);
  return (
    <span class="row">
      {present.length === 0 && <Tag>Nothing to propose</Tag>}
      {present.map((status) => (
        <Tag tone={STATUS_TONES[status]}>
          {counts[status]} {status}
        </Tag>
      ))}
      {flagged > 0 && <Tag tone="warn">{flagged} flagged</Tag>}
    </span>
  );
}

export function BatchTable(props: { page: Page<BatchSummary>; window: Window; name?: string; empty: string }) {
  const { graph } = useWorkspace();
  return (
    <PagedTable
      {...props}
      columns={[
        [
          'Batch',
          (batch) => (
            <>
              <a class="strong" href={reviewPath(graph.project.key, batch.id)}>
                {batchTitle(graph, batch)}
              </a>
              <p class="muted">{clip(batch.summary, 160)}</p>
            </>
          ),
        ],
        ['Proposals', (batch) => <CountTags {...batch} />],
        [
          'Asked by',
          ({ askedBy, createdAt }) => (
            <>
              {askedBy}
              <p class="muted">
                <Time at={createdAt} />
              </p>
            </>
          ),
          'tight',
        ],
      ]}
    />
  );
}
