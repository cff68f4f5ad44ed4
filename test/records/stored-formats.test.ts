// What each released format stored must open, whole, in this release. The fixtures are never regenerated.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyDatabase, scratchDir } from '../support/databases.ts';
import { mustRun } from '../support/processes.ts';
import { storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const formats = readdirSync(fixtures);

const RELEASED = ['format-2'];

test('every released format has fixtures', () => {
  expect(formats).toEqual(RELEASED);
});

describe.each(formats)('%s', (format) => {
  const file = (name) => join(fixtures, format, name);
  const { email, batchId, statuses, heads, graph } = JSON.parse(readFileSync(file('expected.json'), 'utf8'));

  async function expectWhole(env) {
    const app = await startTracegate(env);
    // An upgrade adds to the record, and everything before that must stand.
    const head = heads.match(/[0-9a-f]{64}/g);
    expect([head.length, await app.command('audit verify', { head })]).toEqual([
      2,
      expect.stringContaining('ok  project demo'),
    ]);
    expect(await storedGraph(app, 'demo')).toEqual(graph);
    const [mcp, person] = [await app.mcp(), app.browser()];
    // The sample was made in one change and then edited, before the batch was accepted.
    const { changes } = await mcp.call('get_changes', { since: 'change 2', type: 'design-input' });
    expect(changes).toContainEqual(expect.objectContaining({ subject: 'DI-009', kind: 'changed' }));
    expect((await mcp.call('get_item', { item: 'DI-009', at: 'change 2' })).links.some(({ suspect }) => suspect)).toBe(
      false,
    );
    expect(await mcp.statuses({ batchId })).toEqual(statuses);
    await person.submit('/sign-in', { email, password: PASSWORD });
    expect((await person.get('/p/demo/items/UN-001')).words).toMatch(/added the link DI-001 derives-from UN-001/);
    await person.accept(await mcp.call('get_proposal_batch', { batchId }), [4, 5]);
    expect((await mcp.statuses({ batchId })).slice(4)).toEqual(['accepted', 'accepted']);
    await app.command('audit verify', {});
  }

  test('its data directory opens', async () => {
    const dataDir = scratchDir();
    execFileSync('tar', ['-xzf', file('data.tar.gz'), '-C', dataDir]);
    await expectWhole({ TRACEGATE_DATA_DIR: dataDir });
  });

  test('its backup restores', async () => {
    const env = await emptyDatabase();
    await mustRun(env, 'restore', file('backup.gz'));
    await expectWhole(env);
  });
});
