import { type Change, changeNumbered, listChanges, undoneAmong } from '../../audit/changes.ts';
import { plural } from '../../common/text.ts';
import { netChanges } from '../../history/compare.ts';
import { can } from '../../identity/principal.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { undoChange } from '../../review/undo.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Submit } from '../ui/forms.tsx';
import { PagedTable, Section, Tag, Time } from '../ui/parts.tsx';
import { type ProjectVisit, useWorkspace } from '../visit.ts';
import { HistoryPage, NetChanges } from './history-page.tsx';

const isConfiguration = ({ event }: Change) => /^(project|action)\./.test(event);

function Summary({ change, isUndone }: { change: Change; isUndone: boolean }) {
  const { key } = useWorkspace().graph.project;
  const { event, subject, firstSeq, lastSeq, reason, batchId } = change;
  const others = lastSeq > firstSeq ? ` and ${plural(lastSeq - firstSeq, 'other')}` : '';
  const what = isConfiguration(change) ? 'The configuration' : subject + others;
  return (
    <>
      {event !== 'change.undone' && <bdi>{what}. </bdi>}
      <bdi class="muted">{reason}</bdi> {batchId && <a href={reviewPath(key, batchId)}>The batch</a>}{' '}
      {isUndone && <Tag>Undone</Tag>}
    </>
  );
}

async function changesPage({ workspace, query }: ProjectVisit) {
  const { db, principal } = workspace;
  const window = query.window(40);
  const page = await listChanges(db, principal.projectId, window);
  const undone = await undoneAmong(db, principal.projectId, page.rows);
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
          ['Who', ({ actorName }) => actorName, 'tight'],
          ['What', (change) => <Summary change={change} isUndone={undone.has(change.number)} />],
        ]}
      />
    </HistoryPage>
  );
}

async function changePage({ workspace, param }: ProjectVisit) {
  const { db, principal } = workspace;
  const change = await changeNumbered(db, principal.projectId, Number(param('change')));
  const { number, actorName, at, firstSeq, batchId } = change;
  const [differences, undone] = [
    await netChanges(workspace, { lastSeq: firstSeq - 1 }, change),
    await undoneAmong(db, principal.projectId, [change]),
  ];
  const mayUndo = can(principal, 'decide') && !isConfiguration(change) && undone.size === 0;
  return (
    <HistoryPage tab="Every change" title={`Change ${number}`}>
      <Section title={`Change ${number}`}>
        <p>
          By {actorName}, <Time at={at} />. <Summary change={change} isUndone={undone.size > 0} />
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
        <NetChanges changes={differences} empty="It left nothing different." />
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
