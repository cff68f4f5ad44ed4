import { addTo } from '../common/lists.ts';
import { type Estimate, estimateOf, type Stage } from '../projects/risk.ts';
import type { Graph } from './graph.ts';
import { type Item, isSuspect } from './item.ts';
import { byNumber } from './number-order.ts';
import { reachable } from './traversal.ts';

export interface Traced {
  item: Item;
  suspect: boolean;
}

/** One row of the trace matrix: for each column after the first, the items that trace to `root`. */
export function traceRow(graph: Graph, root: Item): Traced[][] {
  const [, ...types] = graph.project.model.traceMatrix;
  const reached = reachable(graph, [root], {
    direction: 'down',
    depth: Number.POSITIVE_INFINITY,
    follows: (_link, item) => types.includes(item.type),
  });
  const inRow = new Set([root.id, ...reached.map(({ item }) => item.id)]);
  const suspect = (item: Item) =>
    graph.linksFrom(item.id).some((link) => inRow.has(link.toId) && isSuspect(graph, link));
  return types.map((type) =>
    reached
      .map(({ item }) => item)
      .filter((item) => item.type === type)
      .sort(byNumber)
      .map((item) => ({ item, suspect: suspect(item) })),
  );
}

export const cellKey = ({ severity, probability }: Pick<Estimate, 'severity' | 'probability'>): string =>
  `${severity}\n${probability}`;

export type RiskMatrix = Record<Stage, Map<string, Item[]>> & { unestimated: Item[] };

function computeRiskMatrix(graph: Graph): RiskMatrix {
  const { risk } = graph.project.model;
  const matrix: RiskMatrix = { initial: new Map(), residual: new Map(), unestimated: [] };
  const place = (stage: Stage, item: Item, estimate?: Estimate) => {
    if (estimate) addTo(matrix[stage], cellKey(estimate), item);
  };
  for (const item of risk ? graph.inOrder(risk.type) : []) {
    const initial = estimateOf(risk, item, 'initial');
    if (!initial) matrix.unestimated.push(item);
    place('initial', item, initial);
    // Without a residual estimate, nothing shows that the risk has moved.
    place('residual', item, estimateOf(risk, item, 'residual') ?? initial);
  }
  return matrix;
}

export const riskMatrixOf = (graph: Graph): RiskMatrix => graph.derived(computeRiskMatrix);
