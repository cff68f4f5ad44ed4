import { can } from '../../identity/principal.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { findBrief } from '../../proposals/brief-records.ts';
import { type LoadedBatch, loadBatch } from '../../proposals/repository.ts';
import { acceptableTogether, type Card, cardsOf, isFlagged } from '../../views/cards.ts';
import { projectPath } from '../paths.ts';
import { get } from '../route.ts';
import { LinkButton, PostButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, Empty, Section } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { BatchAside } from './batch-aside.tsx';
import { batchTitle } from './batch-table.tsx';
import { ProposalCard } from './card.tsx';
import { DismissForm, positionsOf } from './card-controls.tsx';
import { Skipped } from './skipped.tsx';

async function openBatch({ workspace, param }: ProjectVisit): Promise<LoadedBatch> {
  const batch = await loadBatch(workspace.db, workspace.principal.projectId, param('batch'));
  await workspace.graphs.at(batch.projectId, batch.counter);
  return batch;
}

function BulkControls({ cards, path }: { cards: Card[]; path: string }) {
  const open = cards.filter((card) => card.pending.length > 0);
  const all = acceptableTogether(cards, () => true);
  const unflagged = acceptableTogether(cards, (card) => !isFlagged(card));
  // Each button keeps its place while cards are decided, so that none slides under the pointer.
  const button = (chosen: Card[], label: string, offered: boolean) => (
    <span class={offered ? 'bulk' : 'bulk vacant'}>
      {offered ? (
        <PostButton
          action={`${path}/all/accept`}
          values={{ position: positionsOf(chosen.flatMap((card) => card.pending)) }}
        >
          {label} ({chosen.length})
        </PostButton>
      ) : (
        <span class="button plain">&nbsp;</span>
      )}
    </span>
  );
  return (
    <div class="row controls">
      {button(unflagged, 'Accept all unflagged', unflagged.length > 0 && unflagged.length < all.length)}
      {button(all, all.length === open.length ? 'Accept all' : 'Accept all up to date', all.length > 0)}
      <DismissForm
        action={`${path}/all/dismiss`}
        proposals={open.flatMap((card) => card.pending)}
        summary="Dismiss all"
      />
    </div>
  );
}

export async function batchPage(visit: ProjectVisit) {
  const { workspace } = visit;
  const { graph, principal } = workspace;
  const batch = await openBatch(visit);
  const cards = await cardsOf(workspace, batch.proposals);
  const path = reviewPath(graph.project.key, batch.id);
  const decided = cards.filter((card) => card.pending.length === 0).length;
  const { cautions } = graph.project;
  return (
    <Page title={batchTitle(graph, batch)} section="Changes" lead={batch.summary}>
      {cautions.length > 0 && (
        <Callout tone="warn">
          {cautions.join(' ')} <a href={projectPath(workspace, '/settings')}>Open the settings</a>
        </Callout>
      )}
      <Skipped batch={batch} />
      <div class="split">
        <BatchAside batch={batch} />
        <section id="review" class="stack" aria-labelledby="review-title">
          <div class="review-bar" id="review-bar">
            <h2 id="review-title">
              {decided} of {cards.length} decided
            </h2>
            <progress value={decided} max={cards.length || 1} aria-labelledby="review-title" />
            {decided === cards.length && (
              <LinkButton href={projectPath(workspace, '/changes')}>Back to Changes</LinkButton>
            )}
            {decided < cards.length &&
              (can(principal, 'decide') ? (
                <BulkControls cards={cards} path={path} />
              ) : (
                <span class="muted">A reviewer decides these.</span>
              ))}
          </div>
          {cards.length === 0 && <Empty>The model had nothing to propose.</Empty>}
          {cards.map((card) => (
            <ProposalCard card={card} proposals={batch.proposals} path={path} />
          ))}
        </section>
      </div>
    </Page>
  );
}

async function recordPage(visit: ProjectVisit) {
  const { db, graph } = visit.workspace;
  const batch = await openBatch(visit);
  const brief = await findBrief(db, batch.projectId, batch.briefId ?? '');
  const revisions = Object.entries(brief?.shown ?? {}).map(([id, revision]) => `${graph.item(id).number} r${revision}`);
  return (
    <Page
      title="Brief and answer"
      section="Changes"
      lead={<a href={reviewPath(graph.project.key, batch.id)}>{batchTitle(graph, batch)}</a>}
    >
      {brief && (
        <Section title="The brief, as it was sent">
          <pre class="panel">{brief.text}</pre>
          <p class="muted">Revisions shown: {revisions.sort().join(', ')}</p>
        </Section>
      )}
      <Section title="The raw answer">
        <pre class="panel">{batch.rawAnswer}</pre>
      </Section>
    </Page>
  );
}

export const batchRoutes = [
  get('/p/:key/changes/:batch', 'read', batchPage),
  get('/p/:key/changes/:batch/record', 'read', recordPage),
];
