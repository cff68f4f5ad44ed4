import { listed } from '../../common/text.ts';
import { reviewPath } from '../../proposals/batch.ts';
import type { LoadedBatch } from '../../proposals/repository.ts';
import { projectPath } from '../paths.ts';
import { ItemContent, ItemLink } from '../ui/item.tsx';
import { Facts, Time } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';

const ROUTE_NAMES = {
  client: "The client's own model",
  server: "The server's model",
  pasted: 'Pasted from a chat assistant',
};

const KEYS = [
  ['j / k', 'Next and previous card'],
  ['a', 'Accept'],
  ['e', 'Edit; Ctrl+Enter accepts the edit'],
  ['d', 'Dismiss; type a reason, or Tab to a ready one, then Enter'],
  ['u', 'Undo your latest decision'],
  ['Esc', 'Leave a form; what you typed is kept'],
  ['?', 'This list'],
] as const;

export function BatchAside({ batch }: { batch: LoadedBatch }) {
  const workspace = useWorkspace();
  const { graph } = workspace;
  const source = graph.find(batch.sourceItemId ?? '');
  const path = reviewPath(graph.project.key, batch.id);
  const usage = Object.entries(batch.usage ?? {}).filter(([, tokens]) => tokens > 0);
  return (
    <aside class="stack" aria-label="Source and provenance">
      {source && (
        <div class="panel stack">
          <p class="eyebrow">Source · {graph.project.itemType(source.type).name}</p>
          <h2>
            <ItemLink item={source} />
          </h2>
          <ItemContent type={graph.project.itemType(source.type)} content={source} most={1500} />
        </div>
      )}
      <details class="panel" id="provenance">
        <summary>Provenance</summary>
        <Facts
          facts={[
            ['Asked by', batch.askedBy],
            ['When', <Time at={batch.createdAt} />],
            ['Through', batch.client],
            [
              'Action',
              batch.actionSlug ? (
                <a href={projectPath(workspace, `/actions/${batch.actionSlug}/versions/${batch.actionVersion}`)}>
                  {batch.actionSlug}, version {batch.actionVersion}
                </a>
              ) : (
                'None: proposed without a brief'
              ),
            ],
            ['Run on', ROUTE_NAMES[batch.route]],
            [
              'Model',
              batch.model ? `${batch.model}${batch.route === 'server' ? '' : ' (as reported)'}` : 'Not reported',
            ],
            [
              'Tokens',
              usage.length > 0 &&
                listed(usage.map(([kind, tokens]) => `${tokens} ${kind.replace('_tokens', '').replaceAll('_', ' ')}`)),
            ],
            [
              'Replaces',
              batch.replacesBatchId && (
                <a href={reviewPath(graph.project.key, batch.replacesBatchId)}>An earlier batch</a>
              ),
            ],
          ]}
        />
      </details>
      <p>
        <a href={`${path}/record`}>{batch.briefId ? 'The exact brief and raw answer' : 'The raw answer'}</a>
      </p>
      <details class="panel" id="keys" hidden>
        <summary>
          Keys <kbd>?</kbd>
        </summary>
        <Facts facts={KEYS.map(([key, effect]) => [key, effect])} />
      </details>
    </aside>
  );
}
