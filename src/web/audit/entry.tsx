import { reviewPath } from '../../proposals/batch.ts';
import type { ReadEntry } from '../../records/reading.ts';
import { Tag, Why } from '../ui/parts.tsx';
import { ChangedValues } from '../ui/values.tsx';
import { useVisit } from '../visit.ts';

const MOST_UNFOLDED = 6;

/** An entry as a sentence, with its reason and the values that it touched. */
export function Entry({ entry: { sentence, email, reason, batchId, event, values } }: { entry: ReadEntry }) {
  const key = useVisit().workspace?.graph.project.key;
  const isEdit = values.some(({ before }) => before !== undefined);
  return (
    <div class="stack entry">
      <p>
        <bdi title={email}>{sentence}</bdi>{' '}
        {batchId && key && (
          <a href={reviewPath(key, batchId)}>
            {/^(item|link)\./.test(event) ? <Tag tone="info">Proposed by AI</Tag> : 'The batch'}
          </a>
        )}
      </p>
      {reason && <Why>{reason}</Why>}
      {isEdit && values.length <= MOST_UNFOLDED ? (
        <ChangedValues values={values} />
      ) : (
        values.length > 0 && (
          <details>
            <summary class="muted">{isEdit ? 'What changed' : 'What it said'}</summary>
            <ChangedValues values={values} />
          </details>
        )
      )}
    </div>
  );
}
