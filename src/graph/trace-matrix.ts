// The trace matrix: a row for each item of its second type (an input), under each of its first (a need) that it
// traces to. A cell lists direct links alone, and its marks are those of `gapsOf`, so it cannot differ from Coverage.
import { listed } from '../common/text.ts';
import type { Project } from '../projects/project.ts';
import type { Condition, ItemType } from '../projects/template-schema.ts';
import { coverFieldsOf, isCovered } from './cover.ts';
import { type Gap, gapsOf } from './gaps.ts';
import type { Graph } from './graph.ts';
import { counts, type Item, isSuspect, type Link } from './item.ts';
import { byNumber } from './number-order.ts';

/** What a row is about. A root with no subject has a row to itself, and so has a subject with no root. */
export interface RowHead {
  root?: Item;
  subject?: Item;
}

export interface Traced {
  item: Item;
  suspect: boolean;
}

export interface TraceCell {
  traced: Traced[];
  gaps: Gap[];
  /** What to say beside the items, or in their place. */
  note?: string;
}

export interface TraceRow {
  /** One for each column. */
  cells: TraceCell[];
  /** The gaps of the row's root and subject that belong to no column. */
  otherGaps: Gap[];
}

/** The first columns hold a row's root and its subject. */
export const HEAD_COLUMNS = 2;

export const matrixColumns = (project: Project): ItemType[] =>
  project.model.traceMatrix.map((slug) => project.itemType(slug));

const linksOfType = (graph: Graph, links: readonly Link[], end: 'fromId' | 'toId', type: string) =>
  links.filter((link) => graph.item(link[end]).type === type && counts(graph, link));

/** The subjects below a root, each followed by its own children. */
function subjectsUnder(graph: Graph, root: Item, type: string): Item[] {
  const found = new Set<Item>();
  const waiting = [root];
  for (let item = waiting.pop(); item; item = waiting.pop()) {
    if (found.has(item)) continue;
    found.add(item);
    const children = linksOfType(graph, graph.linksTo(item.id), 'fromId', type).map((link) => graph.item(link.fromId));
    for (const child of children.sort(byNumber).reverse()) waiting.push(child);
  }
  return [...found].slice(1);
}

function computeHeads(graph: Graph): RowHead[] {
  const [rootType, subjectType] = graph.project.model.traceMatrix;
  const heads: RowHead[] = [];
  for (const root of rootType ? graph.inOrder(rootType) : []) {
    const subjects = subjectType ? subjectsUnder(graph, root, subjectType) : [];
    if (subjects.length === 0) heads.push({ root });
    for (const subject of subjects) heads.push({ root, subject });
  }
  const traced = new Set(heads.map(({ subject }) => subject));
  for (const subject of subjectType ? graph.inOrder(subjectType) : []) {
    if (!traced.has(subject)) heads.push({ subject });
  }
  return heads;
}

export const rowHeadsOf = (graph: Graph): RowHead[] => graph.derived(computeHeads);

/** Whether a link to or from an item of `type` would go towards meeting the condition. */
function asksFor(project: Project, condition: Condition, type: string): boolean {
  if ('incoming' in condition) return project.linkType(condition.incoming).from.includes(type);
  if ('outgoing' in condition) return project.linkType(condition.outgoing).to.includes(type);
  const parts = 'any' in condition ? condition.any : 'all' in condition ? condition.all : [];
  return parts.some((part) => asksFor(project, part, type));
}

/** The earlier column whose items a column's items link to: the subject's if it can be, or else the first that fits. */
function ownerColumn({ model }: Project, column: number): number {
  const types = model.traceMatrix;
  const fits = (other: number) =>
    model.linkTypes.some(({ from, to }) => from.includes(types[column] ?? '') && to.includes(types[other] ?? ''));
  return [1, ...types.keys()].find((other) => other < column && fits(other)) ?? 1;
}

export function traceRow(graph: Graph, { root, subject }: RowHead): TraceRow {
  const { project } = graph;
  const [rootType = '', subjectType, ...laterTypes] = project.model.traceMatrix;
  const unplaced = new Map<Item, Gap[]>();
  const gapsLeft = (item?: Item) => (item ? (unplaced.get(item) ?? gapsOf(graph, item)) : []);

  /** The gaps that an item of `type` would close. Each goes to the first cell that asks. */
  function takeGaps(item: Item | undefined, type: string): Gap[] {
    const asking = project.model.rules.filter(({ require }) => asksFor(project, require, type)).map(({ id }) => id);
    const gaps = gapsLeft(item);
    if (item)
      unplaced.set(
        item,
        gaps.filter(({ rule }) => !asking.includes(rule)),
      );
    return gaps.filter(({ rule }) => asking.includes(rule));
  }

  function dependents(owners: Item[], type: string): TraceCell {
    const links = owners.flatMap(({ id }) => linksOfType(graph, graph.linksTo(id), 'fromId', type));
    const suspects = new Set(links.filter((link) => isSuspect(graph, link)).map(({ fromId }) => fromId));
    const items = [...new Set(links.map(({ fromId }) => graph.item(fromId)))].sort(byNumber);
    const gaps = owners.flatMap((owner) => takeGaps(owner, type));
    const excused = owners.length > 0 && items.length + gaps.length === 0 && owners.every(childrenCover);
    return {
      traced: items.map((item) => ({ item, suspect: suspects.has(item.id) })),
      gaps,
      note: excused ? 'Covered by its children' : undefined,
    };
  }
  const childrenCover = (item: Item) => coverFieldsOf(graph, item).some((field) => isCovered(graph, item, field));

  const cells: TraceCell[] = [
    { traced: root ? [{ item: root, suspect: false }] : [], gaps: takeGaps(subject, rootType) },
  ];
  if (subjectType) cells.push({ ...subjectCell(graph, { root, subject }), gaps: takeGaps(root, subjectType) });
  for (const type of laterTypes) {
    const owners = cells[ownerColumn(project, cells.length)]?.traced.map(({ item }) => item) ?? [];
    cells.push(dependents(owners, type));
  }
  return { cells, otherGaps: [root, subject].flatMap(gapsLeft) };
}

/** The subject, and where it comes from if that is not the root itself. */
function subjectCell(graph: Graph, { root, subject }: RowHead): Omit<TraceCell, 'gaps'> {
  if (!subject) return { traced: [] };
  const upward = graph.linksFrom(subject.id).filter((link) => counts(graph, link));
  const direct = upward.filter(({ toId }) => toId === root?.id);
  const origins = direct.length ? direct : root ? linksOfType(graph, upward, 'toId', subject.type) : upward;
  const numbers = origins
    .map(({ toId }) => graph.item(toId))
    .sort(byNumber)
    .map(({ number }) => number);
  return {
    traced: [{ item: subject, suspect: origins.some((link) => isSuspect(graph, link)) }],
    note: direct.length === 0 && numbers.length > 0 ? `From ${listed(numbers, 5)}` : undefined,
  };
}
