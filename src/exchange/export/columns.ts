// What every export holds of an item, under headers that the importer reads back as the same thing.
import type { Graph } from '../../graph/graph.ts';
import { type Item, isSuspect, type Link } from '../../graph/item.ts';
import { byNumber, compareNumbers } from '../../graph/number-order.ts';
import type { Project } from '../../projects/project.ts';
import { EXTRA_PREFIX, itemTableRole, linkTableRole } from '../import/headers.ts';
import { CONTINUED } from '../import/table.ts';
import { CHAPTER } from '../read/workbook.ts';

export interface ExportedLink extends Pick<Link, 'type' | 'origin'> {
  from: Item;
  to: Item;
  suspect: boolean;
}

/** The graph at one moment, archived items included, unaffected by what changes while it is written out. */
export interface Snapshot {
  project: Project;
  items: Item[];
  links: Map<Item, ExportedLink[]>;
}

export function snapshotOf(graph: Graph): Snapshot {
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
  return { project: graph.project, items, links: new Map(items.map((item) => [item, linksFrom(item)])) };
}

export interface ItemColumn {
  header: string;
  value(item: Item): string;
}

/** An extra attribute whose name would be read as something else is marked as one. */
function extraHeader(project: Project, name: string): string {
  const role = itemTableRole(project, name);
  const plain =
    role.kind === 'extra' &&
    role.name === name &&
    !linkTableRole(name) &&
    !name.endsWith(CONTINUED) &&
    name !== CHAPTER;
  return plain ? name : `${EXTRA_PREFIX} ${name}`;
}

export function itemColumns(project: Project, items: Item[]): ItemColumn[] {
  const types = new Set(items.map((item) => item.type));
  const keys = project.model.itemTypes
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
    ...[...new Set(keys)].map((key) => ({ header: key, value: (item: Item) => own(item.fields, key) })),
    ...extras.map((name) => ({ header: extraHeader(project, name), value: (item: Item) => own(item.extra, name) })),
    { header: 'revision', value: (item) => String(item.revision) },
    { header: 'archived', value: (item) => (item.archived ? 'yes' : '') },
  ];
}
