import { describe, expect, test } from 'vitest';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { table } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const root = await app.administrator();

const BOTH = 'The pump shall stop, and shall sound an occlusion alarm within 10 s.';

async function project(...more) {
  const key = await app.project(
    table(
      { number: 'UN-1', type: 'user-need', title: 'Safety', description: `${'A long need. '.repeat(200)}The end.` },
      { number: 'DI-1', type: 'design-input', title: 'Occlusion', description: BOTH, source: 'A standard' },
      ...more,
    ),
  );
  const mcp = await app.mcp(key);
  return {
    key,
    mcp,
    item: (item) => mcp.call('get_item', { item }),
    edit: (changes) => root.submit(`/p/${key}/items/DI-1/edit`, changes),
  };
}
const pageOf = ({ reviewLink }) => root.get(reviewLink);

describe('an edit and the new item that takes over its content', () => {
  const split = [
    newItem('a', 'design-input', 'The pump shall sound an occlusion alarm within 3 s.'),
    newLink('a', 'derives-from', 'UN-1'),
    rewrite('DI-1', { description: 'The pump shall stop.' }),
    newItem('b', 'user-need', 'The nurse needs a light.'),
  ];

  test('are one card, and other drafts are not drawn in', async () => {
    const { mcp } = await project();
    const batch = await mcp.propose(split);
    expect((await pageOf(batch)).words).toMatch(/0 of 2 decided.*Split in 2/s);
    await root.accept(batch, 2);
    expect(await mcp.statuses(batch)).toEqual(['accepted', 'pending', 'accepted', 'pending']);
  });

  test('are dismissed and reopened together', async () => {
    const { mcp } = await project();
    const batch = await mcp.propose(split);
    await root.dismiss(batch, 0);
    expect(await mcp.statuses(batch)).toEqual(['dismissed', 'dismissed', 'dismissed', 'pending']);
    await root.reopen(batch, 2);
    expect(await mcp.statuses(batch)).toEqual(Array(4).fill('pending'));
  });

  test('are both left by "Accept all unflagged" if either is flagged', async () => {
    const { mcp, edit, item } = await project();
    await edit({ description: 'The pump shall stop, and shall sound an alarm.' });
    const batch = await mcp.answer('improve-requirement', 'DI-1', [
      rewrite('DI-1', { description: 'The pump shall stop.' }),
      newItem('a', 'design-input', 'The pump shall beep within 77 s.'),
      newLink('DI-1', 'derives-from', 'UN-1'),
    ]);
    await root.formIn(await pageOf(batch), /Accept all unflagged/)();
    expect(await mcp.statuses(batch)).toEqual(['pending', 'pending', 'accepted']);
    expect((await item('DI-1')).description).toContain('alarm');
  });
});

describe('"Accept all unflagged" leaves', () => {
  const link = newLink('DI-1', 'derives-from', 'UN-1');
  async function afterIt({ mcp }, batch) {
    await root.formIn(await pageOf(batch), /Accept all unflagged/)();
    return mcp.statuses(batch);
  }
  const cut = rewrite('DI-1', { description: 'The pump shall stop.' });

  test('an edit whose other half was skipped', async () => {
    const made = await project();
    const half = newItem('a', 'design-input', 'The pump shall sound an occlusion alarm.', {
      fields: { category: 'alarms' },
    });
    await made.edit({ description: 'The pump shall stop, and shall sound an occlusion alarm.' });
    expect(await afterIt(made, await made.mcp.propose([cut, link, half]))).toEqual(['pending', 'accepted']);
  });

  test('an edit whose text moves to a flagged edit of another item', async () => {
    const made = await project({
      number: 'DI-2',
      type: 'design-input',
      title: 'Lamp',
      description: 'A lamp shall light.',
    });
    await made.edit({ description: 'The pump shall stop, and shall sound an occlusion alarm.' });
    const taker = rewrite('DI-2', {
      description: 'A lamp shall light, and it shall sound an occlusion alarm quickly.',
    });
    const batch = await made.mcp.propose([cut, taker, link]);
    expect(batch.flags.map(({ index }) => index)).not.toContain(0);
    expect(await afterIt(made, batch)).toEqual(['pending', 'pending', 'accepted']);
  });

  test('the removal of a link that moves to a flagged draft', async () => {
    const made = await project({ number: 'VE-1', type: 'verification-test', title: 'Block it', verifies: 'DI-1' });
    const batch = await made.mcp.propose([
      { ...newLink('VE-1', 'verifies', 'DI-1'), op: 'remove_link' },
      newItem('a', 'design-input', 'It should be fast.'),
      newLink('VE-1', 'verifies', 'a'),
      link,
    ]);
    expect(await afterIt(made, batch)).toEqual(['pending', 'pending', 'pending', 'accepted']);
  });

  test('a residual estimate that counts on a flagged control, and says so once that is dismissed', async () => {
    const made = await project({
      number: 'RI-1',
      type: 'risk',
      title: 'Air',
      severity: 'critical',
      probability: 'probable',
    });
    const batch = await made.mcp.propose([
      rewrite('RI-1', { fields: { residualSeverity: 'critical', residualProbability: 'improbable' } }),
      newItem('a', 'risk-control', 'A sensor stops the pump at 77 ml of air.'),
      newLink('a', 'mitigates', 'RI-1'),
      link,
    ]);
    expect(await afterIt(made, batch)).toEqual(['pending', 'pending', 'pending', 'accepted']);
    await root.dismiss(batch, 1);
    expect((await pageOf(batch)).words).toContain('drafted to go with a proposal that is dismissed');
  });
});

test('a word swapped in an edit does not tie it to new items that use the old word', async () => {
  const { mcp } = await project();
  const batch = await mcp.propose([
    rewrite('DI-1', { description: BOTH.replace('pump', 'device') }),
    newItem('a', 'design-input', 'The pump shall be blue.'),
  ]);
  expect((await pageOf(batch)).words).toContain('0 of 2 decided');
});

describe("confirming an outdated edit keeps a colleague's change", () => {
  test('to a field that the reviewer did not touch, though it came after the page was opened', async () => {
    const { mcp, edit, item } = await project();
    const batch = await mcp.propose([rewrite('DI-1', { title: 'Blockage' })]);
    const form = await root.open(batch.reviewLink, /0\/accept/);
    await edit({ 'field.source': 'Another standard' });
    const refused = await form({ 'p0.title': 'Blocked line' });
    expect(refused.status).toBe(409);
    await root.formIn(refused, /Confirm and accept with these edits/)();
    expect(await item('DI-1')).toMatchObject({ title: 'Blocked line', fields: { source: 'Another standard' } });
  });

  test('to a part that the model only repeated', async () => {
    const { mcp, edit, item } = await project();
    const batch = await mcp.propose([
      rewrite('DI-1', { title: 'Blockage', description: BOTH, fields: { source: 'A standard' } }),
    ]);
    await edit({ description: 'The pump shall halt.', 'field.source': '' });
    await (await root.open(batch.reviewLink, /0\/accept/))();
    const { title, description, fields } = await item('DI-1');
    expect([title, description, fields]).toEqual(['Blockage', 'The pump shall halt.', {}]);
  });
});

test("a link's own button takes a typed edit along", async () => {
  const { mcp, item } = await project();
  const batch = await mcp.propose([
    newItem('a', 'design-input', 'It shall glow.'),
    newLink('a', 'derives-from', 'UN-1'),
  ]);
  await (await root.open(batch.reviewLink, /0\/accept/))({ only: 1, 'p0.description': 'It shall shine.' });
  expect((await item('DI-002')).description).toBe('It shall shine.');
});

test('what was typed on a card is handed back when a colleague has decided it first', async () => {
  const { mcp } = await project();
  const batch = await mcp.propose([newItem('a', 'design-input', 'It shall glow.')]);
  const form = await root.open(batch.reviewLink, /0\/accept/);
  await root.dismiss(batch, 0);
  expect((await form({ 'p0.description': 'My better words.' })).words).toMatch(
    /already dismissed.*What you typed.*My better words\./s,
  );
});

test('a draft is outdated when its subject changes, even without its link', async () => {
  const { mcp, edit } = await project();
  const batch = await mcp.answer('verify-design-input', 'DI-1', [
    newItem('t', 'verification-test', 'Clamp the line.'),
    newLink('t', 'verifies', 'DI-1'),
  ]);
  await root.dismiss(batch, 1);
  await edit({ description: 'The pump shall halt.' });
  expect((await root.accept(batch, 0)).status).toBe(409);
});

test('a card shows the whole of a new item that its link would bring from another card', async () => {
  const { mcp } = await project();
  const batch = await mcp.propose([
    newItem('i', 'design-input', 'It shall clamp.'),
    newLink('i', 'implements', 'c'),
    newItem('c', 'risk-control', 'A clamp closes after 77 s.', { title: 'Clamp' }),
  ]);
  const [, first] = (await pageOf(batch)).words.split('Already covered');
  expect(first).toMatch(/Also accepts.*A clamp closes after 77 s.*Unsourced value/s);
});

test('a link card says when it has shortened a text', async () => {
  const { mcp } = await project();
  const { words } = await pageOf(await mcp.propose([newLink('DI-1', 'derives-from', 'UN-1')]));
  expect(words).toContain("Shortened: the item's page has all 2,608 characters");
});

test('the inbox and the batch count the same things, and both point to what was skipped', async () => {
  const { key, mcp } = await project();
  const batch = await mcp.propose([
    ...['a', 'b'].flatMap((ref) => [
      newItem(ref, 'design-input', `It shall do ${ref}.`),
      newLink(ref, 'derives-from', 'UN-1'),
    ]),
    newItem('c', 'design-input', 'A draft that is lost.', { fields: { colour: 'blue' } }),
  ]);
  await root.accept(batch, [0, 1]);
  expect((await root.get(`/p/${key}/changes`)).words).toMatch(/1 pending\s*1 accepted.*1 skipped/);
  expect((await pageOf(batch)).words).toMatch(
    /could not become a card.*no field "colour".*A draft that is lost.*1 of 2 decided/s,
  );
});

test.each([[{}], [{ ref: null }], [{ description: null }]])(
  'a null title leaves the title, beside %j',
  async (more) => {
    const { mcp, item } = await project();
    await root.accept(
      await mcp.propose([rewrite('DI-1', { title: null, fields: { category: 'safety' }, ...more })]),
      0,
    );
    expect(await item('DI-1')).toMatchObject({ title: 'Occlusion', description: BOTH, revision: 2 });
  },
);

test('a replacement can correct only the summary, and sending it twice makes one batch', async () => {
  const { mcp } = await project();
  const descriptors = [rewrite('DI-1', { title: 'Blockage' })];
  const first = await mcp.propose(descriptors, { summary: 'Wrong.' });
  const again = () => mcp.propose(descriptors, { summary: 'Right.', replacesBatchId: first.batchId });
  const second = await again();
  expect([second.summary, await mcp.statuses(first), (await again()).batchId]).toEqual([
    'Right.',
    ['superseded'],
    second.batchId,
  ]);
});

test('a batch keeps the name and the instructions of the action that it ran on', async () => {
  const { key, mcp } = await project();
  const batch = await mcp.answer('analyze-risks', 'DI-1', [newItem('r', 'risk', 'It leaks.')]);
  await (await root.open(`/p/${key}/actions/analyze-risks/edit`, /edit$/))({
    name: 'Something else',
    instructions: 'Other words.',
  });
  const page = await pageOf(batch);
  for (const { words } of [page, await root.get(`/p/${key}/changes?status=all`)])
    expect(words).toContain('Analyse risks · DI-1');
  const version = await root.get(/href="([^"]*analyze-risks[^"]*)"/.exec(page.text)[1]);
  expect([version.words.includes('Identify how a patient'), version.words.includes('Other words.')]).toEqual([
    true,
    false,
  ]);
});
