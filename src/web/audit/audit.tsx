import { pipeline } from 'node:stream/promises';
import { INSTANCE_CHAIN } from '../../audit/append.ts';
import { type AuditFilter, listEntries, readChain } from '../../audit/entries.ts';
import type { Kind } from '../../audit/events.ts';
import { Refusal } from '../../common/errors.ts';
import { fold, quote } from '../../common/text.ts';
import { spanOf } from '../../common/times.ts';
import { storable } from '../../common/validation.ts';
import { BYTE_ORDER_MARK, csvLines } from '../../exchange/export/csv.ts';
import { KINDS } from '../../records/kinds/index.ts';
import { aboutItem, type ReadEntry, readerOf } from '../../records/reading.ts';
import { get } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { Filters, LinkButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { PagedTable, Time } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';
import { Entry } from './entry.tsx';

const PROJECT_KINDS = (Object.keys(KINDS) as Kind[]).filter((kind) => kind !== 'account');

const chainOf = ({ workspace }: PersonVisit) => workspace?.principal.projectId ?? INSTANCE_CHAIN;

async function filterOf({ query, workspace, services }: PersonVisit): Promise<AuditFilter> {
  function span(name: string) {
    const text = query.get(name);
    const named = spanOf(text);
    if (text && !named) throw new Refusal('invalid_input', `${quote(text)} is not a date such as 2027-03-01.`);
    return named;
  }
  const subject = storable(query.get('subject'));
  const item = subject ? workspace?.graph.find(subject) : undefined;
  const about =
    workspace && item ? await aboutItem(services.db, workspace.graph, item) : [{ subjects: [subject, fold(subject)] }];
  const kinds = PROJECT_KINDS.filter((kind) => kind === query.get('kind'));
  return {
    kinds: kinds.length ? kinds : undefined,
    about: subject ? about : undefined,
    actor: storable(query.get('actor')),
    from: span('from')?.start,
    until: span('to')?.end,
  };
}

function AccountsPointer({ isAdministrator }: { isAdministrator: boolean }) {
  const name = isAdministrator ? (
    <a href="/admin/audit">the record of accounts</a>
  ) : (
    'the record of accounts, which instance administrators can open'
  );
  return <>Sign-ins and failed attempts are in {name}.</>;
}

async function auditPage(visit: PersonVisit) {
  const { services, query, workspace, req, person } = visit;
  const window = query.window(40);
  const { rows, total } = await listEntries(services.db, chainOf(visit), await filterOf(visit), window);
  const read = await readerOf(services.db, workspace?.graph);
  const kinds = PROJECT_KINDS.map((kind) => [kind, KINDS[kind].name] as const);
  return (
    <Page
      title={workspace ? 'Audit record' : 'Audit record of accounts'}
      section={workspace ? 'Audit record' : 'People'}
      lead={
        <>
          Everything that was done, newest first. Entries cannot be edited, and <code>tracegate audit verify</code>{' '}
          checks them. {workspace && <AccountsPointer isAdministrator={person.instanceAdmin} />}
        </>
      }
      actions={<LinkButton href={`${req.path}/export?${query.params}`}>Export as CSV</LinkButton>}
    >
      <Filters action={req.path}>
        {workspace && <Select name="kind" label="Kind" value={query.get('kind')} choices={[['', 'Any'], ...kinds]} />}
        <Input
          name="subject"
          label="About"
          value={query.get('subject')}
          placeholder={workspace ? 'Item or email' : 'Email'}
        />
        <Input name="actor" label="By" value={query.get('actor')} placeholder="Name or email" />
        <Input name="from" label="From" type="date" value={query.get('from')} />
        <Input name="to" label="To" type="date" value={query.get('to')} />
      </Filters>
      <PagedTable
        page={{ rows: rows.map(read), total }}
        window={window}
        empty="No entry matches."
        columns={[
          ['Entry', ({ seq, hash }) => <span title={hash}>{seq}</span>, 'number'],
          ['When', ({ at }) => <Time at={at} />, 'tight'],
          ['What', (entry) => <Entry entry={entry} />],
        ]}
      />
    </Page>
  );
}

const HEADERS = [
  'Entry',
  'Time (UTC)',
  'Person',
  'Email',
  'Event',
  'What happened',
  'Value',
  'Before',
  'After',
  'Reason',
  'Hash',
];

/** A row for each value that an entry touched, and one for an entry that touched none. */
function rowsOf({ seq, at, actorName, email, event, sentence, values, reason, hash }: ReadEntry): unknown[][] {
  const cells = values.length ? values.map(({ label, before, after }) => [label, before, after]) : [['', '', '']];
  return cells.map((value) => [seq, at.toISOString(), actorName, email, event, sentence, ...value, reason, hash]);
}

async function exportEntries(visit: PersonVisit) {
  const { db } = visit.services;
  const [filter, read] = [await filterOf(visit), await readerOf(db, visit.workspace?.graph)];
  async function* lines() {
    yield BYTE_ORDER_MARK + csvLines([HEADERS]);
    for await (const entries of readChain(db, chainOf(visit), filter))
      for (const entry of entries) yield csvLines(rowsOf(read(entry)));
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
