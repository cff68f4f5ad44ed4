// What a row started from, which tells the file's edits from those made here.
import { UNDOING } from '../../audit/changes.ts';
import type { Content, Item } from '../../graph/item.ts';
import { type Bases, type Parts, partOf, partsIn } from '../../graph/merge.ts';
import type { Revision } from '../../graph/repository.ts';
import { isStopWord, wordsOf } from '../../search/words.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import { cellFor, type Entry } from '../import/apply/entries.ts';
import { columnFor, type SheetMapping } from '../import/mapping.ts';
import { STAMP_HEADER, stampedRevision } from '../own-headers.ts';

export interface Start {
  /**
   * `export`: the revision in the row's stamp. `import`: what the last import said of the item.
   * `nothing`: there is no sign that the row and the item ever were one, as with a row that was added to an export.
   */
  from: 'export' | 'import' | 'nothing';
  revision: number;
  /** All the item's revisions. They are read only where the present one does not tell enough. */
  history: Revision[];
}

export const reasonFor = (fileName: string): string => `Imported from ${fileName}`;

/** An export of this project, or one that has lost its stamps. Another project's is a file like any other. */
export function isOwnExport(mapping: SheetMapping): boolean {
  const stamps = mapping.columns.find(({ header }) => header.startsWith(STAMP_HEADER));
  return stamps ? stamps.role === 'stamp' : columnFor(mapping, 'revision') !== undefined;
}

export function startOf(entry: Entry, item: Item): Start {
  const stamped = stampedRevision(cellFor(entry, 'stamp') ?? '', item);
  if (stamped) return { from: 'export', revision: stamped, history: [] };
  const object = entry.origin?.identifier;
  const isOtherObject = object && item.origin?.identifier && identifierOf(item) !== validIdentifier(String(object));
  if (isOwnExport(entry.mapping) || isOtherObject || !item.importedRevision)
    return { from: 'nothing', revision: 1, history: [] };
  return { from: 'import', revision: item.importedRevision, history: [] };
}

/** Whether an item is only what is left of an import that was undone, and so holds nobody's work. */
export const isLeftOver = ({ from, history }: Start, item: Item): boolean =>
  item.archived &&
  from !== 'export' &&
  (history.at(-1)?.reason?.startsWith(UNDOING) ?? false) &&
  history.every(({ reason }) => [reasonFor(''), UNDOING].some((start) => reason?.startsWith(start)));

/** Of the words in both texts, the share that they must have in common to be about one thing. */
const LEAST_SHARED = 0.6;

/** Whether a row's title and its description both say something else than the item's. */
export function isUnrelated(parts: Parts, content: Content): boolean {
  const words = (text = '') => new Set(wordsOf(text).filter((word) => !isStopWord(word)));
  function differs(part: string): boolean {
    if (parts.get(part) === partOf(content, part)) return false;
    const [theirs, ours] = [words(parts.get(part)), words(partOf(content, part))];
    return 2 * [...theirs].filter((word) => ours.has(word)).length < LEAST_SHARED * (theirs.size + ours.size);
  }
  const compared = ['title', 'description'].filter((part) => parts.get(part) && partOf(content, part));
  if (compared.length > 0) return compared.every(differs);
  // One has only a title, and the other only a description.
  const [theirs, ours] = [
    words(parts.get('title') || parts.get('description')),
    words(content.title || content.description),
  ];
  return theirs.size > 0 && ![...theirs].some((word) => ours.has(word));
}

/** Where the last import said otherwise than the revision that it left, since it was merged with edits made here. */
const unmergedIn = (item: Item): Parts => new Map(item.origin?.unmerged as [string, string][] | undefined);

/** The values of a part that were replaced by someone else than this file. To bring one back may be to undo their work. */
function replacedIn(history: Revision[], part: string, fileName: string): string[] {
  const isReplaced = (each: Revision, next?: Revision) =>
    next && next.reason !== reasonFor(fileName) && partOf(next, part) !== partOf(each, part);
  const values = history.filter((each, at) => isReplaced(each, history[at + 1])).map((each) => partOf(each, part));
  // A status or an owner goes back and forth, and so does an empty field.
  return part.startsWith('extra:') ? [] : values.filter((value) => value || part === 'archived');
}

export function basesFor({ from, revision, history }: Start, item: Item, fileName: string): (part: string) => Bases {
  const [first = item, ...later] = history.slice(from === 'nothing' ? 0 : revision - 1);
  if (from === 'import') {
    const unmerged = unmergedIn(item);
    return (part) => {
      const base = unmerged.get(part) ?? partOf(first, part);
      return { known: [base], last: base, doubtful: replacedIn(history, part, fileName) };
    };
  }
  // An edit that an earlier import took in is not made again, whatever has become of it here.
  const seen = [first, ...later.filter(({ reason }) => from === 'nothing' || reason?.startsWith(reasonFor('')))];
  // With nothing to start from, a row may only fill an empty field.
  const lastOf = (part: string) => (from === 'export' ? partOf(first, part) : part.includes(':') ? '' : undefined);
  return (part) => ({ known: seen.map((each) => partOf(each, part)), last: lastOf(part) });
}

/** All that files have said of an item once this row is in, where the item then differs from it. */
export function unmergedAfter(start: Start, before: Item, parts: Parts, after: Item): [string, string][] {
  const bases = basesFor(start, before, '');
  const earlier = [...partsIn(start.history[start.revision - 1] ?? before), ...unmergedIn(before).keys()];
  const said = (part: string) => parts.get(part) ?? bases(part).last ?? '';
  const all = [...new Set([...parts.keys(), ...partsIn(after), ...earlier])];
  return all.filter((part) => said(part) !== partOf(after, part)).map((part) => [part, said(part)]);
}
