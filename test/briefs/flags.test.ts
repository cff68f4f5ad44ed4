import { beforeAll, describe, expect, test } from 'vitest';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';

let app;
let api;
let mcp;
let reviewer;
beforeAll(async () => {
  api = await startMessagesApi();
  app = await startTracegate(api.env);
  [mcp, reviewer] = [await app.mcp(), await app.member('reviewer')];
});

const messages = ({ flags }, code) => flags.filter((flag) => flag.code === code).map(({ message }) => message);
const input = (description, need = 'UN-007') => [
  newItem('a', 'design-input', description),
  newLink('a', 'derives-from', need),
];
const derived = (description) => mcp.answer('derive-design-input', 'UN-007', input(description));

describe('unsourced-value', () => {
  test('fires for a value that the brief did not show, the same by either route', async () => {
    const descriptors = input('The lamp shall be readable from 3m at 7 lux, per ISO 9241-303.');
    api.reply = replies.answer(descriptors);
    const batches = [
      await mcp.answer('derive-design-input', 'UN-007', descriptors),
      await mcp.call('run_ai_action', { actionSlug: 'derive-design-input', sourceItemNumber: 'UN-007' }),
    ];
    for (const batch of batches)
      expect(messages(batch, 'unsourced-value')).toEqual([expect.stringContaining(': "ISO 9241-303", "7 lux". ')]);
  });

  test('takes no pending or dismissed proposal as a source, though the brief shows them', async () => {
    await derived('The chime shall stay below 33 dBA.');
    await reviewer.dismiss(await derived('The glow shall end after 44 s.'), 0, { reason: 'Use 55 s instead' });
    const { brief, briefId } = await mcp.call('get_ai_action_brief', { slug: 'derive-design-input', item: 'UN-007' });
    for (const value of ['33 dBA', '44 s', '55 s']) expect(brief).toContain(value);
    expect(
      messages(await mcp.propose(input('It shall give 33 dBA for 44 s or 55 s.'), { briefId }), 'unsourced-value')[0],
    ).toContain('"33 dBA", "44 s", "55 s"');
  });

  test('without a brief, takes only the linked items as sources', async () => {
    expect(messages(await mcp.propose(input('A beacon shall show at 3 m.')), 'unsourced-value')).toEqual([]);
    expect(messages(await mcp.propose(input('A beacon shall show at 3 m.', 'UN-001')), 'unsourced-value')).toHaveLength(
      1,
    );
  });
});

test.each([
  ['alters a value', 'The pump shall stop within 3 s of a bubble of 100 µL.', ['"2 s"']],
  ['drops a value', 'The pump shall stop within 2 s of a bubble.', ['"100 µL"']],
  ['only respells them', 'Within 2 seconds of a 100 uL bubble, the pump shall stop.', []],
])('changed-value, when a rewrite %s', async (_case, description, expected) => {
  const batch = await mcp.propose([rewrite('DI-014', { description })]);
  expect(messages(batch, 'changed-value')).toEqual(expected.map((value) => expect.stringContaining(value)));
});

test('changed-value, when a rewrite swaps two limits', async () => {
  const key = await app.project(
    itemTable(['P', 'design-input', '', 'It shall alarm above 300 mmHg and reset below 100 mmHg.']),
  );
  const batch = await (await app.mcp(key)).propose([
    rewrite('P', { description: 'It shall alarm above 100 mmHg and reset below 300 mmHg.' }),
  ]);
  expect(messages(batch, 'changed-value')).toEqual([expect.stringContaining('changes the places')]);
});

describe('duplicate', () => {
  test('names the existing item, and spares one that only shares its topic', async () => {
    expect(
      messages(
        await derived('While infusing, the pump shall display a green indicator visible from 4 m.'),
        'duplicate',
      ),
    ).toEqual([expect.stringContaining('DI-015')]);
    expect(
      messages(await derived('When the infusion will soon end, the pump shall show an amber indicator.'), 'duplicate'),
    ).toEqual([]);
  });

  test('names the pending batch, unless that is the one being replaced', async () => {
    const first = await mcp.propose(input('The handle shall fold flat against the enclosure.', 'UN-004'));
    const again = input('The handle shall fold flat against the pump enclosure.', 'UN-001');
    expect(messages(await mcp.propose(again, { replacesBatchId: first.batchId }), 'duplicate')).toEqual([]);
    expect(
      messages(await mcp.propose(input('The handle shall fold flat against its enclosure.', 'UN-002')), 'duplicate'),
    ).toEqual([expect.stringContaining('pending in batch')]);
  });

  test('spares the part of a split that the same batch takes out of its item', async () => {
    const part = newItem('a', 'design-input', 'While it is infusing, the pump shall show a green indicator.');
    expect(
      messages(
        await mcp.propose([rewrite('DI-015', { description: 'Lamps shall be visible from 4 m.' }), part]),
        'duplicate',
      ),
    ).toEqual([]);
  });

  test('finds twins within one batch', async () => {
    const twins = ['a', 'b'].map((ref) => newItem(ref, 'design-output', 'Drawing of the pole clamp and its knob.'));
    expect((await mcp.propose(twins)).flags.filter(({ code }) => code === 'duplicate')).toMatchObject([{ index: 1 }]);
  });
});

test('previously-dismissed repeats the reason, for items and links alike, and only for a repeat', async () => {
  const link = newLink('DI-017', 'derives-from', 'UN-007');
  const first = await mcp.propose([...input('The pump shall project its status on the ceiling.'), link]);
  await reviewer.dismiss(first, [0, 2], { reason: 'Not this product' });
  const repeated = await mcp.propose([
    ...input('The pump shall project its status onto the ceiling.'),
    { ...link, rationale: 'Again.' },
  ]);
  expect(messages(repeated, 'previously-dismissed')).toEqual(
    Array(2).fill(expect.stringContaining('Not this product')),
  );
  expect(
    messages(
      await mcp.propose([
        ...input('The pump shall send its status to the nurse station.'),
        newLink('DI-018', 'derives-from', 'UN-007'),
      ]),
      'previously-dismissed',
    ),
  ).toEqual([]);
});

describe('wording', () => {
  const findings = async (description, type = 'design-input') =>
    messages(await mcp.propose([newItem('a', type, description)]), 'wording');

  test.each([
    ['The display shall be easy to read.', '"easy"'],
    ['The pump shall warn the user where possible.', '"where possible"'],
    ['The log shall hold alarms, settings, etc.', '"etc"'],
    ['The pump shall stop and it shall alarm.', '2 obligations'],
    ['The pump should stop.', 'No "shall"'],
    ['The pump shall stop within TBD s.', '"TBD"'],
    ['The cycle shall start when XX is reached.', '"XX"'],
    ['The pump shall run for 4 h [or is it 2?].', 'open question'],
    ['The limit shall be set between the bounds of', 'cut off'],
  ])('finds the fault in %j', async (description, expected) => {
    expect(await findings(description)).toEqual([expect.stringContaining(expected)]);
  });

  test.each([
    'The pump shall fasten to a pole with a quick-release clamp.',
    'The pump shall show the text "Easy start shall begin?".',
    'The pump shall send the least significant byte first.',
    'The serial number shall have the form XXXX-1234.',
    'The pump shall fetch the drug library from the server.',
  ])('finds nothing in %j', async (description) => {
    expect(await findings(description)).toEqual([]);
  });

  test('is checked only for the types that the template marks', async () => {
    expect(await findings('The nurse needs it to be easy, etc.', 'user-need')).toEqual([]);
  });

  test('shows on a stored item, pointing to the action, and in its brief', async () => {
    const { wording } = await mcp.call('get_item', { item: 'DI-013' });
    expect(wording).toMatchObject({
      actionSlug: 'improve-requirement',
      findings: expect.arrayContaining([expect.stringContaining('"easy"')]),
    });
    expect((await mcp.call('get_ai_action_brief', { slug: 'improve-requirement', item: 'DI-013' })).brief).toContain(
      wording.findings[0],
    );
    expect((await mcp.call('get_item', { item: 'DI-001' })).wording).toBeUndefined();
  });
});

test('unlinked fires for a new item with no trace to the subject, directly or through the batch', async () => {
  const batch = await mcp.answer('draft-risk-controls', 'RI-004', [
    newItem('control', 'risk-control', 'Reminder.'),
    newItem('through', 'design-input', 'It shall remind.'),
    newItem('stray', 'design-input', 'It shall wander.'),
    newItem('elsewhere', 'risk-control', 'Gate.'),
    newLink('control', 'mitigates', 'RI-004'),
    newLink('through', 'implements', 'control'),
    newLink('elsewhere', 'mitigates', 'RI-001'),
  ]);
  expect(batch.flags.filter(({ code }) => code === 'unlinked').map(({ index }) => index)).toEqual([2, 3]);
  expect(batch.descriptorCount).toBe(7);
});

test('a batch says when its project is not set up', async () => {
  const bare = await app.mcp(await app.project(itemTable(['N-1', 'user-need', 'Breathe', ''])));
  expect((await bare.propose([])).cautions).toEqual([
    expect.stringContaining('intended use'),
    expect.stringContaining('risk matrix'),
  ]);
  expect((await mcp.propose([])).cautions).toEqual([]);
});
