// Some tools export rich text as HTML inside a cell.
import { Parser } from 'htmlparser2';
import { storable } from '../../common/validation.ts';
import { LIMITS } from './workbook.ts';
import { readableText } from './xhtml.ts';
import type { Element } from './xml.ts';

/** Whether a cell is HTML as a whole, rather than text that mentions a tag. */
export const holdsHtml = (text: string): boolean =>
  /^<(div|p|span|ul|ol|table|html|h\d)[\s>]/i.test(text) && text.endsWith('>');

const MARKUP = /<\/\w+>|<br ?\/?>|&(#?\w+);/i;

/** A cell of an HTML column as readable text. One without markup keeps its own line breaks. */
export function plainText(html: string, onAttachment: (name: string) => void): string {
  if (!MARKUP.test(html)) return html;
  const root: Element = { name: 'div', attributes: {}, children: [] };
  const open = [root];
  const parent = () => open[Math.min(open.length, LIMITS.nesting) - 1] as Element;
  new Parser({
    onopentag(name, attributes) {
      const element = { name, attributes, children: [] };
      if (name !== 'style' && name !== 'script') parent().children.push(element);
      open.push(element);
    },
    onclosetag: () => open.pop(),
    ontext: (text) => parent().children.push(text.replaceAll('\u00a0', ' ')),
  }).end(html);
  return storable(readableText(root, onAttachment));
}
