// Takes apart a cell that names items.

/** From the surest separator to the least, since a number may itself hold a comma or a space. */
const SEPARATORS = [/\n/, /[;|]/, /,/, /\//];
const RANGE = /(?<!\S)(\S*?\d)( (?:to|through|thru|until|bis|[-–—]) | ?(?:\.{2,}|…|–) ?)(\S*\d)/gi;
const LABELLED = /^\S+(?::| [-–—]) /;
const JOINER = /^(and|und|&|\+)$/i;

/** What people write for "no value". */
export const isNothing = (text: string): boolean => /^(n\/?a|none|[-–—]|)$/i.test(text);

/** Which items lie between two numbers is anyone's guess, so a range is reported whole instead of linking its ends. */
export const holdsRange = (text: string, exists: (number: string) => boolean): boolean =>
  [...text.matchAll(RANGE)].some(([range, first = '', joint = '', last = '']) => {
    const beginsTitle = /[-–—]/.test(joint) && /^\d/.test(last) && !text.endsWith(range);
    return exists(first) && !beginsTitle;
  });

/** The numbers in a cell for which `exists` holds, and the pieces of it that name no item. */
export function piecesOf(cell: string, exists: (number: string) => boolean, level = 0): string[] {
  const [text, separator] = [cell.trim(), SEPARATORS[level]];
  if (text && exists(text)) return [text];
  if (isNothing(text)) return [];
  if (separator) return text.split(separator).flatMap((piece) => piecesOf(piece, exists, level + 1));
  if (holdsRange(text, exists)) return [text];

  const words = text.split(/\s+/).map((word) => (exists(word) ? word : word.replace(/^[[(]+|[\]):.]+$/g, '')));
  if (!words.some((word) => word && exists(word))) return [text];
  // In "UN-1: Hear the alarm" the words are the item's title.
  const labelled = LABELLED.test(text) && exists(words[0] as string);
  const meant = (word: string, at: number) =>
    labelled ? at === 0 || /^\D.*\d/.test(word) : word && !JOINER.test(word);
  return words.filter(meant);
}
