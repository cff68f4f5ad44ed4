// XHTML as readable text: paragraphs on their own lines, lists with their marks, and tables with bars between cells.
import { type Element, elementsAt, textIn } from './xml.ts';

const BLOCKS = new Set(
  'div p h1 h2 h3 h4 h5 h6 blockquote address dl dt dd caption table thead tbody tfoot hr'.split(' '),
);

// Marks from the private use area stand in for layout until the source's own spacing has been collapsed.
const [BOUNDARY, BREAK, SPACE] = ['\uF8F0', '\uF8F1', '\uF8F2'];

const collapsed = (marked: string) =>
  marked
    .replace(/[ \t\r\n]+/g, ' ')
    .replace(/ ?\uF8F0[\uF8F0 ]*/g, BOUNDARY)
    .replace(/^[\uF8F0 ]+|[\uF8F0\uF8F1 ]+$/g, '')
    .replace(/ ?(?:\uF8F1 ?\uF8F0|\uF8F0|\uF8F1) ?/g, BREAK);

/** Text that would mean something else without its formatting keeps a sign of it. */
const WRAPPED: Record<string, [string, string]> = {
  sup: ['^', ''],
  sub: ['_', ''],
  del: ['[deleted: ', ']'],
  symbol: ['[in Symbol font: ', ']'],
  q: ['"', '"'],
};

const STYLED: [RegExp, string][] = [
  [/line-through|^(s|strike) /, 'del'],
  [/vertical-align: ?super/, 'sup'],
  [/vertical-align: ?sub/, 'sub'],
  [/font-family: ?['"]?symbol/i, 'symbol'],
];

function render(node: Element | string, onAttachment: (name: string) => void): string {
  if (typeof node === 'string') return node;
  const { name, attributes } = node;
  const inner = (element: Element) => element.children.map((child) => render(child, onAttachment)).join('');
  if (name === 'br') return BREAK;
  if (name === 'pre') return BOUNDARY + textIn(node).replaceAll('\n', BREAK).replace(/[ \t]/g, SPACE) + BOUNDARY;
  if (name === 'object' || name === 'img') {
    const file = (attributes.data ?? attributes.src ?? 'unnamed').replace(/^data:.*/s, 'embedded data');
    onAttachment(file);
    return ` [attachment: ${file}] `;
  }
  if (name === 'ul' || name === 'ol') {
    const entries = elementsAt(node, '*').map(
      (entry, index) =>
        `${name === 'ol' ? `${index + (Number(attributes.start) || 1)}.` : '-'} ${collapsed(inner(entry)).replaceAll(BREAK, BREAK + SPACE + SPACE)}`,
    );
    return BOUNDARY + entries.join(BREAK) + BOUNDARY;
  }
  if (name === 'tr')
    return (
      BOUNDARY +
      elementsAt(node, '*')
        .map((cell) => collapsed(inner(cell)).replaceAll(BREAK, ' '))
        .join(' | ') +
      BOUNDARY
    );
  const text = inner(node);
  if (name === 'a' && attributes.href && !text.includes(attributes.href)) return `${text} (${attributes.href})`;
  const meaning = STYLED.find(([pattern]) => pattern.test(`${name} ${attributes.style}`))?.[1] ?? name;
  const [before, after] =
    Object.hasOwn(WRAPPED, meaning) && text.trim() ? (WRAPPED[meaning] as [string, string]) : ['', ''];
  return BLOCKS.has(name) ? BOUNDARY + before + text + after + BOUNDARY : before + text + after;
}

export const readableText = (value: Element, onAttachment: (name: string) => void): string =>
  collapsed(render(value, onAttachment)).replaceAll(BREAK, '\n').replaceAll(SPACE, ' ');

/** Tracegate's own exports hold plain text with line breaks, whose spacing is meant. */
export const exactText = ({ name, children }: Element): string =>
  name === 'br' ? '\n' : children.map((child) => (typeof child === 'string' ? child : exactText(child))).join('');
