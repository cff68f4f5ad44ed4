// What an import would do, and the button that does exactly that.
import { pageOf } from '../../common/paging.ts';
import { clip, plural } from '../../common/text.ts';
import type { Preview } from '../../exchange/run-import.ts';
import { differences } from '../../graph/content.ts';
import { linkText } from '../../graph/item.ts';
import type { ItemChange, LinkChange, Plan } from '../../graph/plan.ts';
import { Differences } from '../ui/diff.tsx';
import { Submit } from '../ui/forms.tsx';
import { ItemContent } from '../ui/item.tsx';
import { count, PagedTable, Section, Tag } from '../ui/parts.tsx';
import { useVisit } from '../visit.ts';

const MOST_SHOWN = 2000;

function Lines({ title, heading, lines }: { title: string; heading: string; lines: string[] }) {
  const name = title.toLowerCase();
  const window = useVisit().query.window(10, name);
  if (lines.length === 0) return null;
  return (
    <Section title={title} total={lines.length}>
      <PagedTable
        page={pageOf(lines, window)}
        window={window}
        name={name}
        empty=""
        columns={[[heading, (line) => line]]}
      />
    </Section>
  );
}

export const Warnings = ({ preview }: { preview: Preview }) => (
  <Lines title="Warnings" heading="Check before applying" lines={preview.warnings} />
);

export function Outcome({ preview: { ready, problems } }: { preview: Preview }) {
  if (!ready)
    return <Lines title="Problems" heading="Correct these in the file, or in the settings below" lines={problems} />;
  const { plan, items, links } = ready;
  const changes = plan.revised.length + plan.linkChanges.size;
  const tiles = [
    [items.created, 'Items to create'],
    [items.updated, 'Items to update'],
    [items.unchanged, 'Items unchanged'],
    [links.created, 'Links to create'],
    [links.unchanged, 'Links unchanged'],
  ] as const;
  return (
    <>
      <div class="tiles">
        {tiles.map(([number, label]) => (
          <p class="tile">
            <strong>{count(number)}</strong> {label}
          </p>
        ))}
      </div>
      {plan.size > 0 && (
        <p>
          <Submit name="apply" value="yes">
            {changes ? `Apply ${plural(changes, 'change')}` : 'Record that this file was imported'}
          </Submit>
        </p>
      )}
    </>
  );
}

function Described({ plan, change: { before, after } }: { plan: Plan; change: ItemChange }) {
  const type = plan.project.itemType(after.type);
  const shortened = (before ? differences(type, before, after) : []).map((part) => ({
    ...part,
    before: clip(part.before, MOST_SHOWN),
    after: clip(part.after, MOST_SHOWN),
  }));
  return (
    <div class="stack">
      <p>
        <span class="item-number">{after.number}</span> <bdi>{clip(after.title, 200)}</bdi>{' '}
        {after.archived !== (before?.archived ?? false) && (
          <Tag tone="warn">{after.archived ? 'Archived' : 'Restored'}</Tag>
        )}
      </p>
      {before ? <Differences changes={shortened} /> : <ItemContent type={type} content={after} most={MOST_SHOWN} />}
    </div>
  );
}

export function Changes({ plan }: { plan: Plan }) {
  const window = useVisit().query.window(10);
  const changes: (ItemChange | LinkChange)[] = [...plan.revised, ...plan.linkChanges.values()];
  function kindOf(change: ItemChange | LinkChange) {
    if ('link' in change) return change.kind === 'removed' ? 'Replaced link' : 'New link';
    return change.before ? 'Update' : `New ${plan.project.itemType(change.after.type).name.toLowerCase()}`;
  }
  return (
    <Section title="Changes" total={changes.length}>
      <PagedTable
        page={pageOf(changes, window)}
        window={window}
        empty="This file changes nothing."
        columns={[
          ['Change', (change) => <Tag>{kindOf(change)}</Tag>, 'tight'],
          ['What', (change) => ('link' in change ? linkText(plan, change.link) : <Described {...{ plan, change }} />)],
        ]}
      />
    </Section>
  );
}
