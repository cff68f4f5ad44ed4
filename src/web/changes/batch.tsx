import { listed, plural } from '../../common/text.ts';
import { can } from '../../identity/principal.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { findBrief } from '../../proposals/brief-records.ts';
import { type LoadedBatch, loadBatch } from '../../proposals/repository.ts';
import { acceptableTogether, type Card, cardsOf, isFlagged } from '../../review/cards.ts';
import { accept, type Decided, dismiss, reopen, type Selection } from '../../review/decide.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { LinkButton, PostButton } from '../ui/forms.tsx';
import { postedEdit } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, Empty, Section } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { BatchAside } from './batch-aside.tsx';
import { batchTitle } from './batch-table.tsx';
import { ProposalCard } from './card.tsx';
import { DismissForm, positionsOf } from './card-controls.tsx';

async function openBatch({ workspace, param }: ProjectVisit): Promise<LoadedBatch> {
  const batch = await loadBatch(workspace.db, workspace.principal.projectId, param('batch'));
  await workspace.graphs.at(batch.projectId, batch.counter);
  return batch;
}

function BulkControls({ cards, path }: { cards: Card[]; path: string }) {
  const open = cards.filter((card) => card.pending.length > 0);
  const all = acceptableTogether(cards, () => true);
  const unflagged = acceptableTogether(cards, (card) => !isFlagged(card));
  const button = (chosen: Card[], label: string) => (
    <PostButton
      action={`${path}/all/accept`}
      values={{ position: positionsOf(chosen.flatMap((card) => card.pending)) }}
    >
      {label} ({chosen.length})
    </PostButton>
  );
  return (
    <div class="row controls">
      {unflagged.length > 0 && unflagged.length < all.length && button(unflagged, 'Accept all unflagged')}
      {all.length > 0 && button(all, all.length === open.length ? 'Accept all' : 'Accept all that are up to date')}
      <DismissForm
        action={`${path}/all/dismiss`}
        proposals={open.flatMap((card) => card.pending)}
        summary="Dismiss all"
      />
    </div>
  );
}

async function batchPage(visit: ProjectVisit) {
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
          {batch.skipped.length > 0 && (
            <details class="panel">
              <summary>{plural(batch.skipped.length, 'descriptor')} skipped as invalid</summary>
              <ul>
                {batch.skipped.map(({ index, message }) => (
                  <li>
                    Descriptor {index}: {message}
                  </li>
                ))}
              </ul>
            </details>
          )}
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

function noticeOf(verb: string, { chosen, following, created: numbers = [] }: Decided): string {
  const kinds = following.every(({ newType }) => newType)
    ? 'new item'
    : following.some(({ newType }) => newType)
      ? 'related proposal'
      : 'link';
  const along = following.length ? `, and with that ${plural(following.length, kinds)}` : '';
  return `${verb} ${plural(chosen.length, 'proposal')}${along}.${numbers.length ? ` Created ${listed(numbers)}.` : ''}`;
}

/** `:card` says which card's form was posted, so that a refusal can show it again as it was typed. */
const decision = (name: string, verb: string, make: (visit: ProjectVisit, selection: Selection) => Promise<Decided>) =>
  post(
    `/p/:key/changes/:batch/:card/${name}`,
    'decide',
    async (visit) => {
      const decided = await make(visit, {
        batchId: visit.param('batch'),
        positions: visit.form.all('position').map(Number),
      });
      const { graph } = visit.workspace;
      const anchor = /^\d+$/.test(visit.param('card')) ? `#p${visit.param('card')}` : '';
      return redirect(reviewPath(graph.project.key, visit.param('batch')) + anchor, noticeOf(verb, decided));
    },
    batchPage,
  );

const confirmedIn = ({ form }: ProjectVisit): Record<string, number> =>
  Object.fromEntries(
    form
      .all('confirmed')
      .map((pair) => pair.split(':'))
      .map(([id, revision]) => [id, Number(revision)]),
  );

export const batchRoutes = [
  get('/p/:key/changes/:batch', 'read', batchPage),
  get('/p/:key/changes/:batch/record', 'read', recordPage),
  decision('accept', 'Accepted', (visit, selection) =>
    accept(visit.workspace, { ...selection, confirmed: confirmedIn(visit) }),
  ),
  decision('edit', 'Accepted', (visit, selection) =>
    accept(visit.workspace, { ...selection, confirmed: confirmedIn(visit), edit: postedEdit(visit.form) }),
  ),
  decision('dismiss', 'Dismissed', ({ workspace, form }, selection) =>
    dismiss(workspace, selection, [form.get('quickReason'), form.get('reason').trim()].filter(Boolean).join(': ')),
  ),
  decision('reopen', 'Reopened', ({ workspace }, selection) => reopen(workspace, selection)),
];
