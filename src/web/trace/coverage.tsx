import { pageOf } from '../../common/paging.ts';
import { plural } from '../../common/text.ts';
import { coverageOf } from '../../coverage/coverage.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get } from '../route.ts';
import { RunButton } from '../run/run-button.tsx';
import { ItemLink } from '../ui/item.tsx';
import { count, PagedTable, Section, Table, Tag } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';
import { TABS, TracePage } from './trace-page.tsx';

function coveragePage({ workspace, query }: ProjectVisit) {
  const { rules, gaps } = coverageOf(workspace.graph);
  const chosen = rules.find(({ id }) => id === query.get('rule'));
  const window = query.window(30);
  const path = projectPath(workspace, TABS.Coverage);
  const relevant = rules.filter((rule) => rule.applicable > 0);
  return (
    <TracePage tab="Coverage">
      {relevant.length > 0 && (
        <Table
          rows={relevant}
          columns={[
            ['Rule', ({ name }) => name],
            [
              'Covered',
              ({ name, applicable, gaps: open }) => (
                <span class="meter">
                  <progress value={applicable - open.length} max={applicable} aria-label={name} />{' '}
                  {count(applicable - open.length)} of {count(applicable)}
                </span>
              ),
              'tight',
            ],
            [
              'Gaps',
              ({ id, gaps: open }) =>
                open.length ? (
                  <a class="tag warn" href={`${withQuery(path, { rule: id })}#gaps`}>
                    {plural(open.length, 'gap')}
                  </a>
                ) : (
                  <Tag tone="good">None</Tag>
                ),
              'tight',
            ],
          ]}
        />
      )}
      <Section
        title="Gaps"
        total={(chosen?.gaps ?? gaps).length}
        actions={
          chosen && (
            <span>
              {chosen.name} · <a href={`${path}#gaps`}>Show all</a>
            </span>
          )
        }
      >
        <PagedTable
          page={pageOf(chosen?.gaps ?? gaps, window)}
          window={window}
          empty={relevant.length ? 'No gaps.' : 'Coverage appears here once the project has items.'}
          columns={[
            ['Item', ({ item }) => <ItemLink item={item} />],
            ['Gap', ({ message }) => message],
            ['Action', ({ item, actionSlug }) => <RunButton item={item} slug={actionSlug} />, 'controls'],
          ]}
        />
      </Section>
    </TracePage>
  );
}

export const coverageRoutes = [get(`/p/:key${TABS.Coverage}`, 'read', coveragePage)];
