// The trace matrix: a row for each item of its second type (an input), under each of its first (a need) that it
// traces to. A cell lists direct links alone, and its marks are those of `gapsOf`, so it cannot differ from Coverage.
import { listed } from '../common/text.ts';
import type { Project } from '../projects/project.ts';
import type { Condition, ItemType } from '../projects/template-schema.ts';
import { coverFieldsOf, isCovered } from './cover.ts';
import { type Gap, gapsInBrief } from './gaps.ts';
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

/** Whether a link to or from an item of `type` would go towards meeting the condition. */
function asksFor(project: Project, condition: Condition, type: string): boolean {
  if ('incoming' in condition) return project.linkType(condition.incoming).from.includes(type);
  if ('outgoing' in condition) return project.linkType(condition.outgoing).to.includes(type);
  const parts = 'any' in condition ? condition.any : 'all' in condition ? condition.all : [];
  return parts.some((part) => asksFor(project, part, type));
}

const canLink = ({ model }: Project, fromType: string, toType: string) =>
  model.linkTypes.some(({ from, to }) => from.includes(fromType) && to.includes(toType));

/** Whether a rule wants items of type `owner` to have dependents of `type`. */
const wants = (project: Project, owner: string, type: string) =>
  canLink(project, type, owner) &&
  project.model.rules.some((rule) => rule.type === owner && asksFor(project, rule.require, type));

/** The template's columns. One that other columns hang from comes second, so that each of its items has a row. */
function columnTypes(project: Project): string[] {
  const [root, ...later] = project.model.traceMatrix;
  if (!root) return [];
  const subject = later.find(
    (type) => canLink(project, type, root) && later.some((other) => other !== type && wants(project, type, other)),
  );
  return subject ? [root, subject, ...later.filter((type) => type !== subject)] : [root, ...later];
}

export const matrixColumns = (project: Project): ItemType[] =>
  columnTypes(project).map((slug) => project.itemType(slug));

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
  const [rootType, subjectType] = columnTypes(graph.project);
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

/** The earlier column that a column hangs from: one with a rule that wants it, or else one that it can link to. */
function ownerColumn(project: Project, types: string[], column: number): number {
  const earlier = [1, ...types.keys()].filter((other) => other < column);
  const first = (test: (owner: string, type: string) => boolean) =>
    earlier.find((other) => test(types[other] ?? '', types[column] ?? ''));
  return (
    first((owner, type) => wants(project, owner, type)) ?? first((owner, type) => canLink(project, type, owner)) ?? 1
  );
}

/** What the matrix says of one item. A root's is the same in each of its rows, so it is worked out once. */
class Entry {
  readonly #gaps: Gap[];
  readonly #cells = new Map<string, TraceCell>();

  constructor(
    private readonly graph: Graph,
    readonly item: Item,
  ) {
    this.#gaps = gapsInBrief(graph, item);
  }

  /** The gaps that a link with an item of `type` would close. */
  gapsFor(type: string): Gap[] {
    const { project } = this.graph;
    const asking = project.model.rules.filter(({ require }) => asksFor(project, require, type));
    return this.#gaps.filter(({ rule }) => asking.some(({ id }) => id === rule));
  }

  gapsBeyond(shown: Gap[]): Gap[] {
    return this.#gaps.filter((gap) => !shown.includes(gap));
  }

  /** The items of `type` that depend on this one. */
  cell(type: string): TraceCell {
    const { graph, item } = this;
    const known = this.#cells.get(type);
    if (known) return known;
    const links = linksOfType(graph, graph.linksTo(item.id), 'fromId', type);
    const suspects = new Set(links.filter((link) => isSuspect(graph, link)).map(({ fromId }) => fromId));
    const dependents = [...new Set(links.map(({ fromId }) => graph.item(fromId)))].sort(byNumber);
    const gaps = this.gapsFor(type);
    const excused =
      links.length + gaps.length === 0 && coverFieldsOf(graph, item).some((field) => isCovered(graph, item, field));
    const cell = {
      traced: dependents.map((each) => ({ item: each, suspect: suspects.has(each.id) })),
      gaps,
      note: excused ? 'Covered by its children' : undefined,
    };
    this.#cells.set(type, cell);
    return cell;
  }
}

/** One cell for several items, where a column hangs from another that is not the root's or the subject's. */
const joined = (cells: TraceCell[]): TraceCell =>
  cells.length === 1 && cells[0]
    ? cells[0]
    : { traced: cells.flatMap(({ traced }) => traced), gaps: cells.flatMap(({ gaps }) => gaps) };

export function traceRows(graph: Graph, heads: RowHead[]): TraceRow[] {
  const { project } = graph;
  const types = columnTypes(project);
  const [rootType = '', subjectType, ...laterTypes] = types;
  const ownerColumns = types.map((_type, column) => ownerColumn(project, types, column));
  let rootEntry: Entry | undefined;

  return heads.map(({ root, subject }) => {
    if (rootEntry?.item !== root) rootEntry = root && new Entry(graph, root);
    const subjectEntry = subject && new Entry(graph, subject);
    const own = [rootEntry, subjectEntry].filter((entry) => entry !== undefined);
    const entryOf = ({ item }: Traced) => own.find((entry) => entry.item === item) ?? new Entry(graph, item);

    const cells: TraceCell[] = [
      { traced: root ? [{ item: root, suspect: false }] : [], gaps: subjectEntry?.gapsFor(rootType) ?? [] },
    ];
    if (subjectType)
      cells.push({ ...subjectCell(graph, { root, subject }), gaps: rootEntry?.gapsFor(subjectType) ?? [] });
    for (const type of laterTypes) {
      const owners = cells[ownerColumns[cells.length] as number]?.traced ?? [];
      cells.push(joined(owners.map((owner) => entryOf(owner).cell(type))));
    }
    const shown = cells.flatMap(({ gaps }) => gaps);
    return { cells, otherGaps: own.flatMap((entry) => entry.gapsBeyond(shown)) };
  });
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
