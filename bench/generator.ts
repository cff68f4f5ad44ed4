// Seeded projects shaped like real ones: a few common words and a long tail, items that share a topic with their
// parents, and about two links to an item.
import Papa from 'papaparse';

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const COMMON =
  `alarm pressure flow user display battery sensor rate patient data volume signal control limit power time setting mode error
  software infusion log detect stop start measure dose line screen test valve motor temperature message operator status`.split(
    /\s+/,
  );
const SYLLABLES = 'ba co di fe ga hu ki lo me nu pa qui ro sa te vi wo xa yo zu bra cle dro fli gru ple stra tho'.split(
  ' ',
);
const UNITS = ['s', 'ms', 'mL/h', 'mmHg', '%', 'dBA', '°C', 'min'];
const SEVERITIES = ['negligible', 'minor', 'serious', 'critical', 'catastrophic'];
const PROBABILITIES = ['improbable', 'remote', 'occasional', 'probable', 'frequent'];

/** Out of every twenty items: each one's type, prefix, and the links that it has to earlier items. */
const CYCLE = [
  ...Array(2).fill(['user-need', 'UN', {}]),
  ...Array(7).fill(['design-input', 'DI', { 'derives-from': ['UN', 2] }]),
  ...Array(3).fill(['design-output', 'DO', { satisfies: ['DI', 3] }]),
  ...Array(2).fill(['risk', 'RI', { 'arises-from': ['DI', 2] }]),
  ['risk-control', 'RC', { mitigates: ['RI', 2] }],
  ...Array(4).fill(['verification-test', 'VE', { verifies: ['DI', 3] }]),
  ['validation-test', 'VA', { validates: ['UN', 2] }],
];

export function language(random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const rare = (rank) => [rank, rank / 28, rank / 784].map((part) => SYLLABLES[Math.floor(part) % 28]).join('');
  // Ranks spread evenly on a log scale follow Zipf's law.
  const word = () => {
    const rank = Math.floor(20_000 ** random()) - 1;
    return COMMON[rank] ?? rare(rank);
  };
  const words = (count, topic = []) =>
    Array.from({ length: count }, () => (topic.length && random() < 0.4 ? pick(topic) : word())).join(' ');
  const sentence = (topic) =>
    `The device shall ${words(8 + Math.floor(random() * 14), topic)} within ${1 + Math.floor(random() * 200)} ${pick(UNITS)}.`;
  return { pick, word, words, sentence };
}

export function generateProject(size, seed) {
  const random = seeded(seed);
  const { pick, words, sentence } = language(random);
  const made = {};
  const rows = Array.from({ length: size }, (_, index) => {
    const [type, prefix, links] = CYCLE[index % CYCLE.length];
    made[prefix] ??= [];
    const row = { number: `${prefix}-${String(made[prefix].length + 1).padStart(3, '0')}`, type };
    let topic = words(6).split(' ');
    for (const [linkType, [target, most]] of Object.entries(links)) {
      const parents = Array.from({ length: 1 + Math.round(random() * most) }, () => pick(made[target].slice(-40)));
      row[linkType] = [...new Set(parents.map(({ number }) => number))].join('; ');
      topic = [...parents[0].topic.slice(0, 4), ...topic.slice(0, 2)];
    }
    made[prefix].push({ number: row.number, topic });
    const fields =
      prefix === 'RI'
        ? { hazard: words(3), harm: words(3), severity: pick(SEVERITIES), probability: pick(PROBABILITIES) }
        : {};
    const criteria = ['DI', 'VE'].includes(prefix) ? { acceptanceCriteria: words(8, topic) } : {};
    return { ...row, title: words(4, topic), description: sentence(topic), ...fields, ...criteria };
  });
  return Papa.unparse(rows, { columns: [...new Set(rows.slice(0, CYCLE.length).flatMap(Object.keys))] });
}

/** What real projects have a little of, in excess: a hub, a very long text and a very deep chain. */
export function generateExtremes(seed) {
  const { sentence, words } = language(seeded(seed));
  const input = (number, description, parent = '') => ({
    number,
    type: 'design-input',
    description,
    'derives-from': parent,
  });
  return Papa.unparse([
    { ...input('ROOT', sentence()), type: 'user-need' },
    input('HUB', sentence(), 'ROOT'),
    input('LONG', words(9000).slice(0, 50_000)),
    ...Array.from({ length: 5000 }, (_, n) => input(`SPOKE-${n}`, sentence(), 'HUB')),
    ...Array.from({ length: 5000 }, (_, n) => input(`CHAIN-${n}`, sentence(), n ? `CHAIN-${n - 1}` : 'ROOT')),
  ]);
}
