// Reads a workbook as it is shown. The libraries tried either lose formatting that carries meaning, or fill in every
// cell of a sheet's or a merge's range.
import { quote } from '../../common/text.ts';
import { LIMITS, type Workbook, workbookOf } from './workbook.ts';
import type { Shared } from './xlsx-cell.ts';
import { Grid } from './xlsx-grid.ts';
import { noteNotices } from './xlsx-notes.ts';
import { noticesOf, refuseUncalculated } from './xlsx-notices.ts';
import { pathOf, type Relationship, relationshipIdOf, XlsxPackage } from './xlsx-package.ts';
import { SheetReader } from './xlsx-sheet.ts';
import { stylesOf } from './xlsx-styles.ts';
import { type RichText, richTextOf } from './xlsx-text.ts';
import { childNamed, type Element, elementsAt, isTrue } from './xml.ts';

function sharedStrings(book: XlsxPackage, path: string): RichText[] {
  const strings: RichText[] = [];
  book.read(path, (element) => {
    if (element.name !== 'si') return false;
    strings.push(richTextOf(element));
    return true;
  });
  return strings;
}

function sharedBy(book: XlsxPackage, related: Relationship[], root: Element): Shared {
  const from1904 = isTrue(childNamed(root, 'workbookPr')?.attributes.date1904);
  const stringsPath = pathOf(related, 'sharedStrings');
  const stylesPath = pathOf(related, 'styles');
  return {
    strings: stringsPath ? sharedStrings(book, stringsPath) : [],
    styles: stylesPath ? stylesOf(book.read(stylesPath), from1904) : [],
  };
}

/** The sheets that hold cells: a chart may have a sheet of its own. */
function worksheetsOf(related: Relationship[], root: Element) {
  const parts = new Map(related.map((each) => [each.id, each]));
  return elementsAt(root, 'sheets', 'sheet').flatMap((sheet) => {
    const { name = '', state = 'visible' } = sheet.attributes;
    const part = parts.get(relationshipIdOf(sheet));
    return part?.kind === 'worksheet' ? { name, hidden: state !== 'visible', sheetPath: part.path } : [];
  });
}

const attachmentNotices = ({ names }: XlsxPackage) =>
  names
    .filter((name) => /^xl\/(media|embeddings)\//.test(name))
    .map((name) => `The attachment ${name} was not imported.`);

export function readXlsx(bytes: Buffer): Workbook {
  const book = new XlsxPackage(bytes);
  const path = pathOf(book.relationshipsOf(''), 'officeDocument');
  if (!path) throw new Error('it holds no workbook');
  const root = book.read(path);
  if (root.name !== 'workbook') throw new Error('it holds another kind of document');
  const related = book.relationshipsOf(path);
  const shared = sharedBy(book, related, root);
  const workbook = workbookOf([], attachmentNotices(book));
  let room = LIMITS.cells;
  for (const { name, hidden, sheetPath } of worksheetsOf(related, root)) {
    const grid = new Grid(name, room);
    const reader = new SheetReader(grid, shared);
    book.read(sheetPath, (element) => reader.take(element));
    if (!hidden) refuseUncalculated(name, reader.findings);
    room = grid.room;
    workbook.sheets.push({ name, hidden, rows: grid.rows, merged: grid.merged, struck: grid.struck });
    for (const notice of [...noticesOf(reader.findings), ...noteNotices(book, sheetPath)])
      workbook.warnings.push(`Sheet ${quote(name)}: ${notice}`);
  }
  return workbook;
}
