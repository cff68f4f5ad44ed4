import type { ComponentChildren } from 'preact';
import type { Page, Window } from '../../common/paging.ts';
import { useVisit } from '../visit.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'neutral';

export const Tag = ({ tone = 'neutral', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`tag ${tone}`}>{children}</span>
);

export const Callout = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <div class={`callout ${tone}`}>{children}</div>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export const count = (value: number): string => value.toLocaleString('en');

export function Time({ at }: { at: Date }) {
  const iso = at.toISOString();
  return <time dateTime={iso}>{`${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`}</time>;
}

export function Section({
  title,
  total,
  actions,
  children,
}: {
  title: string;
  total?: number;
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="section" id={title.toLowerCase().replaceAll(' ', '-')}>
      <div class="section-head">
        <h2>
          {title} {total !== undefined && <span class="muted">{count(total)}</span>}
        </h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

export const Facts = ({ facts }: { facts: [label: string, value: ComponentChildren][] }) => (
  <dl class="facts">
    {facts
      .filter(([, value]) => value)
      .map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/** Text to be copied. The button appears only where the script runs. */
export const Copyable = ({ label, text, rows = 1 }: { label: string; text: string; rows?: number }) => (
  <div class="copyable">
    <textarea readOnly rows={rows} aria-label={label}>
      {text}
    </textarea>
    <button type="button" class="button plain needs-script" data-copy>
      Copy
    </button>
  </div>
);

export const Why = ({ children }: { children: string }) => (
  <p class="rationale">
    <span>Why</span> <bdi>{children}</bdi>
  </p>
);

export const Tabs = ({
  label,
  tabs,
  current,
}: {
  label: string;
  tabs: [label: string, href: string][];
  current: string;
}) => (
  <nav class="tabs" aria-label={label}>
    {tabs.map(([text, href]) => (
      <a href={href} aria-current={text === current ? 'page' : undefined}>
        {text}
      </a>
    ))}
  </nav>
);

interface Paging {
  window: Window;
  /** The query parameter, where a page has more than one list. */
  name?: string;
}

export function Pager({ total, window: { offset, limit }, name = 'page' }: Paging & { total: number }) {
  const { query } = useVisit();
  if (total <= limit && offset === 0) return null;
  const page = offset / limit + 1;
  const href = (number: number) =>
    `?${new URLSearchParams([...[...query.params].filter(([key]) => key !== name), [name, String(number)]])}`;
  return (
    <nav class="pager" aria-label={name === 'page' ? 'Pages' : `Pages of ${name}`}>
      <span>
        {offset < total ? `${count(offset + 1)}–${count(Math.min(total, offset + limit))}` : 'Past the end'} of{' '}
        {count(total)}
      </span>
      {page > 1 && (
        <a class="button plain" rel="prev" href={href(Math.min(page - 1, Math.ceil(total / limit)))}>
          Previous
        </a>
      )}
      {offset + limit < total && (
        <a class="button plain" rel="next" href={href(page + 1)}>
          Next
        </a>
      )}
    </nav>
  );
}

export type Columns<Row> = [
  heading: string,
  cell: (row: Row) => ComponentChildren,
  kind?: 'tight' | 'labelled' | 'number' | 'controls',
][];

/** On a narrow screen the stylesheet stacks each row, labelling its cells from `data-label`. */
export function Table<Row>({ rows, columns }: { rows: readonly Row[]; columns: Columns<Row> }) {
  return (
    <table class="list">
      <thead>
        <tr>
          {columns.map(([heading, , kind]) => (
            <th scope="col" class={kind}>
              {kind === 'controls' ? <span class="unseen">{heading}</span> : heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map(([heading, cell, kind]) => (
              <td class={kind} data-label={heading}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function PagedTable<Row>({
  page,
  columns,
  empty,
  ...paging
}: Paging & { page: Page<Row>; columns: Columns<Row>; empty: ComponentChildren }) {
  if (page.total === 0) return <Empty>{empty}</Empty>;
  return (
    <>
      <Table rows={page.rows} columns={columns} />
      <Pager total={page.total} {...paging} />
    </>
  );
}
