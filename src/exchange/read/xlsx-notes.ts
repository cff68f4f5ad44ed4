// The notes and threaded comments on a sheet's cells, which are reported and not imported.
import { oneLine, quote } from '../../common/text.ts';
import { pathOf, type XlsxPackage } from './xlsx-package.ts';
import { richTextOf, unescaped, withoutMarks } from './xlsx-text.ts';
import { childNamed, textIn } from './xml.ts';

interface Note {
  address: string;
  text: string;
}

function notesIn(book: XlsxPackage, path: string | undefined): Note[] {
  if (!path) return [];
  const notes: Note[] = [];
  book.read(path, (element) => {
    const { name, attributes } = element;
    const body = childNamed(element, 'text');
    if (!body || !attributes.ref) return false;
    const text = name === 'threadedComment' ? unescaped(textIn(body)) : withoutMarks(richTextOf(body));
    notes.push({ address: attributes.ref, text });
    return true;
  });
  return notes;
}

export function noteNotices(book: XlsxPackage, sheetPath: string): string[] {
  const related = book.relationshipsOf(sheetPath);
  const comments = notesIn(book, pathOf(related, 'threadedComment'));
  // Excel copies each thread into a note, for its older versions.
  const threaded = new Set(comments.map(({ address }) => address));
  const notes = notesIn(book, pathOf(related, 'comments')).filter(({ address }) => !threaded.has(address));
  return [...notes, ...comments].map(
    ({ address, text }) => `the note on ${address} was not imported: ${quote(oneLine(text))}`,
  );
}
