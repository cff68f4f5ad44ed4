import { SaxesParser } from 'saxes';
import { decodeText } from '../../common/decode.ts';
import { Refusal } from '../../common/errors.ts';
import { LIMITS, tooLarge } from './workbook.ts';

export interface Element {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
}

/** The elements under `parent` along a path of names, where `*` is any name. */
export function elementsAt(parent: Element, ...path: string[]): Element[] {
  const step = (elements: Element[], name: string) =>
    elements.flatMap(({ children }) =>
      children.filter((child): child is Element => typeof child !== 'string' && (name === '*' || child.name === name)),
    );
  return path.reduce(step, [parent]);
}

export const childNamed = ({ children }: Element, name: string): Element | undefined =>
  children.find((child): child is Element => typeof child !== 'string' && child.name === name);

/** XML Schema spells a boolean in two ways. */
export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';

export const textIn = ({ children }: Element): string =>
  children.map((child) => (typeof child === 'string' ? child : textIn(child))).join('');

/** The identifier that a reference element under `path` holds. */
export function referenceAt(parent: Element, ...path: string[]): string | undefined {
  const [reference] = elementsAt(parent, ...path, '*');
  return (reference && textIn(reference).trim()) || undefined;
}

/**
 * Parses a document, offering each element to `take` as it closes. One that is taken is not kept, so a large file
 * never stands in memory as a tree. saxes knows only XML's five entities, and never expands a declared one.
 */
export function readXml(bytes: Buffer, fileName: string, take: (element: Element) => boolean): Element | undefined {
  const root: Element = { name: '', attributes: {}, children: [] };
  const open = [root];
  const parser = new SaxesParser({ fileName, xmlns: false });
  const addText = (text: string) => void open.at(-1)?.children.push(text);
  parser.on('error', ({ message }) => {
    throw new Refusal('invalid_file', `This is not well-formed XML: ${message} Export it again.`);
  });
  parser.on('doctype', (doctype) => {
    if (doctype.includes('<!ENTITY'))
      throw new Refusal(
        'invalid_file',
        `${fileName} declares XML entities, which are never expanded. Export it again without them.`,
      );
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (open.push({ name: name.slice(name.indexOf(':') + 1), attributes, children: [] }) <= LIMITS.nesting) return;
    throw tooLarge(`${fileName} nests elements deeper than the limit of ${LIMITS.nesting}.`, 'Flatten its hierarchy.');
  });
  parser.on('closetag', () => {
    const element = open.pop() as Element;
    if (!take(element)) open.at(-1)?.children.push(element);
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(decodeText(bytes)).close();
  return elementsAt(root, '*')[0];
}
