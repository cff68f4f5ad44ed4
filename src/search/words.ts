import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about all also an and any are as at be been being but by can could do does each for from had has have he her his
  how i if in into is it its may more must of on or other our shall she should so such than that the their them then
  there these they this those to upon was we were what when where whether which while who will with would you your`.split(
    /\s+/,
  ),
);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\u30fc';
const RUNS = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const ASCII_RUNS = /[A-Za-z0-9]+/g;
const PLAIN = /^(?:[A-Z]?[a-z]+|[A-Z]+|\d+)$/;
const PIECES = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu;

const withoutAccents = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+|\p{Cf}/gu, '')
    .normalize('NFC');

/**
 * The lower-case words of a text. `VehicleCore` and `60dBA` also give their pieces. Scripts written without
 * spaces give overlapping pairs of characters, so that any two-character word can be found.
 */
export function wordsOf(text: string, { pieces = true } = {}): string[] {
  const words: string[] = [];
  const ascii = Buffer.byteLength(text) === text.length;
  for (const run of (ascii ? text.match(ASCII_RUNS) : withoutAccents(text).match(RUNS)) ?? []) {
    if (!ascii && STARTS_UNSPACED.test(run)) {
      const characters = [...run];
      const count = pieces ? characters.length : Math.max(1, characters.length - 1);
      for (let at = 0; at < count; at++) words.push(characters.slice(at, at + 2).join(''));
      continue;
    }
    words.push(run.toLowerCase());
    if (!pieces || PLAIN.test(run)) continue;
    const parts = run.match(PIECES) ?? [];
    if (parts.length > 1) for (const part of parts) words.push(part.toLowerCase());
  }
  return words;
}

const LONGEST_UNIT = 12;

/** The ends of words that run a unit and a formula together: `40cmh2o` gives `cmh2o`, `mh2o` and `h2o`. */
export function* formulasIn(words: string[]): Generator<string> {
  for (const word of words) {
    const last = word.length <= LONGEST_UNIT ? word.search(/[a-z]\d+[a-z]*$/) : -1;
    for (let at = 1; at <= last; at++) if (/[a-z]/.test(word.charAt(at))) yield word.slice(at);
  }
}

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

export const stemOf = (word: string): string => (/^[a-z]{3,30}$/.test(word) ? stemmer(word) : word);
