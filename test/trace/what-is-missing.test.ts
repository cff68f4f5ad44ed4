import { describe, expect, test } from 'vitest';
import YAML from 'yaml';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { allGaps, gridsOnPage, matrixOnPage, reportsOf, rulesBroken, table } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const root = await app.administrator();

async function project(...items) {
  const key = await app.project(table(...items.map((item) => ({ title: `Item ${item.number}`, ...item }))));
  const mcp = await app.mcp(key);
  const edit = async (number, changes) => (await root.open(`/p/${key}/items/${number}/edit`, /edit$/))(changes);
  return { key, mcp, edit, broken: (number) => rulesBroken(mcp, number) };
}
async function changeTemplate(key, change) {
  const template = YAML.parse((await root.get(`/p/${key}/settings/template`)).text);
  change(template);
  await root.applyTemplate(key, YAML.stringify(template));
}
const input = (number, more) => ({ number, type: 'design-input', ...more });

test('the matrix has a row for each input, and a cell shows only what is linked to that input', async () => {
  const { key } = await project(
    { number: 'UN-1', type: 'user-need' },
    { number: 'UN-2', type: 'user-need' },
    input('DI-1', { 'derives-from': 'UN-1' }),
    input('DI-2', { 'derives-from': 'UN-1' }),
    input('DI-3'),
    { number: 'DO-1', type: 'design-output', satisfies: 'DI-2' },
    { number: 'VE-1', type: 'verification-test', verifies: 'DI-1' },
    { number: 'VE-2', type: 'verification-test', verifies: 'DO-1' },
  );
  const expected = [
    [/^UN-1/, /^DI-1/, /No design output/, /^VE-1/],
    [/^UN-1/, /^DI-2/, /^DO-1/, /^Gap.*No verification is planned/],
    [/^UN-2/, /No design input derives/, /–/, /–/],
    [/no parent/, /^DI-3/, /No design output/, /No verification is planned/],
  ].map((row) => row.map((pattern) => expect.stringMatching(pattern)));
  expect((await matrixOnPage(root, key)).map((row) => row.slice(0, 4))).toEqual(expected);
  const { rows } = (await reportsOf(app, key))('Trace matrix');
  expect(rows.map(([a, need, b, text, ...rest]) => [a + need, b + text, rest[0], rest[1]])).toEqual(expected);
});

test.each([
  [['design-input', 'design-output', 'verification-test'], /^DI-1.*VE-1/, /^DI-2.*DO-1.*No verification/],
  [
    ['user-need', 'validation-test', 'design-input', 'verification-test'],
    /^UN-1.*DI-1.*VE-1/,
    /^UN-1.*DI-2.*No verification/,
  ],
])('a matrix of %j shows each input with its own test', async (traceMatrix, ...expected) => {
  const { key } = await project(
    { number: 'UN-1', type: 'user-need' },
    input('DI-1', { 'derives-from': 'UN-1' }),
    input('DI-2', { 'derives-from': 'UN-1' }),
    { number: 'DO-1', type: 'design-output', satisfies: 'DI-2' },
    { number: 'VE-1', type: 'verification-test', verifies: 'DI-1' },
    { number: 'VE-2', type: 'verification-test', verifies: 'DO-1' },
  );
  await changeTemplate(key, (template) => Object.assign(template, { traceMatrix }));
  const rows = (await matrixOnPage(root, key)).map((row) => row.slice(0, traceMatrix.length).join(' '));
  expect(rows).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(rows.join()).not.toContain('VE-2');
});

test('text that stands in for an answer does not switch a rule off', async () => {
  const { key, broken } = await project(input('DI-1', { source: 'unknown' }));
  const rule = { id: 'sourced', name: 'Sourced', type: 'design-input', message: 'It has no criteria.' };
  await changeTemplate(key, ({ rules }) =>
    rules.push({ ...rule, when: { filled: ['source'] }, require: { filled: ['acceptanceCriteria'] } }),
  );
  expect(await broken('DI-1')).toContain('sourced');
});

describe('a risk', () => {
  const chain = {
    type: 'risk',
    hazard: 'Air',
    sequenceOfEvents: 'It enters',
    hazardousSituation: 'Infused',
    harm: 'Embolism',
  };

  test('with no probability is judged at the worst, needs a control, and can say why it has none', async () => {
    const { key, mcp, edit, broken } = await project({ number: 'RI-1', ...chain, severity: 'catastrophic' });
    expect(await broken('RI-1')).toEqual(['risk-has-estimate', 'risk-has-control', 'risk-has-residual-estimate']);
    await edit('RI-1', { 'field.probability': 'cannot be estimated' });
    expect(await broken('RI-1')).toEqual(['risk-has-control', 'risk-has-residual-estimate']);
    expect((await mcp.call('get_item', { item: 'RI-1' })).acceptable).toEqual({ initial: false });
    expect(await gridsOnPage(root, key)).toEqual([{ 'RI-1': 'unacceptable' }, { 'RI-1': 'unacceptable' }]);
    const { brief } = await mcp.call('get_ai_action_brief', { slug: 'draft-risk-controls', item: 'RI-1' });
    expect(brief).toContain('initial risk NOT acceptable at the worst probability');
    expect(brief).toContain('needs controls like any other');
  });

  test.each([
    ['an acceptable risk made worse', { probability: 'occasional', residualProbability: 'frequent' }, 'unacceptable'],
    [
      'an acceptable risk with a worse severity',
      { probability: 'remote', residualSeverity: 'critical' },
      'unacceptable',
    ],
    ['an acceptable risk made better', { probability: 'occasional', residualProbability: 'remote' }, undefined],
    ['an unacceptable risk made better', { probability: 'frequent', residualProbability: 'remote' }, 'unacceptable'],
  ])('with half a residual estimate has a gap and is in no green cell: %s', async (_case, estimate, colour) => {
    const { key, broken } = await project({ number: 'RI-1', ...chain, severity: 'minor', ...estimate });
    expect((await broken('RI-1')).join()).toMatch(/residual-estimate/);
    expect((await gridsOnPage(root, key))[1]['RI-1']).toBe(colour);
  });

  const residual = {
    ...chain,
    severity: 'critical',
    probability: 'remote',
    residualSeverity: 'critical',
    residualProbability: 'remote',
  };
  const STAND_INS = [
    'To be discussed with the clinical lead',
    'to be agreed',
    'Still to be written.',
    'TODO',
    'TBA',
    'Pending clinical review',
    'Awaiting input from Regulatory.',
    'Under discussion',
    'Not yet assessed',
    'The benefit is clear. To be completed after the study.',
    'To be\u00a0discussed  with the clinical lead',
    'To be\ndiscussed',
    '[insert rationale]',
    'Tbd',
  ];
  const PUT_OFF = [
    'n/a',
    '-',
    'Rationale to follow',
    'Clinical lead to confirm',
    'Not assessed',
    'Discuss with Ann',
    '- To be added',
  ];
  const ANSWERS = [
    'The volume to be added is small, and the benefit outweighs it.',
    'Pending alarms are shown first, so the benefit outweighs the risk.',
    'To be used only where no other therapy exists, which outweighs the risk.',
    'Under normal use the benefit outweighs it; see the clinical data.',
    'It lists alarms that have not yet been resolved, and the volume still to be added, which is worth the risk.',
    'Under normal input (see 4.2) the benefit is greater.',
    'The benefit is greater in these states:\nPending\nRunning',
  ];

  test('keeps its gap until the rationale is one', async () => {
    const texts = [...STAND_INS, ...PUT_OFF, ...ANSWERS];
    const { broken } = await project(
      ...texts.map((benefitRisk, n) => ({ number: `RI-${n}`, ...residual, benefitRisk })),
    );
    for (const [n, text] of texts.entries()) {
      const rules = await broken(`RI-${n}`);
      expect([text, rules.includes('risk-has-benefit-risk'), rules.includes('placeholder')]).toEqual([
        text,
        !ANSWERS.includes(text),
        STAND_INS.includes(text),
      ]);
    }
  });
});

describe('an input with children', () => {
  const OWN = ['input-has-output', 'input-has-verification'];
  const family = () =>
    project(
      input('P', { source: 'A standard' }),
      input('A', { 'derives-from': 'P' }),
      input('B', { 'derives-from': 'P' }),
    );
  const state = async (key) =>
    (await root.open(`/p/${key}/items/P`, /cover/))({ reason: 'A and B are its two halves' });

  test('keeps its gaps until a person says that they cover it wholly', async () => {
    const { key, broken } = await family();
    expect(await broken('P')).toEqual(OWN);
    await state(key);
    expect(await broken('P')).toEqual([]);
    expect((await matrixOnPage(root, key)).find(([, subject]) => subject.startsWith('P'))[3]).toBe(
      'Covered by its children',
    );
  });

  test.each([
    ['a child is archived', ({ key }) => root.submit(`/p/${key}/items/B/archive`, { revision: 1, archived: 'true' })],
    ['a child is unlinked', async ({ key }) => (await root.open(`/p/${key}/items/B`, /remove$/))()],
    ['it says something else', ({ edit }) => edit('P', { description: 'It shall do more.' })],
    ['a child says something else', ({ edit }) => edit('B', { description: 'It shall be blue.' })],
    [
      'it says more, though its links are cleared',
      async ({ key, edit }) => {
        await edit('P', { description: 'It shall do more.' });
        for (const child of ['A', 'B'])
          await (await root.open(`/p/${key}/items/${child}`, /clear/))({ reason: 'Still a part' });
      },
    ],
  ])('has them again when %s', async (_case, change) => {
    const made = await family();
    await state(made.key);
    expect((await allGaps(made.mcp)).map(({ item }) => item)).not.toContain('P');
    await change(made);
    expect((await allGaps(made.mcp)).filter(({ item }) => item === 'P').map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(OWN),
    );
    expect(await made.broken('P')).toEqual(expect.arrayContaining(OWN));
    expect((await root.get(`/p/${made.key}/items/P`)).words).toContain('does not hold');
  });

  test('cannot be excused by a model', async () => {
    const { mcp } = await family();
    const descriptors = [rewrite('P', { fields: { coveredByChildren: 'A\nB' } })];
    expect(await mcp.failure('propose_item_actions', { descriptors })).toContain('Only a person can fill');
    expect((await mcp.call('get_ai_action_brief', { slug: 'improve-requirement', item: 'P' })).brief).not.toContain(
      'coveredByChildren',
    );
  });
});

test("a split's halves are siblings, and each has its own gaps", async () => {
  const { mcp, broken } = await project(input('DI-1', { description: 'It shall beep and it shall log the event.' }));
  const batch = await mcp.answer('improve-requirement', 'DI-1', [
    rewrite('DI-1', { description: 'It shall beep.' }),
    newItem('a', 'design-input', 'It shall log the event.'),
    newLink('a', 'derives-from', 'DI-1'),
  ]);
  expect(batch).toMatchObject({ skipped: [{ index: 2, message: expect.stringContaining('siblings') }], flags: [] });
  await root.accept(batch, [0, 1]);
  expect(await broken('DI-1')).toContain('input-has-verification');
});

test.each([
  ['clearing it', ['']],
  ['changing it, then clearing it', ['Another', '']],
])('once a field makes links suspect, so does %s', async (_case, values) => {
  const { key, mcp, edit } = await project(input('DI-1', { source: 'A standard' }), {
    number: 'VE-1',
    type: 'verification-test',
    verifies: 'DI-1',
  });
  const suspect = async () => (await mcp.call('get_item', { item: 'VE-1' })).links[0].suspect;
  await changeTemplate(key, ({ itemTypes }) => {
    itemTypes[1].fields.find((field) => field.key === 'source').makesSuspect = true;
  });
  expect(await suspect()).toBe(false);
  for (const value of values) await edit('DI-1', { 'field.source': value });
  expect(await suspect()).toBe(true);
});
