// Lays ReqIF out as one table for each object type, so that it is mapped and checked like any spreadsheet.

import { Refusal } from '../../common/errors.ts';
import { addTo } from '../../common/lists.ts';
import { fold, listed, oneLine, plural, quote, squash } from '../../common/text.ts';
import { EXTRA_MARK } from '../own-headers.ts';
import { unpack } from './archive.ts';
import { type Outline, ReqifDocument } from './reqif-document.ts';
import { CHAPTER, type Relation, type Sheet, type Workbook } from './workbook.ts';

interface Entry {
  identifier: string;
  type: string;
  values: Map<string, string>;
  textual: string[];
}

const HEADING_TYPE = /(heading|headline|\bchapter|\bsection|\bfolder)([ _-]?type)?$/i;
const [NAME, TEXT] = ['ReqIF.Name', 'ReqIF.Text'];

function entriesOf(document: ReqifDocument): Entry[] {
  return [...document.objects.values()].map((object) => {
    const named = [...document.valuesOf(object)];
    const values = new Map(named.map(([name, { text }]) => [name, text]));
    for (const key of ['LONG-NAME', 'DESC']) if (object.attributes[key]) values.set(key, object.attributes[key]);
    const textual = named.filter(([, { isText }]) => isText).map(([name]) => name);
    return { identifier: object.identifier, type: document.nameOf(object.typeId) || 'Object', values, textual };
  });
}

/** The headings' texts by identifier. Polarion gives headings a type of their own; DOORS gives them no text. */
function headingsOf(entries: Entry[]): Map<string, string> {
  const typed = entries.filter(({ type }) => HEADING_TYPE.test(type));
  const headings = typed.length ? typed : entries.filter(({ values }) => values.get(CHAPTER) && !values.get(TEXT));
  const textOf = ({ values, textual }: Entry) =>
    [CHAPTER, NAME, 'LONG-NAME', TEXT, ...textual].map((name) => values.get(name)).find(Boolean) ?? '';
  return new Map(headings.map((entry) => [entry.identifier, oneLine(textOf(entry))]));
}

/** Each object's section: the headings above it where it first appears. A heading also covers the siblings after it. */
function sectionsOf(outlines: Outline[], headings: Map<string, string>): Map<string, string> {
  const sections = new Map<string, string>();
  function visit(siblings: Outline[], above: string[]): void {
    let current = above;
    for (const { objectId = '', children } of siblings) {
      const heading = headings.get(objectId);
      const own = heading === undefined ? current : [...above, heading];
      if (!sections.has(objectId)) sections.set(objectId, own.join(' › '));
      visit(children, own);
      if (heading !== undefined) current = children.length ? above : own;
    }
  }
  visit(outlines, []);
  return sections;
}

/** Ids can be numbers only if they tell the objects apart. */
function demoteRepeatedIds(entries: Entry[], warnings: string[]): void {
  const keyOf = ({ values }: Entry) => [...values.keys()].find((name) => squash(name) === 'reqifforeignid') ?? '';
  const ids = entries.map((entry) => fold(entry.values.get(keyOf(entry)) ?? '')).filter(Boolean);
  if (new Set(ids).size === ids.length) return;
  warnings.push(
    'Several objects share a ReqIF.ForeignID, so it is kept as an extra attribute and Tracegate numbers the items.',
  );
  for (const entry of entries.filter(keyOf)) {
    const key = keyOf(entry);
    entry.values.set(`${EXTRA_MARK} ${key}`, entry.values.get(key) as string).delete(key);
  }
}

function sheetOf(name: string, entries: Entry[]): Sheet {
  const headers = [...new Set(entries.flatMap(({ values }) => [...values.keys()]))];
  return {
    name,
    rows: [headers, ...entries.map(({ values }) => headers.map((header) => values.get(header) ?? ''))],
    objects: entries.map(({ identifier }) => ({ identifier, origin: { identifier } })),
    textual: [...new Set(entries.flatMap((entry) => entry.textual))],
  };
}

function relationsOf(document: ReqifDocument, warnings: string[]): Relation[] {
  const skipped = new Map<string, string[]>();
  const relations = document.relations.map((relation) => {
    const { identifier, typeId, source, target } = relation;
    const type = document.nameOf(typeId) || 'Relation';
    const values = document.valuesOf(relation);
    for (const [name, { text }] of values) {
      if (text && name !== 'suspect') addTo(skipped, name, identifier);
    }
    return {
      identifier,
      type,
      source,
      target,
      origin: { identifier, type, suspect: values.get('suspect')?.text === 'true' },
    };
  });
  for (const [name, identifiers] of skipped) {
    warnings.push(
      `Links have no attributes, so ${quote(name)} was skipped on ${plural(identifiers.length, 'relation')}: ${listed(identifiers, 5)}.`,
    );
  }
  return relations;
}

function toWorkbook(document: ReqifDocument): Workbook {
  const { warnings } = document;
  const all = entriesOf(document);
  if (all.length + document.relations.length === 0)
    throw new Refusal('invalid_file', 'This ReqIF file holds no objects and no relations.');
  const headings = headingsOf(all);
  const sections = sectionsOf(document.outlines, headings);
  // A heading with a text of its own is an item as well, or that text would be lost.
  const isOnlyHeading = ({ identifier, values }: Entry) =>
    headings.has(identifier) &&
    [oneLine(values.get(TEXT) ?? '')].every((text) => !text || text === headings.get(identifier));
  const entries = all.filter((entry) => !isOnlyHeading(entry));
  const onlyHeadings = all.filter(isOnlyHeading).map(({ identifier }) => identifier);
  if (onlyHeadings.length)
    warnings.push(
      `${plural(onlyHeadings.length, 'heading')} became the Section of the items below, not items: ${listed(onlyHeadings, 5)}.`,
    );
  demoteRepeatedIds(entries, warnings);

  const byType = new Map<string, Entry[]>();
  for (const entry of entries) {
    const { values, identifier, type } = entry;
    if (values.get(CHAPTER) && !values.get(NAME)) values.set(NAME, values.get(CHAPTER) as string).delete(CHAPTER);
    if (headings.size > 0)
      values.set(
        `${EXTRA_MARK} ${values.has('Section') ? 'Section heading' : 'Section'}`,
        sections.get(identifier) ?? '',
      );
    addTo(byType, type, entry);
  }
  const relations = relationsOf(document, warnings);
  return {
    sheets: [...byType].map(([name, group]) => sheetOf(name, group)),
    relations,
    headings: onlyHeadings,
    warnings,
  };
}

export function readReqif(bytes: Buffer, fileName: string): Workbook {
  const document = new ReqifDocument();
  document.read(bytes, fileName);
  return toWorkbook(document);
}

export function readReqifArchive(bytes: Buffer): Workbook {
  const isReqif = (name: string) => /\.reqif$/i.test(name);
  const { names, files } = unpack(bytes, isReqif);
  if (files.length === 0)
    throw new Refusal('invalid_file', `This archive holds no .reqif file, only: ${listed(names, 10)}.`);
  const document = new ReqifDocument();
  for (const [name, content] of files) document.read(content, name);
  for (const name of names) if (!isReqif(name)) document.warnings.push(`The attachment ${name} was not imported.`);
  return toWorkbook(document);
}
