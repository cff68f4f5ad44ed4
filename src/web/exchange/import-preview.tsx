import { pageOf } from '../../common/paging.ts';
import { clip, plural } from '../../common/text.ts';
import { digestOf, type Imported } from '../../exchange/import/import.ts';
import { differences } from '../../graph/content.ts';
import { labelOf, linkText } from '../../graph/item.ts';
import type { ItemChange, LinkChange } from '../../graph/plan.ts';
import { Differences } from '../ui/diff.tsx';
import { Form, Submit } from '../ui/forms.tsx';
import { count, PagedTable, Section, Tag } from '../ui/parts.tsx';
import { useVisit } from '../visit.ts';

/** What an import would do, and the button that does exactly that. */
export function ImportPreview({ imported, applyPath }: { imported: Imported; applyPath: string }) {
  const { query } = useVisit();
  const { plan, items, links, warnings } = imported;
  const changes: (ItemChange | LinkChange)[] = [...plan.itemChanges.values(), ...plan.linkChanges.values()];
  const windows = { changes: query.window(25), warnings: query.window(10, 'warnings') };
  const tiles = [
    [items.created, 'Items to create'],
    [items.updated, 'Items to update'],
    [items.unchanged, 'Items unchanged'],
    [links.created, 'Links to create'],
    [links.unchanged, 'Links unchanged'],
  ] as const;

  function described(change: ItemChange | LinkChange) {
    if ('link' in change) return linkText(plan, change.link);
    const { before, after } = change;
    const shortened = (before ? differences(plan.project.itemType(after.type), before, after) : []).map((part) => ({
      ...part,
      before: clip(part.before, 5000),
      after: clip(part.after, 5000),
    }));
    return (
      <>
        <span class="item-number">{after.number}</span> <bdi>{labelOf(after)}</bdi>
        {before && <Differences changes={shortened} />}
      </>
    );
  }
  function kindOf(change: ItemChange | LinkChange) {
    if ('link' in change) return change.kind === 'removed' ? 'Replaced link' : 'New link';
    return change.before ? 'Update' : `New ${plan.project.itemType(change.after.type).name.toLowerCase()}`;
  }

  return (
    <>
      <div class="tiles">
        {tiles.map(([number, label]) => (
          <p class="tile">
            <strong>{count(number)}</strong> {label}
          </p>
        ))}
      </div>
      {changes.length > 0 && (
        <Form id="apply" action={applyPath} values={{ digest: digestOf(plan) }}>
          <Submit>Apply {plural(changes.length, 'change')}</Submit>
        </Form>
      )}
      {warnings.length > 0 && (
        <Section title="Warnings" total={warnings.length}>
          <PagedTable
            page={pageOf(warnings, windows.warnings)}
            window={windows.warnings}
            name="warnings"
            empty=""
            columns={[['Check before applying', (warning) => warning]]}
          />
        </Section>
      )}
      <Section title="Changes" total={changes.length}>
        <PagedTable
          page={pageOf(changes, windows.changes)}
          window={windows.changes}
          empty="This file changes nothing."
          columns={[
            ['Change', (change) => <Tag>{kindOf(change)}</Tag>, 'tight'],
            ['What', described],
          ]}
        />
      </Section>
    </>
  );
}
