// What each view must show is worked out here from the generated project alone, not by the code under test.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allGaps, gridsOnPage, matrixOnPage, reportsOf, table } from '../support/trace.ts';
import { linkTable, startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const root = await app.administrator();

const TYPES = {
  UN: 'user-need',
  DI: 'design-input',
  DO: 'design-output',
  VE: 'verification-test',
  VA: 'validation-test',
  RC: 'risk-control',
};
const LINKS = [
  ['DI', 'derives-from', 'UN'],
  ['DI', 'derives-from', 'DI'],
  ['DI', 'implements', 'RC'],
  ['DO', 'satisfies', 'DI'],
  ['VE', 'verifies', 'DI'],
  ['VE', 'verifies', 'DO'],
  ['VE', 'relates-to', 'DI'],
  ['VA', 'validates', 'UN'],
  ['RC', 'mitigates', 'RI'],
];
const SEVERITIES = ['negligible', 'minor', 'serious', 'critical', 'catastrophic'];
const PROBABILITIES = ['improbable', 'remote', 'occasional', 'probable', 'frequent'];
const EACH = 6;
const LATER_LINKS = 6;

const index = fc.nat(EACH - 1);
const severity = fc.constantFrom('', ...SEVERITIES);
const probability = fc.constantFrom('', '', 'cannot be estimated', ...PROBABILITIES);
const projects = fc.record({
  links: fc.array(fc.tuple(fc.constantFrom(...LINKS), index, index), { minLength: 15, maxLength: 45 }),
  risks: fc.array(fc.record({ severity, probability, residualSeverity: severity, residualProbability: probability }), {
    minLength: EACH,
    maxLength: EACH,
  }),
  archived: fc.uniqueArray(
    fc.tuple(fc.constantFrom(...Object.keys(TYPES)), index).map((pair) => pair.join('-')),
    { maxLength: 4 },
  ),
  covered: fc.uniqueArray(index, { maxLength: 3 }),
  cells: fc.array(fc.boolean(), { minLength: 25, maxLength: 25 }),
});

async function stored({ links: drawn, risks, archived, covered, cells }) {
  const texts = drawn
    .filter(([[from, , to], a, b]) => from !== to || a > b)
    .map(([[from, type, to], a, b]) => `${from}-${a} ${type} ${to}-${b}`);
  const all = [...new Set(texts)].map((text) => text.split(' '));
  const removed = [['DI-9', 'derives-from', 'UN-0']];
  const named = (number) =>
    all.filter(([, type, to]) => type === 'derives-from' && to === number).map(([from]) => from);
  const stated = covered.map((n) => `DI-${n}`).filter((number) => named(number).length > 0);
  const items = Object.entries(TYPES).flatMap(([prefix, type]) =>
    [...Array(EACH).keys(), ...(prefix === 'DI' ? [9] : [])]
      .map((n) => `${prefix}-${n}`)
      .map((number) => ({
        number,
        type,
        title: 'Item',
      })),
  );
  const key = await app.project(
    table(...items, ...risks.map((risk, n) => ({ number: `RI-${n}`, type: 'risk', title: 'Item', ...risk }))),
    linkTable(...all.slice(LATER_LINKS), ...removed),
  );
  const acceptable = (s, p) => cells[SEVERITIES.indexOf(s) * 5 + PROBABILITIES.indexOf(p)];
  const ticks = SEVERITIES.flatMap((s) =>
    PROBABILITIES.map((p) => [`acceptable.${s}.${p}`, acceptable(s, p) ? 'yes' : []]),
  );
  expect((await (await root.open(`/p/${key}/settings`, /matrix$/))(Object.fromEntries(ticks))).status).toBe(303);
  // The matrix is kept up to date and not made anew, so it is looked at between the changes.
  const look = () => root.get(`/p/${key}/trace/matrix`);
  for (const link of all.slice(0, LATER_LINKS)) await look().then(() => app.importing(key, linkTable(link)));
  for (const [from] of removed)
    await look().then(async () => (await root.open(`/p/${key}/items/${from}`, /remove$/))());
  for (const number of stated) await (await root.open(`/p/${key}/items/${number}`, /cover/))({ reason: 'All of it' });
  for (const number of archived) {
    await look();
    await root.submit(`/p/${key}/items/${number}/archive`, {
      revision: stated.includes(number) ? 2 : 1,
      archived: 'true',
    });
  }

  const current = (number) => !archived.includes(number);
  const links = all.filter(([from, , to]) => current(from) && current(to));
  return {
    key,
    acceptable,
    numbers: (prefix) =>
      items.map(({ number }) => number).filter((number) => number.startsWith(prefix) && current(number)),
    into: (number, type) =>
      links
        .filter((link) => link[1] === type && link[2] === number)
        .map(([from]) => from)
        .sort(),
    excused: (number) => stated.includes(number) && named(number).every(current),
  };
}

const numbersIn = (text) => text.replace(/Gap \(.*?\)|From .*/g, '').match(/[A-Z]{2}-\d/g) ?? [];
const reading = (cell) => ({ items: numbersIn(cell), gap: cell.includes('Gap') });

test.each([...fc.sample(projects, { seed: 10, numRuns: 12 }).entries()])(
  'the matrix, the gaps, the risk grids and the workbook agree on generated project %d',
  async (_n, generated) => {
    const { key, acceptable, numbers, into, excused } = await stored(generated);
    const gaps = await allGaps(await app.mcp(key));
    const hasGap = (number, rule) => gaps.some((gap) => gap.item === number && gap.rule === rule);
    const report = await reportsOf(app, key);

    const below = (number) => into(number, 'derives-from').flatMap((child) => [child, ...below(child)]);
    const traced = numbers('UN').flatMap((need) =>
      (below(need).length ? [...new Set(below(need))] : [undefined]).map((input) => [need, input]),
    );
    const untraced = numbers('DI').filter((input) => !traced.some((pair) => pair[1] === input));
    const expected = [...traced, ...untraced.map((input) => [undefined, input])].map(([need, input]) => {
      const cell = (owner, link, rule) => {
        const items = into(owner, link);
        const gap = owner !== undefined && items.length === 0 && !excused(owner);
        expect([owner, rule, hasGap(owner, rule)]).toEqual([owner, rule, gap]);
        return { items, gap };
      };
      return [
        { items: need ? [need] : [], gap: hasGap(input, 'input-has-origin') },
        { items: input ? [input] : [], gap: hasGap(need, 'need-has-input') },
        cell(input, 'satisfies', 'input-has-output'),
        cell(input, 'verifies', 'input-has-verification'),
        cell(need, 'validates', 'need-has-validation'),
      ];
    });
    const inAnyOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();
    const onPage = (await matrixOnPage(root, key)).map((row) => row.slice(0, 5).map(reading));
    const inWorkbook = report('Trace matrix').rows.map(([a, need, b, input, ...rest]) =>
      [`${a} ${need}`, `${b} ${input}`, ...rest.slice(0, 3)].map(reading),
    );
    expect(inAnyOrder(onPage)).toEqual(inAnyOrder(expected));
    expect(inWorkbook).toEqual(onPage);

    const grids = await gridsOnPage(root, key);
    const { headers, rows } = report('Risk table');
    const surelyAcceptable = (s, p) =>
      (PROBABILITIES.includes(p) ? [p] : PROBABILITIES).every((each) => acceptable(s, each));
    for (const [n, risk] of generated.risks.entries()) {
      const number = `RI-${n}`;
      const colourOf = (s, p) => (s ? (surelyAcceptable(s, p) ? 'acceptable' : 'unacceptable') : undefined);
      const [before, after] = grids.map((grid) => grid[number]);
      const parts = [risk.residualSeverity, risk.residualProbability].filter(Boolean).length;
      expect(before).toBe(colourOf(risk.severity, risk.probability));
      if (parts === 1) {
        expect(after).not.toBe('acceptable');
        expect(hasGap(number, 'risk-has-residual-estimate') || hasGap(number, 'residual-estimate-is-whole')).toBe(true);
      } else expect(after).toBe(parts ? colourOf(risk.residualSeverity, risk.residualProbability) : before);
      if (before === 'unacceptable' && parts < 2) expect(after).toBe('unacceptable');
      expect(hasGap(number, 'risk-has-control')).toBe(
        before === 'unacceptable' && into(number, 'mitigates').length === 0,
      );
      if (after === 'unacceptable')
        expect(hasGap(number, 'risk-has-benefit-risk') || hasGap(number, 'risk-has-residual-estimate')).toBe(true);

      const verdicts = ['Before controls', 'After controls'].map((header) => rows[n][headers.indexOf(header)]);
      const words = { acceptable: /^Acceptable/, unacceptable: /^Not acceptable/, undefined: /^Not estimated/ };
      expect(verdicts).toEqual([before, after].map((colour) => expect.stringMatching(words[colour])));
    }
  },
);
