import { differences, NO_CONTENT } from '../../graph/content.ts';
import type { Item } from '../../graph/item.ts';
import { historyOf, type Revision } from '../../graph/repository.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { Differences } from '../ui/diff.tsx';
import { Pager, Section, Tag, Time } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

function whatHappened({ archived, source }: Revision, previous?: Revision): string {
  if (previous && previous.archived !== archived) return archived ? 'Archived' : 'Restored';
  if (source === 'proposal') return 'Accepted';
  return source === 'import' ? 'Imported' : previous ? 'Edited' : 'Created';
}

export async function historySection({ workspace: { db, graph }, query }: ProjectVisit, item: Item) {
  const { project } = graph;
  const window = query.window(10, 'history');
  const { rows, total } = await historyOf(db, project.id, item, window);
  return (
    <Section title="History" total={total}>
      <ol class="timeline">
        {rows.map(({ revision, previous }) => {
          const changes = (
            <Differences changes={differences(project.itemType(item.type), previous ?? NO_CONTENT, revision)} />
          );
          return (
            <li class="stack">
              <p class="row">
                <strong>Revision {revision.revision}</strong>
                <span>
                  {whatHappened(revision, previous)} by {revision.actorName}
                </span>
                <span class="muted">
                  <Time at={revision.createdAt} />
                </span>
                {revision.batchId && (
                  <a href={reviewPath(project.key, revision.batchId)}>
                    <Tag tone="info">Proposed by AI</Tag>
                  </a>
                )}
              </p>
              {revision.reason && (
                <p class="rationale">
                  <span>Why</span> <bdi>{revision.reason}</bdi>
                </p>
              )}
              {previous ? (
                changes
              ) : (
                <details>
                  <summary>First text</summary>
                  {changes}
                </details>
              )}
            </li>
          );
        })}
      </ol>
      <Pager total={total} window={window} name="history" />
    </Section>
  );
}
