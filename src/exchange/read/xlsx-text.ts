// The text of a cell, which may be made of runs in different fonts.
import { marked } from './formatting.ts';
import { childNamed, type Element, elementsAt, isTrue, textIn } from './xml.ts';

interface Run {
  text: string;
  /** Absent where the run has no font of its own, and takes the cell's. */
  struck?: boolean;
  meaning?: 'sup' | 'symbol';
}

export type RichText = string | Run[];

/** A character that XML cannot hold is stored as `_x000D_`, and the underscore of such a text as `_x005F_`. */
export const unescaped = (text: string): string =>
  text.replace(/_x([0-9A-Fa-f]{4})_/g, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

export function isStruck(font: Element): boolean {
  const strike = childNamed(font, 'strike');
  return strike !== undefined && isTrue(strike.attributes.val ?? 'true');
}

/** A subscript is left as it is, since "cmH2O" says the same. */
function meaningOf(font: Element): Run['meaning'] {
  if (childNamed(font, 'vertAlign')?.attributes.val === 'superscript') return 'sup';
  return childNamed(font, 'rFont')?.attributes.val?.toLowerCase() === 'symbol' ? 'symbol' : undefined;
}

function ownText(parent: Element): string {
  const text = childNamed(parent, 't');
  return text ? unescaped(textIn(text)) : '';
}

function runOf(run: Element): Run {
  const font = childNamed(run, 'rPr');
  return { text: ownText(run), struck: font && isStruck(font), meaning: font && meaningOf(font) };
}

/** Reads a shared string, an inline string or a note, without its phonetic runs. */
export function richTextOf(string: Element): RichText {
  const text = ownText(string);
  return childNamed(string, 'r') ? [{ text }, ...elementsAt(string, 'r').map(runOf)] : text;
}

export const withoutMarks = (rich: RichText): string =>
  typeof rich === 'string' ? rich : rich.map(({ text }) => text).join('');

/** Struck-out runs are marked, unless they make up the whole cell. */
export function shownText(rich: RichText, fontIsStruck: boolean): { text: string; struck: boolean } {
  if (typeof rich === 'string') return { text: rich, struck: fontIsStruck };
  const isDeleted = (run: Run) => run.struck ?? fontIsStruck;
  const struck = rich.every((run) => isDeleted(run) || !run.text.trim());
  const texts = rich.map((run) => marked(isDeleted(run) && !struck ? 'del' : run.meaning, run.text));
  return { text: texts.join(''), struck };
}
