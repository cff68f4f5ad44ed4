// The trace matrix: a row for each item of its second type (an input), under each of its first (a need) that it
// traces to. A cell lists direct links alone, and its marks are those of `gapsOf`, so it cannot differ from Coverage.
import { listed } from '../common/text.ts';
import { coverFieldsOf, isCovered } from '../graph/cover.ts';
import type { Graph } from '../graph/graph.ts';
import { counts, type Item, isSuspect } from '../graph/item.ts';
import { byNumber } from '../graph/number-order.ts';
import { type Gap, gapsInBrief } from './gaps.ts';
import { asksFor, columnTypes, ownerColumn } from './matrix-columns.ts';
import { linksOfType, type RowHead } from './matrix-rows.ts';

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
    const asking = project.structure.rules.filter(({ require }) => asksFor(project, require, type));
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
