// XHTML as readable text: paragraphs on their own lines, lists with their marks, and tables with bars between cells.
import { marked } from './formatting.ts';
import { type Element, elementsAt, textIn } from './xml.ts';

const BLOCKS = new Set('div p h1 h2 h3 h4 h5 h6 blockquote address dl dt dd hr'.split(' '));

// Marks from the private use area stand in for layout until the source's own spacing has been collapsed.
const [BOUNDARY, BREAK, SPACE] = ['\uF8F0', '\uF8F1', '\uF8F2'];

const collapsed = (text: string) =>
  text
    .replace(/[ \t\r\n]+/g, ' ')
    .replace(/ ?\uF8F0[\uF8F0 ]*/g, BOUNDARY)
    .replace(/^[\uF8F0 ]+|[\uF8F0\uF8F1 ]+$/g, '')
    .replace(/ ?(?:\uF8F1 ?\uF8F0|\uF8F0|\uF8F1) ?/g, BREAK);

const STYLED: [RegExp, string][] = [
  [/line-through|^(s|strike) /, 'del'],
  [/vertical-align: ?super/, 'sup'],
  [/vertical-align: ?sub/, 'sub'],
  [/font-family: ?['"]?symbol/i, 'symbol'],
];

const MOST_SPANNED = 50;

/** A cell that spans rows is repeated in each, and one that spans columns leaves them empty, so the rest line up. */
function gridOf(rows: Element[], textOf: (cell: Element) => string): string[][] {
  const grid = rows.map((): string[] => []);
  const span = (given?: string) => Math.min(MOST_SPANNED, Math.max(1, Number.parseInt(given ?? '', 10) || 1));
  for (const [top, row] of rows.entries()) {
    let column = 0;
    for (const cell of elementsAt(row, '*')) {
      while (grid[top]?.[column] !== undefined) column++;
      const [text, width] = [textOf(cell), span(cell.attributes.colspan)];
      for (const cells of grid.slice(top, top + span(cell.attributes.rowspan)))
        for (let across = 0; across < width; across++) cells[column + across] = across ? '' : text;
    }
  }
  return grid;
}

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
  if (name === 'table') {
    const cellText = (cell: Element) => collapsed(inner(cell)).replaceAll(BREAK, ' ');
    const rows = elementsAt(node, '*').flatMap((part) => (part.name === 'tr' ? part : elementsAt(part, 'tr')));
    const lines = [
      ...elementsAt(node, 'caption').map(cellText),
      ...gridOf(rows, cellText).map((cells) => cells.join(' | ')),
    ];
    return BOUNDARY + lines.join(BOUNDARY) + BOUNDARY;
  }
  const text = inner(node);
  if (name === 'a' && attributes.href && !text.includes(attributes.href)) return `${text} (${attributes.href})`;
  const meaning = STYLED.find(([pattern]) => pattern.test(`${name} ${attributes.style}`))?.[1] ?? name;
  return BLOCKS.has(name) ? BOUNDARY + marked(meaning, text) + BOUNDARY : marked(meaning, text);
}

export const readableText = (value: Element, onAttachment: (name: string) => void): string =>
  collapsed(render(value, onAttachment)).replaceAll(BREAK, '\n').replaceAll(SPACE, ' ');

/** Tracegate's own exports hold plain text with line breaks, whose spacing is meant. */
export const exactText = ({ name, children }: Element): string =>
  name === 'br' ? '\n' : children.map((child) => (typeof child === 'string' ? child : exactText(child))).join('');
