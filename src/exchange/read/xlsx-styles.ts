import { getFormatFromId } from 'numfmt';
import { GENERAL, type NumberFormat, numberFormatOf } from './xlsx-numbers.ts';
import { isStruck } from './xlsx-text.ts';
import { type Element, elementsAt } from './xml.ts';

/** The parts of a cell's style that change what the cell says. */
export interface Style {
  numbers: NumberFormat;
  struck: boolean;
}

export const UNSTYLED: Style = { numbers: GENERAL, struck: false };

export function stylesOf(styleSheet: Element, from1904: boolean): Style[] {
  const codes = new Map(
    elementsAt(styleSheet, 'numFmts', '*').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const struckFonts = elementsAt(styleSheet, 'fonts', '*').map(isStruck);
  return elementsAt(styleSheet, 'cellXfs', '*').map(({ attributes: { numFmtId = '0', fontId = '0' } }) => ({
    numbers: numberFormatOf(codes.get(numFmtId) ?? getFormatFromId(Number(numFmtId)) ?? 'General', from1904),
    struck: struckFonts[Number(fontId)] ?? false,
  }));
}
