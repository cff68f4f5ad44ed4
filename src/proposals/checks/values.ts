// Finds the quantities, tolerances and standard citations in a text, in a form that ignores how they were spelled.

export interface Value {
  /** As written. */
  text: string;
  /** Equal for the same value however it is spelled. */
  key: string;
  /** The keys that a source containing this value vouches for. */
  vouchesFor: string[];
}

/** Each line is one unit: its canonical spelling, then the others. Letter case is ignored. */
const UNITS = `
  % percent pct
  s sec secs second seconds
  ms msec millisecond milliseconds
  us µs μs microsecond microseconds
  min mins minute minutes
  h hr hrs hour hours
  day days
  week weeks wk
  month months
  year years yr yrs
  l liter liters litre litres
  ml milliliter milliliters millilitre millilitres cc
  ul µl μl
  kg kilogram kilograms
  g gram grams
  mg
  ug µg μg mcg
  lb lbs
  m meter meters metre metres
  cm
  mm millimeter millimeters millimetre millimetres
  um µm μm micron microns
  nm
  km
  ft feet foot
  inch inches
  kpa
  hpa
  mpa
  pa
  bar
  mbar
  psi
  mmhg
  cmh2o cmh20
  v volt volts vac vdc
  mv
  kv
  ma
  ua µa μa
  amp amps ampere amperes
  mah
  ah
  w watt watts
  mw
  kw
  wh
  j
  n newton newtons
  ohm ohms ω
  hz hertz
  khz
  mhz
  ghz
  db
  dba db(a)
  °c ºc degc
  °f ºf degf
  ° degree degrees deg
  lux lx
  bpm
  lpm
  rpm
  ppm
  kb
  mb
  gb
  bit bits
  byte bytes
  mmol
  iu`;

/** Things counted, where the count is a design value or a sample size rather than a step in a list. */
const COUNTED = `unit device sample specimen participant user subject patient nurse cycle event entry record time trial
  repetition attempt character breath drop`;

const canonical = new Map<string, string>();
for (const line of UNITS.trim().split('\n')) {
  const spellings = line.trim().split(' ');
  for (const spelling of spellings) canonical.set(spelling, spellings[0] as string);
}
canonical.set('lpm', 'l/min');

const alternatives = (words: Iterable<string>) =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[()]/g, '\\$&').replace(/^(cm|mm|db|°|º)(?=h2|hg|\\|[cf]$)/, '$1 ?'))
    .join('|');

const NUMBER = String.raw`(?:\d{1,3}(?:[,\u202f\u00a0 ]\d{3})+(?!\d)|\d{1,15})(?:[.,]\d{1,12})?|\.\d{1,12}`;
const SIGN = String.raw`±|\+ ?/? ?[-−]|(?<![\w)%] ?|[\n^] ?)[-−]|(?<=[a-z] )[-−](?=\d)`;
const BASE_UNIT = `(?:${alternatives(canonical.keys())})(?![\\p{L}\\d])`;
const UNIT = `${BASE_UNIT}(?:(?: ?/ ?| per )${BASE_UNIT}){0,2}`;
const COUNT = `(?:[a-z-]{3,20} )?(?:${alternatives(COUNTED.split(/\s+/))})(?:s|es)?\\b|entries\\b`;
const NOT_A_QUANTITY = String.raw`(?<![\p{L}\d_.,#]|\p{L}-|\b(?:step|steps|item|section|clause|table|figure|class|type|part|rev|revision|version|phase|level) )`;

const QUANTITY = new RegExp(
  `(?<sign>${SIGN})? ?${NOT_A_QUANTITY}(?<first>${NUMBER})` +
    `(?: ?(?<joint>[-–—]|to|and|or|±|\\+/?-) ?(?<minus>[-−+])?(?<second>${NUMBER}))?` +
    `(?:[ \\u00a0\\u202f-]?(?<unit>${UNIT})| (?<counted>${COUNT}))?`,
  'giu',
);

const BODIES = 'ISO|IEC|EN|ASTM|AAMI|ANSI|IEEE|UL|CISPR|ISTA|RTCA|USP|CLSI|DIN|MIL-STD';
const CITATION = new RegExp(
  String.raw`\b(?:(?:(?:${BODIES})[ /-]?)+(?:T[RS] ?|TIR ?|ES ?|[A-Z]{1,2}-?)?(?<standard>\d{2,5}(?:-\d{1,3}\b){0,3})(?::(?<year>\d{4}))?` +
    String.raw`|(?<bare>[68]0601(?:-\d{1,3}){1,2})|(?<cfr>\d{1,2} ?CFR ?(?:[Pp]art )?\d+(?:\.\d+)?)|(?<ingress>IP[\dX][\dX])\b)` +
    String.raw`|\b(?:[Cc]lause|[Ss]ubclause) (?<clause>\d+(?:\.\d+)*)`,
  'g',
);

const numeric = (text: string) =>
  Number(text.replace(/(?<=^[1-9][\d,\s]*)[,\s](?=\d{3}(?!\d))/g, '').replace(',', '.'));

const unitKey = (unit: string) =>
  unit
    .toLowerCase()
    .split(/\/| per /)
    .map((part) => canonical.get(part.replaceAll(' ', '')) ?? part)
    .join('/');

function citation(match: RegExpExecArray): Value {
  const { standard, year, bare, cfr, ingress, clause } = match.groups ?? {};
  const number = standard ?? bare ?? ingress ?? cfr?.replace(/part| /gi, '') ?? `clause ${clause}`;
  const key = year ? `§${number}:${year}` : `§${number}`;
  return { text: match[0], key, vouchesFor: [key, `§${number}`] };
}

function quantities(match: RegExpExecArray, before: string): Value[] {
  const { sign, first = '', joint, minus, second, unit, counted } = match.groups ?? {};
  const tolerance = (mark = '') => /^[±+]/.test(mark);
  const bare = !unit && !counted;
  const sampleSize = /\b(?:n ?= ?|sample ?size"?:? (?:of )?)$/i.test(before);
  if (bare && !tolerance(sign) && !tolerance(joint) && !sampleSize) {
    // A number alone is no claim, but it does vouch for the same count of anything.
    return [first, second].flatMap((text) => (text ? { text: '', key: '', vouchesFor: [`${numeric(text)} `] } : []));
  }
  const suffix = unit ? unitKey(unit) : '';
  const value = (text: string, mark = ''): Value => {
    const amount = `${/^[-−]$/.test(mark) ? '-' : ''}${numeric(text)} ${suffix}`;
    const key = tolerance(mark) ? `±${amount}` : amount;
    return { text: match[0].trim(), key, vouchesFor: [key, amount] };
  };
  return second
    ? [value(first, sign), value(second, tolerance(joint) ? joint : minus?.replace('+', ''))]
    : [value(first, sign)];
}

function scan(text: string): Value[] {
  const values: Value[] = [];
  for (const line of text.split('\n')) {
    if (!/\d/.test(line)) continue;
    for (const match of line.matchAll(CITATION)) values.push(citation(match));
    const rest = line.replace(CITATION, '§').replace(/^\s*\d{1,2}[.)] /, '');
    for (const match of rest.matchAll(QUANTITY)) {
      values.push(...quantities(match, rest.slice(Math.max(0, match.index - 20), match.index + match[0].search(/\S/))));
    }
  }
  return values;
}

export const valuesIn = (text: string): Value[] => scan(text).filter((value) => value.key);

export const vouchedBy = (source: string): Set<string> => new Set(scan(source).flatMap((value) => value.vouchesFor));

/** The values that `known` does not cover, each as written. */
export const unsupported = (values: Value[], known: Set<string>): string[] => [
  ...new Set(values.filter((value) => !known.has(value.key)).map((value) => value.text)),
];
