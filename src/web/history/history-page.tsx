import type { ComponentChildren } from 'preact';
import type { Page as Paged, Window } from '../../common/paging.ts';
import { capitalised } from '../../common/text.ts';
import type { NetChange } from '../../history/compare.ts';
import { projectPath } from '../paths.ts';
import { ItemLink, ItemNumber } from '../ui/item.tsx';
import { Page } from '../ui/layout.tsx';
import { PagedTable, Tabs, Tag, type Tone } from '../ui/parts.tsx';
import { ChangedValues } from '../ui/values.tsx';
import { useWorkspace } from '../visit.ts';

const TABS = { Baselines: '/history', Compare: '/history/compare', 'Every change': '/history/changes' };

export function HistoryPage({
  tab,
  title = tab,
  children,
}: {
  tab: keyof typeof TABS;
  title?: string;
  children: ComponentChildren;
}) {
  const workspace = useWorkspace();
  return (
    <Page
      title={title}
      heading="History"
      section="History"
      lead="What the design was at any moment, and what has changed since."
    >
      <Tabs
        label="History views"
        current={tab}
        tabs={Object.entries(TABS).map(([label, path]) => [label, projectPath(workspace, path)])}
      />
      {children}
    </Page>
  );
}

const TONES: Record<NetChange['kind'], Tone> = {
  added: 'good',
  restored: 'good',
  changed: 'warn',
  archived: 'bad',
  removed: 'bad',
};

function Subject({
  change: {
    of,
    subject,
    items: [item, target],
  },
}: {
  change: NetChange;
}) {
  if (!item) return <>{capitalised(subject)}</>;
  if (of === 'item' || !target) return <ItemLink item={item} />;
  return (
    <>
      <ItemNumber item={item} /> {subject.slice(item.number.length, -target.number.length).replaceAll('-', ' ')}{' '}
      <ItemNumber item={target} />
    </>
  );
}

export function NetChanges({ page, window, empty }: { page: Paged<NetChange>; window: Window; empty: string }) {
  const described = (change: NetChange) => (
    <div class="stack entry">
      <p>
        <Subject change={change} />
      </p>
      <ChangedValues values={change.values} />
    </div>
  );
  return (
    <PagedTable
      page={page}
      window={window}
      empty={empty}
      columns={[
        ['Change', ({ kind }) => <Tag tone={TONES[kind]}>{capitalised(kind)}</Tag>, 'tight'],
        ['What', described],
      ]}
    />
  );
}
