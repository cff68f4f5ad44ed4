// One cell, as a person sees it.
import { plainDate } from './xlsx-numbers.ts';
import { type Style, UNSTYLED } from './xlsx-styles.ts';
import { type RichText, richTextOf, shownText, unescaped } from './xlsx-text.ts';
import { childNamed, type Element, isTrue, textIn } from './xml.ts';

/** What the cells of every sheet refer to by index. */
export interface Shared {
  strings: RichText[];
  styles: Style[];
}

export interface Cell {
  text: string;
  struck?: boolean;
  flaw?: 'error' | 'rounded' | 'uncalculated';
}

export function cellOf(cell: Element, { strings, styles }: Shared): Cell {
  const { t: type = 'n', s: styleIndex = '0' } = cell.attributes;
  const { numbers, struck } = styles[Number(styleIndex)] ?? UNSTYLED;
  const inline = childNamed(cell, 'is');
  if (inline) return shownText(richTextOf(inline), struck);
  if (type === 'e') return { text: '', flaw: 'error' };

  const value = childNamed(cell, 'v');
  const stored = value ? textIn(value) : '';
  // A formula's result may be an empty text.
  if (type === 'str') return { text: unescaped(stored), struck };
  if (!stored) return { text: '', flaw: childNamed(cell, 'f') && 'uncalculated' };
  if (type === 'b') return { text: String(isTrue(stored)), struck };
  if (type === 'd') return { text: plainDate(stored), struck };
  if (type === 'n' && Number.isFinite(Number(stored)))
    return { text: numbers.show(stored), struck, flaw: numbers.rounds(stored) ? 'rounded' : undefined };
  if (type !== 's') return { text: stored, struck };

  const string = strings[Number(stored)];
  if (string === undefined) throw new Error('a cell names a shared string that is missing');
  return shownText(string, struck);
}
