import { attempt, Refusal } from '../../common/errors.ts';
import { clip, plural } from '../../common/text.ts';
import { readAnswer } from '../../proposals/answer.ts';
import type { LoadedBatch } from '../../proposals/repository.ts';
import { projectPath } from '../paths.ts';
import { useWorkspace } from '../visit.ts';

/** A descriptor that could not be read, so nothing about its shape is certain. */
function asWritten(descriptor: unknown): string {
  const lines = Object.entries(descriptor ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return clip(typeof descriptor === 'object' ? lines.join('\n') : String(descriptor), 2000);
}

/** What the model wrote that became no card. It comes first, since the cards may lean on it. */
export function Skipped({ batch }: { batch: LoadedBatch }) {
  const workspace = useWorkspace();
  const { skipped, rawAnswer, briefId, route, userId } = batch;
  if (skipped.length === 0) return null;
  const answer = attempt(() => readAnswer(rawAnswer));
  return (
    <details class="callout bad" id="skipped">
      <summary>{plural(skipped.length, 'part')} of the answer could not become a card, and cannot be accepted</summary>
      <ul class="skipped">
        {skipped.map(({ index, message }) => (
          <li>
            <strong>{message}</strong>
            {!(answer instanceof Refusal) && <pre class="quoted">{asWritten(answer.descriptors[index])}</pre>}
          </li>
        ))}
      </ul>
      {route === 'pasted' && userId === workspace.principal.id && (
        <p>
          <a href={projectPath(workspace, `/briefs/${briefId}`)}>Paste a corrected answer</a>
        </p>
      )}
    </details>
  );
}
