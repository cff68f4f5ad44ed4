// Finds the quantities, tolerances and standard citations in a text, in a form that ignores how they were spelled.
import { COUNT, UNIT, unitKey } from './units.ts';

export interface Value {
  /** As written. */
  text: string;
  /** Equal for the same value however it is spelled. */
  key: string;
  /** The keys that a source containing this value vouches for. */
  vouchesFor: string[];
}

const NUMBER = String.raw`10\^[-−]?\d{1,2}|\d{1,2}/\d{1,2}(?![\d/])|(?:\d{1,3}(?:[,\u202f\u00a0 ]\d{3}){1,4}(?!\d)|\d{1,15})(?:[.,]\d{1,12})?|\.\d{1,12}`;
const TOLERANCE = String.raw`± ?|\+ ?/? ?[-−] ?`;
/** A hyphen is a minus sign only where it cannot be joining words or a range. */
const SIGN = String.raw`${TOLERANCE}|(?<![\p{L}\d)%]|\d )[-−–]|\+`;
const JOINT = `, | ?[-–—] ?|,? (?:to|and|or) | ?(?=${TOLERANCE})`;
const NOT_A_QUANTITY = String.raw`(?<![\p{L}\d_.,#]|[\p{L}\d]-|[/^])`;
const LABEL = /\b(?:steps?|item|section|table|figure|class|type|part|rev|revision|version|phase|level) $/i;

/** One amount, or a range or list of them, and what they share as a unit. */
const QUANTITY = new RegExp(
  String.raw`(?=[-−–+±.\d])(?<amounts>(?:${SIGN}|${NOT_A_QUANTITY})(?:${NUMBER})(?:(?:${JOINT})(?:${SIGN})?(?:${NUMBER})){0,8})` +
    String.raw`(?:[ \u00a0\u202f-]?(?<unit>${UNIT})| (?<counted>${COUNT}))?`,
  'giu',
);
const AMOUNT = new RegExp(`(?<sign>${SIGN})?(?<number>${NUMBER})`, 'gu');

const BODIES = 'ISO|IEC|EN|ASTM|AAMI|ANSI|IEEE|UL|CISPR|ISTA|RTCA|USP|CLSI|DIN|MIL-STD';
const CITATION_OR_RATIO = new RegExp(
  String.raw`\b(?:(?:(?:${BODIES})[ /-]?){1,4}(?:T[RS] ?|TIR ?|ES ?|[A-Z]{1,2}-?)?(?<standard>\d{2,5}(?:-\d{1,4}\b){0,3})(?::(?<year>\d{4}))?` +
    String.raw`|(?<plain>[68]0601(?:-\d{1,3}){1,2}|IP[\dX][\dX]\b|\d{1,2} ?CFR ?(?:[Pp]art )?\d+(?:\.\d+)?|[Cc]lause \d+(?:\.\d+)*` +
    String.raw`|1:\d{1,4}(?:\.\d+)?\b|\d{1,4}:1\b))`,
  'g',
);

const numeric = (text: string) =>
  Number(text.replace(/(?<=^[1-9][\d,\s]*)[,\s](?=\d{3}(?!\d))/g, '').replace(',', '.'));

function citation(match: RegExpExecArray): Value {
  const { standard, year, plain = '' } = match.groups ?? {};
  const name = `§${standard ?? plain.toLowerCase().replace(/part| /g, '')}`;
  const key = year ? `${name}:${year}` : name;
  return { text: match[0], key, vouchesFor: [key, name] };
}

function quantities(match: RegExpExecArray): Value[] {
  const { amounts = '', unit: written, counted } = match.groups ?? {};
  // "2 a" is no current, and the one in "step 2 a second time" no unit at all.
  const unit = /^[acf]$/.test(written ?? '') ? undefined : written;
  const before = match.input.slice(Math.max(0, match.index - 20), match.index);
  if (!unit && LABEL.test(before)) return [];
  const isClaim =
    unit || counted || /\b(?:n ?= ?|sample ?size:? (?:of )?)$/i.test(before) || /[±^]|\+ ?\/? ?[-−]/.test(amounts);
  return [...amounts.matchAll(AMOUNT)].map(({ groups: { sign = '', number = '' } = {} }) => {
    const amount = `${/^[-−–]$/.test(sign) ? '-' : ''}${/[/^]/.test(number) ? number : numeric(number)} ${unit ? unitKey(unit) : ''}`;
    const key = /^(±|\+.)/.test(sign) ? `±${amount}` : amount;
    // A number alone is no claim, but it does vouch for the same count of anything.
    return { text: match[0], key: isClaim ? key : '', vouchesFor: [key, amount] };
  });
}

function scan(text: string): Value[] {
  return text.split('\n').flatMap((line) => {
    if (!/\d/.test(line)) return [];
    const rest = line.replace(CITATION_OR_RATIO, '§').replace(/^\s*\d{1,2}[.)] /, '');
    return [
      ...[...line.matchAll(CITATION_OR_RATIO)].map(citation),
      ...[...rest.matchAll(QUANTITY)].flatMap(quantities),
    ];
  });
}

export const valuesIn = (text: string): Value[] => scan(text).filter((value) => value.key);

export const vouchedBy = (source: string): Set<string> => new Set(scan(source).flatMap((value) => value.vouchesFor));

/** The values that `known` does not cover, each as written. */
export const unsupported = (values: Value[], known: Set<string>): string[] => [
  ...new Set(values.filter((value) => !known.has(value.key)).map((value) => value.text)),
];

/** The values of one unit that both texts hold, but in another order: an upper and a lower limit may have been swapped. */
export function reordered(before: Value[], after: Value[]): string[] {
  const unitOf = ({ key }: Value) => key.split(' ')[1];
  return [...new Set(before.map(unitOf))].filter(Boolean).flatMap((unit) => {
    const [was = [], now = []] = [before, after].map((values) => values.filter((value) => unitOf(value) === unit));
    const [order, newOrder] = [was, now].map((values) => [...new Set(values.map(({ key }) => key))]) as [
      string[],
      string[],
    ];
    const swapped = order.toSorted().join() === newOrder.toSorted().join() && order.join() !== newOrder.join();
    return swapped ? [...new Set(was.map(({ text }) => text))] : [];
  });
}
