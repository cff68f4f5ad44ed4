import { attempt, Refusal } from '../../common/errors.ts';
import { type BatchFilter, listBatches, proposers } from '../../proposals/repository.ts';
import { projectPath } from '../paths.ts';
import { get } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { Filters } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Empty } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { BatchTable } from './batch-table.tsx';

const STATUS_CHOICES: [NonNullable<BatchFilter['status']> | 'all', string][] = [
  ['pending', 'Waiting for review'],
  ['decided', 'Decided'],
  ['accepted', 'With accepted proposals'],
  ['dismissed', 'With dismissed proposals'],
  ['superseded', 'Superseded'],
  ['all', 'All'],
];

async function inboxPage({ workspace, query }: ProjectVisit) {
  const { db, graph } = workspace;
  const { project } = graph;
  const [status] = STATUS_CHOICES.find(([value]) => value === query.get('status')) ?? ['pending' as const];
  const item = query.get('item').trim() ? attempt(() => graph.require(query.get('item'))) : undefined;
  const narrowed = status !== 'pending' || ['action', 'item', 'person'].some((name) => query.get(name));
  const filter = {
    status: status === 'all' ? undefined : status,
    actionSlug: query.get('action'),
    userId: query.get('person'),
  };
  const window = query.window(30);
  const people = await proposers(db, project.id);
  return (
    <Page title="Changes" lead="Proposals wait here. Nothing enters the project until a reviewer accepts it.">
      <Filters action={projectPath(workspace, '/changes')}>
        <Select name="status" label="Status" value={status} choices={STATUS_CHOICES} />
        <Select
          name="action"
          label="Action"
          value={filter.actionSlug}
          choices={[['', 'Any'], ...project.actions.map(({ slug, name }) => [slug, name] as const)]}
        />
        <Input name="item" label="Item" value={query.get('item')} placeholder="Number" />
        <Select
          name="person"
          label="Asked by"
          value={filter.userId}
          choices={[['', 'Anyone'], ...people.map(({ id, name }) => [id, name] as const)]}
        />
      </Filters>
      {item instanceof Refusal ? (
        <Empty>{item.message}</Empty>
      ) : (
        <BatchTable
          page={await listBatches(db, project.id, { ...filter, itemId: item?.id }, window)}
          window={window}
          empty={
            narrowed
              ? 'No batch matches these filters.'
              : 'Nothing is waiting for review. Run an action from an item or a gap, or ask your AI client to.'
          }
        />
      )}
    </Page>
  );
}

export const inboxRoutes = [get('/p/:key/changes', 'read', inboxPage)];
