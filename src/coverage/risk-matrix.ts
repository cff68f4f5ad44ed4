import { addTo } from '../common/lists.ts';
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import { type Estimate, STAGES, type Stage, standingOf } from '../projects/risk.ts';

/** Where the risks go that have no place on a grid. */
export const NOT_ESTIMATED = '';

export const cellKey = ({ severity, probability }: Pick<Estimate, 'severity' | 'probability'>): string =>
  `${severity}\n${probability}`;

/** For each stage, every risk under the key of its cell. */
export type RiskMatrix = Record<Stage, Map<string, Item[]>>;

function computeRiskMatrix(graph: Graph): RiskMatrix {
  const { risk } = graph.project.structure;
  const matrix: RiskMatrix = { initial: new Map(), residual: new Map() };
  for (const item of risk ? graph.inOrder(risk.type) : []) {
    for (const stage of STAGES) {
      const standing = standingOf(risk, item, stage);
      addTo(matrix[stage], standing ? cellKey(standing) : NOT_ESTIMATED, item);
    }
  }
  return matrix;
}

export const riskMatrixOf = (graph: Graph): RiskMatrix => graph.derived(computeRiskMatrix);
