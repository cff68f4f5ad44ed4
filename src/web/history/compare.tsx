import { Refusal } from '../../common/errors.ts';
import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { listBaselines } from '../../history/baselines.ts';
import { compare, type NetChange } from '../../history/compare.ts';
import { get } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { Filters } from '../ui/forms.tsx';
import { Callout, Empty } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { HistoryPage, NetChanges } from './history-page.tsx';

const NOUNS = { item: 'item', link: 'link', configuration: 'setting' };

function summaryOf(changes: NetChange[]): string {
  const counts = Object.entries(NOUNS).map(([of, noun]) =>
    plural(changes.filter((change) => change.of === of).length, noun),
  );
  return `${new Intl.ListFormat('en-GB').format(counts)} differ.`;
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

async function comparePage({ workspace, query, req }: ProjectVisit) {
  const { db, graph } = workspace;
  const baselines = await listBaselines(db, graph.project.id);
  const [since, until, type] = [query.get('since').trim() || baselines[0]?.name, query.get('until'), query.get('type')];
  const outcome = since ? await compare(workspace, { since, until, type }).catch(asRefusal) : undefined;
  const window = query.window(30);
  const types = graph.project.structure.itemTypes.map(({ slug, name }) => [slug, name] as const);
  return (
    <HistoryPage tab="Compare">
      <Filters action={req.path} label="Compare">
        <Input name="since" label="Since" value={since} list="points" placeholder="Baseline or date" />
        <Input name="until" label="Until" value={until} list="points" placeholder="Now" />
        <Select name="type" label="Type" value={type} choices={[['', 'Any'], ...types]} />
        <datalist id="points">
          {baselines.map(({ name }) => (
            <option value={name} />
          ))}
        </datalist>
      </Filters>
      {!outcome && <Empty>Give a baseline, a date such as 2027-03-01, a time, or “change 12”.</Empty>}
      {outcome instanceof Refusal && <Callout tone="bad">{outcome.message}</Callout>}
      {Array.isArray(outcome) && (
        <>
          {outcome.length > 0 && <p>{summaryOf(outcome)}</p>}
          <NetChanges
            page={pageOf(outcome, window)}
            window={window}
            empty="Nothing differs between these two points."
          />
        </>
      )}
    </HistoryPage>
  );
}

export const compareRoutes = [get('/p/:key/history/compare', 'read', comparePage)];
