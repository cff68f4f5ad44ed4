// The reading library joins the runs of a cell's text without their formatting, so the marks go into the XML first.
import { marked } from './formatting.ts';

const RUN = /(<r>\s*<rPr>((?:(?!<\/rPr>).)*)<\/rPr>\s*<t(?: [^>]*)?>)([^<]*)/gs;

/** A subscript is left as it is, since "cmH2O" says the same. */
const MEANINGS: [RegExp, string][] = [
  [/<strike(?! val="(0|false)")/, 'del'],
  [/<vertAlign val="superscript"/, 'sup'],
  [/<rFont val="Symbol"/i, 'symbol'],
];

/** A part of a workbook with its struck-out and raised runs marked. Returns nothing if it has none. */
export function withMarkedRuns(part: Buffer): Buffer | undefined {
  if (!part.includes('<rPr>')) return undefined;
  const xml = part.toString('latin1');
  const changed = xml.replace(
    RUN,
    (_run, opening: string, font: string, text: string) =>
      opening + marked(MEANINGS.find(([pattern]) => pattern.test(font))?.[1], text),
  );
  return changed === xml ? undefined : Buffer.from(changed, 'latin1');
}
