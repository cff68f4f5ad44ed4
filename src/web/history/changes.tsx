import type { AuditEntry } from '../../audit/append.ts';
import { type Change, changeNumbered, listChanges, undoneAmong } from '../../audit/changes.ts';
import { listEntries } from '../../audit/entries.ts';
import type { Workspace } from '../../graph/workspace.ts';
import { netChanges } from '../../history/compare.ts';
import { can } from '../../identity/principal.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { readerOf } from '../../records/reading.ts';
import { undoChange } from '../../review/undo.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Submit } from '../ui/forms.tsx';
import { count, PagedTable, Section, Tag, Time } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { HistoryPage, NetChanges } from './history-page.tsx';

const isConfiguration = ({ event }: Change) => /^(project|action)\./.test(event);

const isUndoing = ({ event }: Change) => event === 'change.undone';
/** The entry that says most of a change. */
const tellingSeq = (change: Change) => (isUndoing(change) ? change.lastSeq : change.firstSeq);

/** Reads what it takes to say in a line what each of these changes was. */
async function summariesOf({ db, graph }: Workspace, changes: Change[]) {
  const { id, key } = graph.project;
  const { rows } = await listEntries(db, id, { seqs: changes.map(tellingSeq) }, { offset: 0, limit: changes.length });
  const [read, undone] = [await readerOf(db, graph), await undoneAmong(db, id, changes)];
  function summary(change: Change) {
    const { sentence, reason } = read(rows.find(({ seq }) => seq === tellingSeq(change)) as AuditEntry);
    const others = isUndoing(change) ? 0 : change.lastSeq - change.firstSeq;
    return (
      <>
        <bdi>{sentence}</bdi> {others > 0 && <Tag>{`and ${count(others)} more`}</Tag>} <bdi class="muted">{reason}</bdi>{' '}
        {change.batchId && <a href={reviewPath(key, change.batchId)}>The batch</a>}{' '}
        {undone.has(change.number) && <Tag tone="warn">Undone</Tag>}
      </>
    );
  }
  return { summary, undone };
}

async function changesPage({ workspace, query }: ProjectVisit) {
  const { db, principal } = workspace;
  const window = query.window(40);
  const page = await listChanges(db, principal.projectId, window);
  const { summary } = await summariesOf(workspace, page.rows);
  return (
    <HistoryPage tab="Every change">
      <PagedTable
        page={page}
        window={window}
        empty=""
        columns={[
          [
            'Change',
            ({ number }) => <a href={projectPath(workspace, `/history/changes/${number}`)}>Change {number}</a>,
            'tight',
          ],
          ['When', ({ at }) => <Time at={at} />, 'tight'],
          ['What', summary],
        ]}
      />
    </HistoryPage>
  );
}

async function changePage({ workspace, param, query }: ProjectVisit) {
  const { db, principal } = workspace;
  const change = await changeNumbered(db, principal.projectId, Number(param('change')));
  const { number, at, firstSeq, lastSeq, batchId } = change;
  const { summary, undone } = await summariesOf(workspace, [change]);
  // A change has one entry for each thing, so a page of a whole import needs only its own.
  const window = query.window(30);
  const afterSeq = Math.min(firstSeq - 1 + window.offset, lastSeq);
  const rows = await netChanges(workspace, afterSeq, Math.min(afterSeq + window.limit, lastSeq));
  const total = lastSeq - firstSeq + (isUndoing(change) ? 0 : 1);
  const mayUndo = can(principal, 'decide') && !isConfiguration(change) && undone.size === 0;
  return (
    <HistoryPage tab="Every change" title={`Change ${number}`}>
      <Section title={`Change ${number}`}>
        <p>
          <Time at={at} />: {summary(change)}
        </p>
        {mayUndo && (
          <FoldedForm summary="Undo" action={projectPath(workspace, `/history/changes/${number}/undo`)}>
            <p class="effect">
              A new change puts back what was there, and archives the items that this one created.{' '}
              {batchId && 'Its proposals become pending again.'}
            </p>
            <div class="row filters">
              <Input name="reason" label="Reason" />
              <Submit tone="danger">Undo change {number}</Submit>
            </div>
          </FoldedForm>
        )}
        <NetChanges page={{ rows, total }} window={window} empty="It left nothing different." />
      </Section>
    </HistoryPage>
  );
}

async function undo({ workspace, param, form }: ProjectVisit) {
  await undoChange(workspace, Number(param('change')), form.get('reason'));
  return redirect(projectPath(workspace, '/history/changes'), `Change ${Number(param('change'))} is undone.`);
}

export const changeRoutes = [
  get('/p/:key/history/changes', 'read', changesPage),
  get('/p/:key/history/changes/:change', 'read', changePage),
  post('/p/:key/history/changes/:change/undo', 'decide', undo, changePage),
];
