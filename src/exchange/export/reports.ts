// The two sheets that are for an auditor to read. The importer passes over them.
import type { Graph } from '../../graph/graph.ts';
import { type Item, labelOf } from '../../graph/item.ts';
import { traceRow } from '../../graph/matrices.ts';
import { reachable } from '../../graph/traversal.ts';
import { estimateOf, STAGES } from '../../projects/risk.ts';

export type ReportCell = string | { text: string; tone: 'good' | 'warn' | 'bad' };

export interface Report {
  name: string;
  note: string;
  columns: { header: string; width: number }[];
  rows: ReportCell[][];
}

const MOST_PER_CELL = 100;
const NONE: ReportCell = { text: 'None', tone: 'warn' };

function listing(entries: { item: Item; suspect?: boolean }[]): string {
  const lines = entries
    .slice(0, MOST_PER_CELL)
    .map(({ item, suspect }) => `${item.number} ${labelOf(item)}${suspect ? ' [suspect link]' : ''}`);
  return [
    ...lines,
    ...(entries.length > MOST_PER_CELL ? [`and ${entries.length - MOST_PER_CELL} more (see the Links sheet)`] : []),
  ].join('\n');
}

function traceMatrix(graph: Graph): Report[] {
  const [first, ...others] = graph.project.model.traceMatrix.map((slug) => graph.project.itemType(slug));
  if (!first) return [];
  const cell = (traced: ReturnType<typeof traceRow>[number]): ReportCell =>
    traced.length === 0
      ? NONE
      : traced.some(({ suspect }) => suspect)
        ? { text: listing(traced), tone: 'warn' }
        : listing(traced);
  return [
    {
      name: 'Trace matrix',
      note: 'Accepted, current items only. A listed test is planned, not passed.',
      columns: [
        { header: 'Number', width: 14 },
        { header: first.name, width: 50 },
        ...others.map(({ name }) => ({ header: name, width: 40 })),
      ],
      rows: graph
        .inOrder(first.slug)
        .map((root) => [
          root.number,
          [root.title, root.description].filter(Boolean).join('\n'),
          ...traceRow(graph, root).map(cell),
        ]),
    },
  ];
}

function riskTable(graph: Graph): Report[] {
  const { project } = graph;
  const { risk } = project.model;
  if (!risk) return [];
  const { fields } = project.itemType(risk.type);
  const dependents = (item: Item) => reachable(graph, [item], { direction: 'down', depth: 1 });
  const verdict = (item: Item, stage: (typeof STAGES)[number]): ReportCell => {
    const estimate = estimateOf(risk, item, stage);
    return estimate
      ? { text: estimate.acceptable ? 'Acceptable' : 'Not acceptable', tone: estimate.acceptable ? 'good' : 'bad' }
      : 'Not estimated';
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
        header: stage === 'initial' ? 'Before controls' : 'After controls',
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
