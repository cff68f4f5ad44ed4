// What every export holds of an item, under headers that the importer reads back as the same thing.
import { squash } from '../../common/text.ts';
import type { Graph } from '../../graph/graph.ts';
import { type Item, isSuspect, type Link } from '../../graph/item.ts';
import { byNumber, compareNumbers } from '../../graph/number-order.ts';
import type { PastMark } from '../../graph/workspace.ts';
import type { Project } from '../../projects/project.ts';
import { OWN_ROLES } from '../import/mapping.ts';
import { guessesFor } from '../import/suggest/headers.ts';
import { BASELINE_HEADER, CONTINUED, EXTRA_MARK, FIELD_MARK, stampHeader, stampOf } from '../own-headers.ts';
import { CHAPTER } from '../read/workbook.ts';

export interface ExportedLink extends Pick<Link, 'type' | 'origin'> {
  from: Item;
  to: Item;
  suspect: boolean;
}

/** The graph at one moment, archived items included, unaffected by what changes while it is written out. */
export interface Snapshot {
  project: Project;
  baseline?: PastMark;
  items: Item[];
  links: Map<Item, ExportedLink[]>;
}

export function snapshotOf(graph: Graph, baseline?: PastMark): Snapshot {
  const items = [...graph.items()].sort(byNumber);
  const linksFrom = (from: Item) =>
    graph
      .linksFrom(from.id)
      .map((link) => ({
        from,
        type: link.type,
        to: graph.item(link.toId),
        origin: link.origin,
        suspect: isSuspect(graph, link),
      }))
      .sort((a, b) => compareNumbers(a.type, b.type) || byNumber(a.to, b.to));
  return { project: graph.project, baseline, items, links: new Map(items.map((item) => [item, linksFrom(item)])) };
}

export interface ItemColumn {
  header: string;
  value(item: Item): string;
}

/** An extra attribute whose name would be read as something else is marked as one. */
function extraHeader(project: Project, name: string): string {
  const isPlain = guessesFor({ project }, name).length === 0 && !/^(from|to)$/i.test(name);
  return isPlain && !name.endsWith(CONTINUED) && name !== CHAPTER ? name : `${EXTRA_MARK} ${name}`;
}

/** So is a field whose key is the header of another column. */
export function fieldHeader(project: Project, key: string): string {
  const others = [...OWN_ROLES, 'revision', 'suspect links', ...project.structure.linkTypes.map(({ slug }) => slug)];
  return others.map(squash).includes(squash(key)) ? FIELD_MARK + key : key;
}

/** The last columns, which say where a row came from. */
export const markColumns = ({ project, baseline }: Snapshot): ItemColumn[] => [
  ...(baseline ? [{ header: BASELINE_HEADER, value: () => baseline.name }] : []),
  { header: stampHeader(project), value: stampOf },
];

export const titleOf = ({ project, baseline }: Snapshot): string =>
  baseline ? `${project.name}, at the baseline ${baseline.name} (SHA-256 ${baseline.digest})` : project.name;

export function itemColumns(project: Project, items: Item[]): ItemColumn[] {
  const types = new Set(items.map((item) => item.type));
  const keys = project.structure.itemTypes
    .filter(({ slug }) => types.has(slug))
    .flatMap((type) => type.fields.map((field) => field.key));
  const extras = [...new Set(items.flatMap((item) => Object.keys(item.extra)))].sort();
  const own = (record: Record<string, string>, key: string) =>
    Object.hasOwn(record, key) ? (record[key] as string) : '';
  return [
    ...(['number', 'type', 'title', 'description'] as const).map((header) => ({
      header,
      value: (item: Item) => item[header],
    })),
    ...[...new Set(keys)].map((key) => ({
      header: fieldHeader(project, key),
      value: (item: Item) => own(item.fields, key),
    })),
    ...extras.map((name) => ({ header: extraHeader(project, name), value: (item: Item) => own(item.extra, name) })),
    { header: 'revision', value: (item) => String(item.revision) },
    { header: 'archived', value: (item) => (item.archived ? 'yes' : '') },
  ];
}
