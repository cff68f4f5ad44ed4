import { pipeline } from 'node:stream/promises';
import { type AuditEntry, canonicalJson, INSTANCE_CHAIN } from '../../audit/append.ts';
import { type AuditFilter, listEntries, readChain } from '../../audit/entries.ts';
import { clip } from '../../common/text.ts';
import { BYTE_ORDER_MARK, csvLines } from '../../exchange/export/csv.ts';
import { reviewPath } from '../../proposals/batch.ts';
import { get } from '../route.ts';
import { Differences } from '../ui/diff.tsx';
import { Input, Select } from '../ui/fields.tsx';
import { Filters, LinkButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { PagedTable, Time } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';

const KINDS = ['item', 'link', 'proposal', 'action', 'project', 'member', 'token'];
const DAY_MS = 86_400_000;

const chainOf = ({ workspace }: PersonVisit) => workspace?.principal.projectId ?? INSTANCE_CHAIN;

function filterOf({ query, workspace }: PersonVisit): AuditFilter {
  const day = (name: string, later = 0) => {
    const start = /^[12]\d{3}-\d\d-\d\d$/.test(query.get(name)) ? Date.parse(query.get(name)) : Number.NaN;
    return Number.isNaN(start) ? undefined : new Date(start + later);
  };
  const subject = query.get('subject').trim();
  return {
    kind: query.get('kind'),
    subject: workspace?.graph.find(subject)?.number ?? subject,
    actor: query.get('actor').trim(),
    from: day('from'),
    until: day('to', DAY_MS),
  };
}

/** A state as lines of names and values, leaving out the ids that mean nothing to a reader. */
function flattened(value: unknown, path = ''): [string, string][] {
  if (typeof value !== 'object' || value === null)
    return value == null || value === '' ? [] : [[path, clip(String(value), 3000)]];
  return Object.entries(value).flatMap(([key, inner]) =>
    /^(id|\w+Id|fingerprint)$/.test(key) ? [] : flattened(inner, path ? `${path}.${key}` : key),
  );
}

function Change({ before, after }: Pick<AuditEntry, 'before' | 'after'>) {
  const [was, now] = [new Map(flattened(before)), new Map(flattened(after))];
  const keys = [...new Set([...was.keys(), ...now.keys()])].filter((key) => was.get(key) !== now.get(key));
  if (keys.length === 0) return null;
  return (
    <details>
      <summary class="muted">Before and after</summary>
      <Differences
        changes={keys
          .slice(0, 40)
          .map((key) => ({ key, label: key, before: was.get(key) ?? '', after: now.get(key) ?? '' }))}
      />
      {keys.length > 40 && <p class="muted">The export has all {keys.length} values.</p>}
    </details>
  );
}

async function auditPage(visit: PersonVisit) {
  const { services, query, workspace, req } = visit;
  const window = query.window(40);
  const page = await listEntries(services.db, chainOf(visit), filterOf(visit), window);
  return (
    <Page
      title={workspace ? 'Audit record' : 'Audit record of accounts'}
      section={workspace ? 'Audit record' : 'People'}
      lead={
        <>
          Every change and decision, in order. Entries cannot be edited, and <code>tracegate audit verify</code> checks
          their hash chain.
        </>
      }
      actions={<LinkButton href={`${req.path}/export?${query.params}`}>Export as CSV</LinkButton>}
    >
      <Filters action={req.path}>
        {workspace && <Select name="kind" label="Kind" value={query.get('kind')} choices={[['', 'Any'], ...KINDS]} />}
        <Input
          name="subject"
          label="Subject"
          value={query.get('subject')}
          placeholder={workspace ? 'Number, slug or email' : 'Email'}
        />
        <Input name="actor" label="By" value={query.get('actor')} />
        <Input name="from" label="From" type="date" value={query.get('from')} />
        <Input name="to" label="To" type="date" value={query.get('to')} />
      </Filters>
      <PagedTable
        page={page}
        window={window}
        empty="No entry matches."
        columns={[
          ['Entry', ({ seq, hash }) => <span title={hash}>{seq}</span>, 'number'],
          ['When', ({ at }) => <Time at={at} />, 'tight'],
          ['Who', ({ actorName }) => actorName, 'tight'],
          [
            'What',
            ({ event, subject, reason, batchId, before, after }) => (
              <>
                <strong>{event.replace(/[.-]/g, ' ')}</strong> {!event.startsWith('proposal') && subject}{' '}
                {batchId && workspace && <a href={reviewPath(workspace.graph.project.key, batchId)}>in this batch</a>}
                {reason && <p class="muted">{reason}</p>}
                <Change before={before} after={after} />
              </>
            ),
          ],
        ]}
      />
    </Page>
  );
}

const COLUMNS = [
  'chain',
  'seq',
  'at',
  'actorId',
  'actorName',
  'event',
  'subject',
  'before',
  'after',
  'reason',
  'batchId',
  'hash',
] as const;

async function exportEntries(visit: PersonVisit) {
  const cell = (value: unknown) =>
    value instanceof Date ? value.toISOString() : value && typeof value === 'object' ? canonicalJson(value) : value;
  async function* lines() {
    yield BYTE_ORDER_MARK + csvLines([[...COLUMNS]]);
    for await (const entries of readChain(visit.services.db, chainOf(visit), filterOf(visit))) {
      yield csvLines(entries.map((entry) => COLUMNS.map((column) => cell(entry[column]))));
    }
  }
  await pipeline(lines(), visit.res.attachment(`${visit.workspace?.graph.project.key ?? 'accounts'}-audit.csv`));
  return undefined;
}

export const auditRoutes = [
  get('/p/:key/audit', 'read', auditPage),
  get('/p/:key/audit/export', 'read', exportEntries),
  get('/admin/audit', 'instance-admin', auditPage),
  get('/admin/audit/export', 'instance-admin', exportEntries),
];
