import { sql } from 'drizzle-orm';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { latestChange } from '../../src/audit/changes.ts';
import { personByEmail } from '../../src/identity/people.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { verifyRecord } from '../../src/records/verify.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

let app;
let root;
let accepted;
beforeAll(async () => {
  app = await startTracegate();
  root = await app.administrator();
  const [mcp, member] = [await app.mcp(), await app.member('viewer')];
  accepted = await mcp.propose([
    newItem('a', 'risk', '=New risk'),
    { ...newLink('a', 'arises-from', 'DI-014'), rationale: 'It follows.' },
    rewrite('DI-001', { title: 'Range' }),
  ]);
  await root.accept(accepted, [0, 1]);
  await root.dismiss(accepted, 2, { reason: 'Fine as it is' });
  await root.reopen(accepted, 2);
  await mcp.propose([], { replacesBatchId: accepted.batchId });
  await root.submit('/p/demo/items/DI-002/edit', { revision: 1, title: 'Accuracy', reason: 'Shorter' });
  await root.submit('/p/demo/items/DI-017/archive', { revision: 1, archived: 'true' });
  await root.submit('/p/demo/items/DI-001/links/0/remove', { from: 'DI-001', linkType: 'derives-from', to: 'UN-001' });
  await root.submit('/p/demo/items/DI-009/links/0/clear', {
    from: 'VE-005',
    linkType: 'verifies',
    to: 'DI-009',
    revision: 2,
    reason: 'Still right',
  });
  await root.submit('/p/demo/actions/analyze-risks/switch', { to: 'off' });
  const template = (await root.get('/p/demo/settings/template')).text.replace('User need', 'Need');
  await root.applyTemplate('demo', template);
  await root.submit(`/p/demo/members/${(await personByEmail(app.db, member.email)).id}/role`, { role: 'author' });
  await app.token('demo', { name: 'Revoked soon' });
  await app.command('token revoke', { id: (await app.command('token list', {})).split('\t')[0] });
  await root.submit('/admin/standing', { email: member.email, change: 'Deactivate' });
  const briefed = await mcp.answer('improve-requirement', 'DI-004', [rewrite('DI-004', { title: 'Asked for' })], {
    model: 'm-1',
  });
  await root.edit(briefed, 0, { title: 'Reworded' });
  await root.submit('/p/demo/items/DI-003/edit', { description: `${'word '.repeat(2000)}first` });
  await root.submit('/p/demo/items/DI-003/edit', { description: `${'word '.repeat(2000)}second` });
  await root.submit('/p/demo/items/DI-006/edit', { title: 'By mistake' });
  await root.submit(
    `/p/demo/history/changes/${(await latestChange(app.db, (await projectByKey(app.db, 'demo')).id)).number}/undo`,
  );
  await app.command('baseline create', { project: 'demo', name: 'First', note: 'A note' });
  await app.importing('demo', itemTable(['X-1', 'risk', 'Imported', '']));
});

const exported = async (query = '') =>
  Papa.parse((await root.get(`/p/demo/audit/export${query}`)).text, { header: true, skipEmptyLines: true }).data;

test('every kind of change is recorded, and the record verifies', async () => {
  const events = `item.created item.changed item.archived link.created link.removed link.confirmed proposal.accepted proposal.dismissed proposal.reopened
    proposal.superseded action.created action.changed project.created project.changed member.invited member.added member.changed token.created token.revoked
    batch.created change.undone baseline.created`;
  const rows = await exported();
  expect([...new Set(rows.map(({ Event }) => Event))].sort()).toEqual(events.split(/\s+/).sort());
  expect(await app.command('audit verify', {})).toContain(
    `project demo: ${rows.at(-1).Entry} entries, head ${rows.at(-1).Hash}`,
  );
});

test('the export has a row for each changed value, in words', async () => {
  expect((await exported('?subject=di-002&kind=item')).at(-1)).toMatchObject({
    'Time (UTC)': expect.stringMatching(/^\d{4}-.*Z$/),
    Person: 'Root',
    Email: 'root@example.com',
    'What happened': 'Root changed DI-002, to revision 2.',
    Value: 'Title',
    Before: 'Flow accuracy',
    After: 'Accuracy',
    Reason: 'Shorter',
  });
  const others = JSON.stringify((await exported()).filter(({ Event }) => Event !== 'proposal.superseded'));
  expect(others).not.toMatch(/[0-9a-f]{8}-[0-9a-f]{4}-|toRevision|scopes\.0|undefined/);
  expect(others).toMatch(/revoked the token \S+ soon\S+ of demo service account/);
});

test('the filters are exact, and an item has its links and its proposals', async () => {
  const events = async (query) => [
    ...new Map((await exported(query)).map(({ Entry, Event }) => [Entry, Event])).values(),
  ];
  expect(await events('?subject=RI-008&actor=root@example.com')).toEqual([
    'item.created',
    'link.created',
    'proposal.accepted',
  ]);
  expect(await events('?subject=DI-001&actor=ROOT')).toEqual([
    'proposal.dismissed',
    'proposal.reopened',
    'link.removed',
  ]);
  expect([await events('?actor=Roo'), await events('?to=2000-01-01')]).toEqual([[], []]);
  expect((await root.get('/p/demo/audit?from=yesterday')).status).toBe(400);
});

test('the page shows an edit at the end of a long text, and strikes out no accepted text', async () => {
  expect((await root.get('/p/demo/audit?subject=DI-003')).text).toContain('<del>first</del><ins>second</ins>');
  const { text, words } = await root.get('/p/demo/audit?subject=RI-008&kind=proposal');
  expect([
    words.includes('Description =New risk'),
    text.includes('<del>'),
    text.includes('href="/admin/audit"'),
  ]).toEqual([true, false, true]);
});

test('sign-ins and failed attempts are recorded, without what was typed for an unknown address', async () => {
  for (const [email, password] of [
    [root.email, 'wrong'],
    ['my secret@example.com', 'wrong'],
    [root.email, PASSWORD],
  ])
    await app.browser().post('/sign-in', { email, password });
  const { words } = await root.get('/admin/audit');
  expect(words).toMatch(
    /Root signed in with a password.*failed to sign in to an unknown account.*failed to sign in to root@example.com/s,
  );
  expect(words).not.toContain('secret');
});

test.each([
  'update audit_entries set reason = null',
  'delete from audit_entries',
  'truncate audit_entries',
  'delete from revisions',
  'delete from changes',
  "update baselines set name = 'Other'",
])('the database refuses: %s', async (statement) => {
  await expect(app.db.rows(sql.raw(statement))).rejects.toMatchObject({
    cause: { message: expect.stringContaining('append-only') },
  });
});

/** Verifies after tampering as the database's owner could, then undoes it. */
async function afterTampering(statement, heads) {
  let verdict;
  await app.db
    .transaction(async () => {
      // This turns off the triggers and the foreign keys.
      await app.db.rows(sql`set local session_replication_role = replica`);
      await app.db.rows(sql.raw(statement));
      verdict = await verifyRecord(app.db, heads).then(
        () => 'holds',
        ({ message }) => message,
      );
      throw new Error('undo');
    })
    .catch((error) => expect(error.message).toBe('undo'));
  return verdict;
}

test.each([
  [
    "update audit_entries set actor_name = 'Someone' where seq in (20, 30)",
    /entry 20 \(item.created, UN-005\) has been altered/,
  ],
  ['delete from audit_entries where seq = 25', /entry 25 is missing/],
  ["delete from audit_entries where subject = 'X-1'", /item X-1 exists, but no entry/],
  ["update users set name = 'Other'", /the accounts.*the account .* differs.*in: name/],
  [
    "update items set description = 'Other' where number = 'DI-014'",
    /item DI-014 differs from what entry \d+ recorded/,
  ],
  [
    "update revisions set title = 'Other' where revision = 1 and title = 'Flow accuracy'",
    /revision 1 of DI-002 differs/,
  ],
  ["delete from links where type = 'validates'", /the link VA-001 validates UN-001, recorded in entry \d+, is gone/],
  ['update links set removed = false', /the link DI-001 derives-from UN-001 differs/],
  ['delete from links where removed', /the link DI-001 derives-from UN-001, recorded in entry \d+, is gone/],
  ["update members set role = 'admin'", /the membership of .* differs/],
  ['update grants set revoked_at = null', /the token Revoked soon exists/],
  ['update users set instance_admin = true', /the accounts.*the account .* differs/],
  ["update proposals set status = 'accepted'", /decision on proposal|batch .* differs/],
  [`update projects set context = context || '{"users": "x"}'`, /the template or context differs/],
])('verify notices: %s', async (statement, expected) => {
  expect(await afterTampering(statement)).toMatch(expected);
});

/** For each table of the record: a row of it, and what verification calls that. */
const RECORD = {
  audit_entries: ["chain <> 'instance' and seq = 20", /entry 20/],
  changes: ['number = 2', /change \d+/],
  baselines: ['true', /the baseline/],
  projects: ['true', /the template or context/],
  action_versions: ["slug = 'analyze-risks' and version = 1", /the action/],
  items: ["number = 'DI-014'", /item DI-014/],
  revisions: ["revision = 1 and title = 'Flow accuracy'", /revision \d+ of/],
  links: ['rationale is not null and not removed', /the link/],
  batches: ['model is not null', /batch/],
  briefs: ['true', /the brief of batch/],
  proposals: ['edited is not null', /proposal/],
  members: ['true', /the membership/],
  grants: ["revoked_at is null and name = 'Test token'", /the token/],
};
/** Columns that no page presents as record: what keeps copies in step, merges the next import, or serves a token. */
const WORKING =
  `projects.counter projects.config_stamp projects.base_version projects.sample projects.created_at items.stamp
  items.imported_revision items.origin links.stamp links.origin briefs.created_at members.created_at grants.secret_hash grants.client_id
  grants.created_at grants.last_used_at`.split(/\s+/);
/** The tables that hold no record: sign-in state, and work in progress. The accounts are tried above. */
const NO_RECORD =
  /^(oauth_|users|sessions|accounts|verifications|signing_keys|second_factors|one_time_links|secrets|rate_limits|runs|uploads|kept_mappings|sent_forms|migrations)/;

const ALTERED = {
  text: (column) => `coalesce(${column}, '') || 'x'`,
  uuid: () => 'gen_random_uuid()',
  integer: (column) => `coalesce(${column}, 0) + 1000`,
  boolean: (column) => `not ${column}`,
  jsonb: (column) => `coalesce(${column}, '{}') || '{"forged": "yes"}'`,
  ARRAY: (column) => `${column} || '{forged}'`,
  'timestamp with time zone': (column) => `coalesce(${column}, now()) - interval '1 second'`,
};

test('altering any column of any table of the record is noticed, and named', async () => {
  const columns = await app.db.rows(sql`select table_name as "table", column_name as "column", data_type as type
    from information_schema.columns where table_schema = 'public' order by table_name, ordinal_position`);
  const tried = columns.filter(
    ({ table, column }) => !NO_RECORD.test(table) && !WORKING.includes(`${table}.${column}`),
  );
  expect(new Set(tried.map(({ table }) => table))).toEqual(new Set(Object.keys(RECORD)));
  for (const { table, column, type } of tried) {
    const [row, thing] = RECORD[table];
    const one = `ctid = (select ctid from ${table} where ${row} limit 1)`;
    const verdict = await afterTampering(
      `update ${table} set "${column}" = ${ALTERED[type](`"${column}"`)} where ${one}`,
    );
    expect.soft(verdict, `${table}.${column}`).toMatch(thing);
    // A row whose key was altered is another row. Otherwise the message names the column.
    const named = column.replace(/_(.)/g, (_match, letter) => letter.toUpperCase());
    const isKey = /(^|_)id$/.test(column) || /^(position)$/.test(column);
    if (verdict.includes(' differs ') && !isKey)
      expect.soft(verdict.split(', in: ')[1], `${table}.${column}`).toContain(named);
  }
}, 300_000);

test('a head kept elsewhere shows a record that was cut short without other traces', async () => {
  await app.command('user invite', { email: 'late@example.com', project: 'demo', role: 'viewer' });
  const { hash } = (await verifyRecord(app.db)).at(-1);
  const cut = `delete from audit_entries where hash = '${hash}'`;
  expect([await afterTampering('select 1', [hash]), await afterTampering(cut)]).toEqual(['holds', 'holds']);
  expect(await afterTampering(cut, [hash])).toContain('rewritten or cut short');
});
