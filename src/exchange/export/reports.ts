// The two sheets that are for an auditor to read. The importer passes over them.

import type { Gap } from '../../coverage/gaps.ts';
import { matrixColumns } from '../../coverage/matrix-columns.ts';
import { rowHeadsOf } from '../../coverage/matrix-rows.ts';
import { HEAD_COLUMNS, type TraceCell, traceRows } from '../../coverage/trace-matrix.ts';
import type { Graph } from '../../graph/graph.ts';
import { type Item, labelOf } from '../../graph/item.ts';
import { reachable } from '../../graph/traversal.ts';
import { estimateOf, STAGE_NAMES, STAGES, type Stage, standingOf, verdictOf } from '../../projects/risk.ts';

export type ReportCell = string | { text: string; tone: 'good' | 'warn' | 'bad' };

export interface Report {
  name: string;
  note: string;
  columns: { header: string; width: number }[];
  rows: ReportCell[][];
}

const MOST_PER_CELL = 100;

function listing(entries: { item: Item; suspect?: boolean }[]): string {
  const lines = entries
    .slice(0, MOST_PER_CELL)
    .map(({ item, suspect }) => `${item.number} ${labelOf(item)}${suspect ? ' [suspect link]' : ''}`);
  return [
    ...lines,
    ...(entries.length > MOST_PER_CELL ? [`and ${entries.length - MOST_PER_CELL} more (see the Links sheet)`] : []),
  ].join('\n');
}

const gapLine = ({ item, message }: Gap) => `Gap (${item.number}): ${message}`;

function traceCell({ traced, gaps, note }: TraceCell, shown = listing(traced)): ReportCell {
  const text = [shown, note, ...gaps.map(gapLine)].filter(Boolean).join('\n');
  return gaps.length > 0 || traced.some(({ suspect }) => suspect) ? { text, tone: 'warn' } : text || '–';
}

/** A row's own items have their number in a column to itself, and their whole statement beside it. */
function headCells(cell: TraceCell): ReportCell[] {
  const [{ item, suspect } = { item: undefined, suspect: false }] = cell.traced;
  const statement = [item?.title, item?.description, suspect && '[suspect link]'].filter(Boolean).join('\n');
  return [item?.number ?? '', traceCell(cell, statement)];
}

function traceMatrix(graph: Graph): Report[] {
  const types = matrixColumns(graph.project);
  if (types.length === 0) return [];
  const columns = types.flatMap(({ name }, at) => [
    ...(at < HEAD_COLUMNS ? [{ header: 'Number', width: 14 }] : []),
    { header: name, width: 42 },
  ]);
  return [
    {
      name: 'Trace matrix',
      note: 'Accepted, current items only. A listed test is planned, not passed.',
      columns: [...columns, { header: 'Other gaps', width: 42 }],
      rows: traceRows(graph, rowHeadsOf(graph)).map(({ cells, otherGaps }) => {
        const shown = cells.flatMap((cell, at) => (at < HEAD_COLUMNS ? headCells(cell) : traceCell(cell)));
        return [...shown, traceCell({ traced: [], gaps: otherGaps })];
      }),
    },
  ];
}

function riskTable(graph: Graph): Report[] {
  const { project } = graph;
  const { risk } = project.structure;
  if (!risk) return [];
  const { fields } = project.itemType(risk.type);
  const dependents = (item: Item) => reachable(graph, [item], { direction: 'down', depth: 1 });
  const verdict = (item: Item, stage: Stage): ReportCell => {
    const standing = standingOf(risk, item, stage);
    const unmoved = standing && !estimateOf(risk, item, stage) ? ' (no residual estimate)' : '';
    return { text: verdictOf(standing) + unmoved, tone: standing ? (standing.acceptable ? 'good' : 'bad') : 'warn' };
  };
  const columns: (Report['columns'][number] & { cell(item: Item): ReportCell })[] = [
    { header: 'Number', width: 14, cell: (item) => item.number },
    { header: 'Risk', width: 30, cell: labelOf },
    {
      header: 'Arises from',
      width: 26,
      cell: (item) => listing(reachable(graph, [item], { direction: 'up', depth: 1 })),
    },
  ];
  for (const { key, label, scale } of fields) {
    columns.push({ header: label, width: scale ? 13 : 30, cell: (item) => item.fields[key] ?? '' });
    const stage = STAGES.find((each) => risk[each].probability === key);
    if (stage)
      columns.push({
        header: STAGE_NAMES[stage],
        width: 15,
        cell: (item) => verdict(item, stage),
      });
    if (stage !== 'initial') continue;
    columns.push(
      { header: 'Controls', width: 32, cell: (item) => listing(dependents(item)) },
      {
        header: 'Their inputs and planned tests',
        width: 36,
        cell: (item) =>
          listing(
            reachable(
              graph,
              dependents(item).map((each) => each.item),
              { direction: 'down', depth: 1, follows: (_link, other) => other.type !== risk.type },
            ),
          ),
      },
    );
  }
  const note = `Acceptability is by the project's matrix${project.context.matrixConfirmed ? '' : ', which is not yet confirmed'}.`;
  return [
    {
      name: 'Risk table',
      note,
      columns,
      rows: graph.inOrder(risk.type).map((item) => columns.map(({ cell }) => cell(item))),
    },
  ];
}

export const reportsOf = (graph: Graph): Report[] => [...traceMatrix(graph), ...riskTable(graph)];
