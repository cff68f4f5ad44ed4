import { sql } from 'drizzle-orm';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { personByEmail } from '../../src/identity/people.ts';
import { verifyRecord } from '../../src/records/verify.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';

let app;
let root;
let accepted;
beforeAll(async () => {
  app = await startTracegate();
  root = await app.administrator();
  const [mcp, member] = [await app.mcp(), await app.member('viewer')];
  accepted = await mcp.propose([
    newItem('a', 'risk', '=New risk'),
    newLink('a', 'arises-from', 'DI-014'),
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
  await app.importing('demo', itemTable(['X-1', 'risk', 'Imported', '']));
});

const exported = async (query = '') =>
  Papa.parse((await root.get(`/p/demo/audit/export${query}`)).text, { header: true, skipEmptyLines: true }).data;

test('every kind of change is recorded, and the record verifies', async () => {
  const events = `item.created item.changed item.archived link.created link.removed link.confirmed proposal.accepted proposal.dismissed proposal.reopened
    proposal.superseded action.created action.changed project.created project.changed member.invited member.added member.changed token.created token.revoked`;
  const entries = await exported();
  expect([...new Set(entries.map(({ event }) => event))].sort()).toEqual(events.split(/\s+/).sort());
  expect(await app.command('audit verify', {})).toContain(
    `project demo: ${entries.length} entries, head ${entries.at(-1).hash}`,
  );
});

test('an entry says who, when, before and after, why, and the batch behind it', async () => {
  const [, edit] = await exported('?subject=di-002');
  expect(edit).toMatchObject({ actorName: 'Root', reason: 'Shorter', at: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect([JSON.parse(edit.before).title, JSON.parse(edit.after).title]).toEqual(['Flow accuracy', 'Accuracy']);
  expect(await exported('?subject=RI-008')).toMatchObject([{ actorName: 'Root', batchId: accepted.batchId }]);
  expect((await exported('?kind=link&actor=roo')).map(({ event }) => event)).toEqual([
    'link.created',
    'link.removed',
    'link.confirmed',
  ]);
  expect(await exported('?to=2000-01-01')).toEqual([]);
});

test.each([
  'update audit_entries set reason = null',
  'delete from audit_entries',
  'truncate audit_entries',
  'delete from revisions',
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
      for (const table of ['audit_entries', 'revisions'])
        await app.db.rows(sql.raw(`alter table ${table} disable trigger append_only`));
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
  [
    "update items set description = 'Other' where number = 'DI-014'",
    /item DI-014 differs from what entry \d+ recorded/,
  ],
  [
    "update revisions set title = 'Other' where revision = 1 and title = 'Flow accuracy'",
    /revision 1 of DI-002 differs/,
  ],
  ["delete from links where type = 'validates'", /the link VA-001 validates UN-001, recorded in entry \d+, is gone/],
  ['update links set removed = false', /the link DI-001 derives-from UN-001 exists, but no entry/],
  ["update members set role = 'admin'", /the membership of .* differs/],
  ['update grants set revoked_at = null', /the token Revoked soon exists/],
  ['update users set instance_admin = true', /the accounts.*the account .* differs/],
  ["update proposals set status = 'accepted'", /proposal .* differs/],
  [`update projects set context = context || '{"users": "x"}'`, /the template or context differs/],
])('verify notices: %s', async (statement, expected) => {
  expect(await afterTampering(statement)).toMatch(expected);
});

test('a head kept elsewhere shows a record that was cut short without other traces', async () => {
  await app.command('user invite', { email: 'late@example.com', project: 'demo', role: 'viewer' });
  const { hash } = (await verifyRecord(app.db)).at(-1);
  const cut = `delete from audit_entries where hash = '${hash}'`;
  expect([await afterTampering('select 1', [hash]), await afterTampering(cut)]).toEqual(['holds', 'holds']);
  expect(await afterTampering(cut, [hash])).toContain('rewritten or cut short');
});
