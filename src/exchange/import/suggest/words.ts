// The vocabulary in templates/import-words.yaml, and what a cell's text looks like.
import { LRUCache } from 'lru-cache';
import { parse } from 'yaml';
import { packageText } from '../../../common/package.ts';

type Lists<Name extends string = string> = Record<Name, string[]>;

export const WORDS: Lists<'headingHeaders' | 'outlineHeaders' | 'heads' | 'inUse' | 'fillers' | 'yes' | 'no'> &
  Lists<'statusHeaders' | 'deleted' | 'headingTypes' | 'remarkTypes'> &
  Record<'sure' | 'usual' | 'last' | 'links' | 'endings' | 'linkTables' | 'types' | 'fields', Lists> & {
    scales: Lists<'severity' | 'probability' | 'after' | 'controls' | 'other'>;
    frontMatter: Lists<'names' | 'other'>;
    totals: Lists<'names' | 'other'>;
  } = parse(packageText('templates/import-words.yaml'), (_key, value) =>
  typeof value === 'string' ? value.split(', ') : value,
);

/** The words of a header, in lower case. "Cause(s)" is "cause", "TestID" is "test id" and "#" is "no". */
export const wordsIn = (text: string): string[] =>
  text
    .replace(/\(s\)/gi, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll('#', ' no ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const names = new LRUCache<string, string>({
  max: 5000,
  memoMethod: (text) =>
    wordsIn(text)
      .map((word) => word.replace(/(?<=\w{2})s$/, ''))
      .join(''),
});

/** The form in which names are compared: without case, spacing, punctuation or plurals. */
export const nameOf = (text: string): string => names.memo(text);

const places = new WeakMap<string[], Map<string, number>>();

/** Where a text stands in a list of words, or -1. */
export function placeIn(list: string[] = [], text: string): number {
  if (!places.has(list)) places.set(list, new Map(list.map((word, at) => [nameOf(word), at])));
  return text.length > 60 ? -1 : (places.get(list)?.get(nameOf(text)) ?? -1);
}

export const isIn = (list: string[] | undefined, text: string): boolean => placeIn(list, text) >= 0;

const SAMPLE = 500;

export function most(values: string[], test: (value: string) => boolean): boolean {
  const sample = values.slice(0, SAMPLE);
  return sample.filter((value) => test(value)).length * 2 > sample.length;
}

export const isId = (text: string): boolean => /^\S{1,60}$/.test(text) && /\d/.test(text);
export const holdsIds = (text: string): boolean => text.split(/[\s,;]+/).every((word) => isId(word) || word === 'and');
export const isProse = (text: string): boolean => /\S\s+\S+\s+\S|\p{Lo}{8}/u.test(text) && !holdsIds(text);
export const isSentence = (text: string): boolean => obliges(text) || (isProse(text) && /[.。]$/.test(text));
export const obliges = (text: string): boolean => /\b(shall|must)\s/i.test(text);
