import { gapsInBrief } from '../../coverage/gaps.ts';
import { wordingFindings } from '../../coverage/wording.ts';
import type { Item } from '../../graph/item.ts';
import { proposedParts } from '../../graph/repository.ts';
import { can } from '../../identity/principal.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { listBatches } from '../../proposals/repository.ts';
import { setArchived } from '../../review/edit.ts';
import { BatchTable } from '../changes/batch-table.tsx';
import { itemPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { RunButton } from '../run/run-button.tsx';
import { Input, Select } from '../ui/fields.tsx';
import { FoldedForm, LinkButton, Submit } from '../ui/forms.tsx';
import { ItemContent } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { Section, Tag } from '../ui/parts.tsx';
import { type ProjectVisit, useWorkspace } from '../visit.ts';
import { CoverStatements, postCover } from './cover.tsx';
import { historySection } from './history.tsx';
import { linksSection, postClearance, postRemoval } from './links.tsx';

function Findings({ item }: { item: Item }) {
  const { graph } = useWorkspace();
  const { project } = graph;
  const wording = wordingFindings(project, item).map(({ message }) => message);
  const findings = [
    ...gapsInBrief(graph, item).map((gap) => ({ ...gap, label: 'Gap' })),
    ...(wording.length
      ? [
          {
            label: 'Wording',
            message: wording.join('\n'),
            actionSlug: project.runnable(project.itemType(item.type).fixes.wording),
          },
        ]
      : []),
  ];
  if (findings.length === 0 || item.archived) return null;
  return (
    <Section title="Findings">
      <ul class="findings panel">
        {findings.map(({ label, message, actionSlug }) => (
          <li>
            <Tag tone="warn">{label}</Tag>
            <span class="prose">{message}</span>
            <RunButton item={item} slug={actionSlug} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

async function itemPage(visit: ProjectVisit) {
  const { workspace, param, query } = visit;
  const { db, graph, principal } = workspace;
  const { project } = graph;
  const item = graph.require(param('item'));
  const type = project.itemType(item.type);
  const window = query.window(10, 'batches');
  const [pending, fromAi, links, history] = await Promise.all([
    listBatches(db, project.id, { status: 'pending', itemId: item.id }, window),
    proposedParts(db, project.id, item),
    linksSection(visit, item),
    historySection(visit, item),
  ]);
  const aiMark = (key: string) => {
    const batchId = fromAi.get(key);
    return (
      batchId && (
        <a class="tag info" href={reviewPath(project.key, batchId)} title="This text came from an accepted AI proposal">
          AI
        </a>
      )
    );
  };
  const actions = can(principal, 'generate') && !item.archived ? project.activeActions(item.type) : [];
  const verb = item.archived ? 'Restore' : 'Archive';
  return (
    <Page
      title={item.number}
      section="Items"
      heading={
        <>
          <span class="item-number">{item.number}</span> <bdi>{item.title}</bdi> {item.title && aiMark('title')}
        </>
      }
      lead={
        <>
          {type.name} · revision {item.revision} {item.archived && <Tag tone="bad">Archived</Tag>}
        </>
      }
      actions={
        can(principal, 'decide') && (
          <>
            {!item.archived && <LinkButton href={itemPath(workspace, item, '/edit')}>Edit</LinkButton>}
            <FoldedForm
              summary={verb}
              action={itemPath(workspace, item, '/archive')}
              class="row filters"
              values={{ revision: item.revision, archived: String(!item.archived) }}
            >
              <Input name="reason" label="Reason" />
              <Submit tone={item.archived ? 'primary' : 'danger'}>{verb} item</Submit>
            </FoldedForm>
          </>
        )
      }
    >
      <div class="panel stack">
        <ItemContent type={type} content={item} after={aiMark} />
      </div>
      <Findings item={item} />
      <CoverStatements item={item} />
      {actions.length > 0 && (
        <Section title="Run an action">
          <div class="row">
            {actions.map(({ slug }) => (
              <RunButton item={item} slug={slug} />
            ))}
          </div>
          {visit.services.runner && (
            <FoldedForm
              summary="Use a chat assistant instead"
              action={itemPath(workspace, item, '/brief')}
              class="row filters"
            >
              <Select name="slug" label="Action" choices={actions.map(({ slug, name }) => [slug, name])} />
              <Submit tone="plain">Get the brief to copy</Submit>
            </FoldedForm>
          )}
        </Section>
      )}
      {pending.total > 0 && !workspace.baseline && (
        <Section title="Pending proposals" total={pending.total}>
          <BatchTable page={pending} window={window} name="batches" empty="" />
        </Section>
      )}
      {links}
      {history}
    </Page>
  );
}

const change = (path: string, notice: string, work: (visit: ProjectVisit) => Promise<unknown>) =>
  post(
    `/p/:key/items/:item${path}`,
    'decide',
    async (visit) => {
      await work(visit);
      return redirect(itemPath(visit.workspace, visit.workspace.graph.require(visit.param('item'))), notice);
    },
    itemPage,
  );

export const itemRoutes = [
  get('/p/:key/items/:item', 'read', itemPage),
  change('/archive', 'Saved.', ({ workspace, form, param }) =>
    setArchived(
      workspace,
      { item: param('item'), revision: Number(form.get('revision')) },
      form.get('archived') === 'true',
      form.get('reason'),
    ),
  ),
  change('/cover/:field', 'Recorded.', postCover),
  change('/links/:link/remove', 'The link is removed.', postRemoval),
  change('/links/:link/clear', 'The link is confirmed against the present text.', postClearance),
];
