import type { Page, Window } from '../../common/paging.ts';
import { clip } from '../../common/text.ts';
import type { Graph } from '../../graph/graph.ts';
import { reviewPath, STATUSES, type Status } from '../../proposals/batch.ts';
import type { BatchSummary } from '../../proposals/repository.ts';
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
  { actionName, sourceItemId }: Pick<BatchSummary, 'actionName' | 'sourceItemId'>,
): string {
  return [actionName ?? 'Proposed changes', graph.find(sourceItemId ?? '')?.number].filter(Boolean).join(' · ');
}

function CountTags({ cards, flaggedCards, skipped }: BatchSummary) {
  const present = STATUSES.filter((status) => cards[status] > 0);
  return (
    <span class="row">
      {present.length === 0 && <Tag>Nothing to propose</Tag>}
      {present.map((status) => (
        <Tag tone={STATUS_TONES[status]}>
          {cards[status]} {status}
        </Tag>
      ))}
      {flaggedCards > 0 && <Tag tone="warn">{flaggedCards} flagged</Tag>}
      {skipped > 0 && <Tag tone="bad">{skipped} skipped</Tag>}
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
        ['Cards', (batch) => <CountTags {...batch} />],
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
