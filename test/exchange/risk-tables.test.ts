import { expect, test } from 'vitest';
import { startTracegate } from '../support/tracegate.ts';
import { importerOn, RISKS } from './support.ts';

const app = await startTracegate({}, { demo: false });
const imported = importerOn(app);

test.each([
  [
    'one row',
    'ID,Hazard,Severity (initial),Severity (residual),Post-mitigation likelihood\nA,Air,serious,minor,remote',
  ],
  [
    'two rows',
    'ID,Hazard,Before mitigation,,After mitigation,\n,,Severity,Likelihood,Severity,Likelihood\nA,Air,serious,,minor,remote',
  ],
])('a hazard table with no title and a header of %s keeps both estimates apart', async (_case, table) => {
  const { title, fields } = await (await imported(table, { type: 'risk' })).item('A');
  expect([title, fields]).toEqual([
    'Air',
    { hazard: 'Air', severity: 'serious', residualSeverity: 'minor', residualProbability: 'remote' },
  ]);
});

const FIVE = { ranks: ['1..5'] };

test.each([
  ['bare ranks', '2,5\nB,b,1,3', {}, {}],
  ['ranks whose worst is the highest', '2,5\nB,b,1,3', FIVE, { severity: 'minor', probability: 'frequent' }],
  ['ranks whose worst is 1', '2,5', { ranks: ['5..1'] }, { severity: 'critical', probability: 'improbable' }],
  [
    'ranks from either end',
    'S2,P5',
    { ranks: ['1..5', 'severity=5..1'] },
    { severity: 'critical', probability: 'frequent' },
  ],
  ['labels with ranks', '3 - Serious,Remote (2)', {}, { severity: 'serious', probability: 'remote' }],
  ['a 0–100 likelihood', '5,2\nB,b,3,80', FIVE, { severity: 'catastrophic' }],
  ['a 1–10 scale', '9,2\nB,b,3,5', { ranks: ['1..10'] }, { severity: 'catastrophic', probability: 'improbable' }],
  ['a 1–3 scale', '3,1', { ranks: ['1..3'] }, { severity: 'catastrophic', probability: 'remote' }],
  ['ranks above a row of averages', '2,5\nAverage,,2.5,4.5', FIVE, { severity: 'minor', probability: 'frequent' }],
  ['ranks and an N/A', '2,5\nB,b,1,N/A', FIVE, { severity: 'minor', probability: 'frequent' }],
  ['words of another scale', 'minor,High\nB,b,Major,Low', {}, {}],
  [
    'mapped values',
    '5,2\nB,b,3,80',
    { map: ['Likelihood:0..10=remote', 'Likelihood:80=frequent'] },
    { probability: 'remote' },
  ],
])('a scale column of %s is converted whole or not at all', async (_case, rows, options, fields) => {
  const item = await (await imported(`ID,Title,Severity,Likelihood\nA,a,${rows}`, { ...RISKS, ...options })).item('A');
  expect(item.fields).toEqual(fields);
  expect(Object.keys(item.fields).length + Object.keys(item.extra).length).toBe(2);
});

test('a scale column that no longer converts is refused, rather than leaving the old estimate in force', async () => {
  const { again } = await imported('ID,Title,Severity\nA,a,critical', { type: 'risk' });
  await expect(again('ID,Title,Severity\nA,a,minor\nB,b,TBD', { type: 'risk' })).rejects.toThrow(
    /would go stale: A\..*What does "TBD"/s,
  );
  expect((await (await imported('ID,Title,Severity (1-10)\nA,a,5', { type: 'risk' })).item('A')).fields).toEqual({});
});

test.each([
  [
    'ID,Hazard,Initial risk,,Residual risk\n,,Severity,P1,Probability\nA,Air,minor,frequent,remote',
    { severity: 'minor', residualProbability: 'remote' },
  ],
  ['Residual risk report,Draft\nID,Hazard,Severity\nA,Air,minor', { severity: 'minor' }],
  ['ID,Hazard,Estimate,\n,,S,O\nA,Air,5,2', { severity: 'catastrophic', probability: 'remote' }],
  [
    'RMF-1,Hazards and residual risk,\nID,Hazard,Severity,Probability\nA,Air,minor,remote',
    { severity: 'minor', probability: 'remote' },
  ],
  [
    ',,,After mitigation\nID,Hazard,Severity,Severity\nA,Air,serious,minor',
    { severity: 'serious', residualSeverity: 'minor' },
  ],
  ['ID,Hazard,"Severity (1 = no injury, 5 = death)",Detection time (s)\nA,Air,5,8', { severity: 'catastrophic' }],
  ['ID,Hazard,S,Severity\nA,Air,5,minor', { severity: 'minor' }],
  ['ID,Hazard,Probability (P1),Overall probability\nA,Air,frequent,remote', { probability: 'remote' }],
  [
    'ID,Hazard,Severity (initial),Severity (1-5; after controls)\nA,Air,4,2',
    { severity: 'critical', residualSeverity: 'minor' },
  ],
  [
    'ID,Hazard,Severity of effect,O of cause,Action,Severity (S),O\nA,Air,4,3,Trap,2,1',
    { severity: 'critical', probability: 'occasional', residualSeverity: 'minor', residualProbability: 'improbable' },
  ],
  ['ID,Hazard,Likelihood (of detection),Probability of detection,S\nA,Air,5,2,2', { severity: 'minor' }],
  [
    'ID,Hazard,Consequence,Risk,L\nA,Air,A vessel is blocked,High,2',
    { harm: 'A vessel is blocked', probability: 'remote' },
  ],
])('%j gives %j', async (table, estimate) => {
  const { title, fields } = await (await imported(table, { ...RISKS, ...FIVE })).item('A');
  expect([title, fields]).toEqual(['Air', { hazard: 'Air', ...estimate }]);
});

test('two severities that are no before and after are a question', async () => {
  await expect(imported('ID,Hazard,Severity (patient),Severity (user)\nA,Air,critical,minor', RISKS)).rejects.toThrow(
    /Which column holds the severity\?.*--map 'Severity \(patient\)=/s,
  );
});

test('rows below a risk are risks if they fill a field, and otherwise part of it', async () => {
  const { item, numbers } = await imported(
    `ID,Function,Failure mode,Severity,Cause,Probability,Control
    F-1,Heat,Stuck on,critical,Relay welds,remote,Fuse
    ,,,,,,Alarm
    ,,,,Firmware hangs,probable,Watchdog
    F-2,,Stuck off,,Wire breaks,remote,
    F-3,,,,,,
    ,,,,,,
    Legend,,critical,Permanent injury,,,`,
    RISKS,
  );
  expect(await numbers()).toEqual(['F-1', 'F-2', 'RI-001']);
  expect([await item('F-1'), await item('RI-001'), await item('F-2')]).toMatchObject([
    { extra: { Control: 'Fuse\nAlarm' } },
    {
      title: 'Stuck on',
      fields: { severity: 'critical', probability: 'probable' },
      extra: { ID: 'F-1', Control: 'Watchdog' },
    },
    { title: 'Stuck off' },
  ]);
  expect((await item('F-2')).fields.severity).toBeUndefined();
});

test('risks of one hazard without ids are told apart by what they say, not by their order', async () => {
  const table = (...rows) => ['Hazard,Cause,Harm,Severity', ...rows].join('\n');
  const [bag, leak] = ['Air,Empty bag,Embolism,critical', 'Air,Leak,Discomfort,minor'];
  const { again, item } = await imported(table(bag, leak), RISKS);
  const counts = async (...rows) => Object.values((await again(table(...rows), RISKS)).items);
  expect(await counts(leak)).toEqual([0, 0, 1]);
  expect(await counts('Air,Priming,Headache,minor', leak.replace('minor', 'serious'), bag)).toEqual([1, 1, 1]);
  expect((await again(table(bag.replace('Embolism', 'Embolus')), { ...RISKS, dryRun: true })).warnings.join()).toMatch(
    /added as new, beside RI-001/,
  );
  const twice = ['Air,Empty bag,Embolism,minor', 'Air,Empty bag,Embolism,serious'];
  await expect(counts(...twice)).rejects.toThrow(/a new item or a change to RI-001.*--key/);
  expect([await item('RI-001'), await item('RI-002')]).toMatchObject([
    { revision: 1 },
    { fields: { harm: 'Discomfort', severity: 'serious' } },
  ]);
});

test('a title is taken from the hazard wherever its column is, and follows it', async () => {
  const { again, item } = await imported('ID,Harm,Description of harm,Hazard\nA,Embolism,Blocked vessel,Air', RISKS);
  await again('ID,Hazard\nA,Air in the line', RISKS);
  expect((await item('A')).title).toBe('Air in the line');
});

test('sorting the causes under one id, or renaming their failure mode, keeps each with its item', async () => {
  const table = (mode, ...causes) =>
    ['ID,Failure mode,Cause,Severity', ...causes.map((cause) => `F-1,${mode},${cause},minor`)].join('\n');
  const { again, item } = await imported(table('Stall', 'Wear', 'Driver'), RISKS);
  expect((await again(table('Stall', 'Driver', 'Wear'), RISKS)).items).toEqual({
    created: 0,
    updated: 0,
    unchanged: 2,
  });
  expect((await again(table('Motor stall', 'Dust', 'Wear', 'Driver'), RISKS)).items).toEqual({
    created: 1,
    updated: 2,
    unchanged: 0,
  });
  expect((await item('F-1')).fields.sequenceOfEvents).toBe('Wear');
});

test.each([
  'ID,Hazard,Local effect,Severity,End effect,Severity\nA,Air,No flow,minor,Death,catastrophic',
  'ID,Hazard,Probability of failure,Controls,Probability of harm\nA,Air,frequent,Trap,remote',
])('a scale that comes again in %j is not taken as the residual one unasked', (table) =>
  expect(imported(table, RISKS)).rejects.toThrow(/Which column holds the.*is the residual one/s),
);
