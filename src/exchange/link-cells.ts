// Takes apart a cell that names items, and finds them.
import { addTo } from '../common/lists.ts';
import { fold } from '../common/text.ts';
import type { Item } from '../graph/item.ts';
import type { ColumnMapping } from './import/mapping.ts';

/** From the surest separator to the least, since a number may itself hold a comma or a space. */
const SEPARATORS = [/\n/, /[;|]/, /,/, /\//];
const RANGE = /(?<!\S)(\S*?\d)( (?:to|through|thru|until|bis|[-–—]) | ?(?:\.{2,}|…|–) ?)(\S*\d)/gi;
const LONGEST_PIECE = 2000;
const LABELLED = /^\S+(?::| [-–—]) /;
const JOINER = /^(and|und|&|\+)$/i;
/** Brackets, closing punctuation, and the fingerprint that Doorstop puts after a link. */
const AROUND_NUMBER = /^[[(#]+|[\]):.]+$|:[\w=-]{8,}$/g;

/** What people write for "no value". */
export const isNothing = (text: string): boolean => /^(n\/?a|none|[-–—]|)$/i.test(text);

export const isBareNumber = (text: string): boolean => /^\d[\d.]*$/.test(text);

/** Which items lie between two numbers is anyone's guess, so a range is reported whole instead of linking its ends. */
export const holdsRange = (text: string, exists: (number: string) => boolean): boolean =>
  [...text.slice(0, LONGEST_PIECE).matchAll(RANGE)].some(([range, first = '', joint = '', last = '']) => {
    const beginsTitle = /[-–—]/.test(joint) && /^\d/.test(last) && !text.endsWith(range);
    return exists(first) && !beginsTitle;
  });

/** The numbers in a cell for which `exists` holds, and the pieces of it that name no item. */
export function piecesOf(cell: string, exists: (number: string) => boolean, level = 0): string[] {
  const [text, separator] = [cell.trim(), SEPARATORS[level]];
  if (text && exists(text)) return [text];
  if (isNothing(text)) return [];
  if (separator) return text.split(separator).flatMap((piece) => piecesOf(piece, exists, level + 1));
  if (text.length > LONGEST_PIECE || holdsRange(text, exists)) return [text];

  const words = text.split(/\s+/).map((word) => (exists(word) ? word : word.replace(AROUND_NUMBER, '')));
  if (!words.some((word) => word && exists(word))) return [text];
  // In "UN-1: Hear the alarm" the words are the item's title.
  const labelled = LABELLED.test(text) && exists(words[0] as string);
  // A number inside a sentence is as likely to be a quantity.
  if (!labelled && words.some(isBareNumber) && words.some((word) => /^\D+$/.test(word) && !JOINER.test(word)))
    return [text];
  const meant = (word: string, at: number) =>
    labelled ? at === 0 || /^\D.*\d/.test(word) : word && !JOINER.test(word);
  return words.filter(meant);
}

/** The stretches of a cell such as "verifies; has parent: T-1", each with its label. */
export function labelledStretches(cell: string): { label: string; text: string }[] {
  const [unlabelled = '', ...rest] = cell.split(/(?:^|[,;\n] ?)(\p{L}[\p{L} _]{2,40}): /u);
  const labelled = rest.flatMap((label, at) => (at % 2 ? [] : [{ label, text: rest[at + 1] ?? '' }]));
  return [{ label: '', text: unlabelled }, ...labelled];
}

export type Target = Pick<Item, 'number' | 'type' | 'extra'>;
export type Naming = Pick<ColumnMapping, 'linksTo' | 'linksBy'> & { prefix?: string };

/** The items of the project and of the file, as a link may name them. */
export class Targets<T extends Target> {
  readonly #indexes = new Map<string, Map<string, T[]>>();

  constructor(
    private readonly numbered: (number: string) => T | undefined,
    private readonly all: () => Iterable<T>,
  ) {}

  #lookUp(index: string, keyOf: (item: T) => string | undefined, key: string): T[] {
    const items = this.#indexes.get(index) ?? new Map<string, T[]>();
    if (!this.#indexes.has(index)) for (const item of this.all()) addTo(items, fold(keyOf(item) ?? ''), item);
    this.#indexes.set(index, items);
    return (key && items.get(fold(key))) || [];
  }

  /** What a reference may mean. Among user needs, "2" is also UN-2. */
  named(reference: string, { prefix = '', linksTo, linksBy }: Naming): T[] {
    if (linksBy) return this.#lookUp(`by ${linksBy}`, ({ extra }) => extra[linksBy]?.toString(), reference);
    const [own, bare] = [this.numbered(prefix + reference), this.numbered(reference)];
    const exact = (own && own.type !== bare?.type ? [own, bare] : [own ?? bare]).filter((item) => item !== undefined);
    const ofType = (items: T[]) => items.filter(({ type }) => type === linksTo);
    if (ofType(exact).length > 0) return ofType(exact);
    if (!linksTo || !isBareNumber(reference)) return exact;
    return ofType(this.#lookUp('unprefixed', ({ number }) => number.replace(/^\D+/, ''), reference));
  }
}
