import type { RiskScheme } from './template-schema.ts';

export const STAGES = ['initial', 'residual'] as const;
export type Stage = (typeof STAGES)[number];

/** What a probability field holds when no level can be justified, as for a software fault. */
export const NOT_ESTIMABLE = 'cannot be estimated';

export interface Estimate {
  severity: string;
  probability: string;
  acceptable: boolean;
  /** The part that the risk does not state, and that was filled in to judge it. */
  assumed?: 'severity' | 'probability';
}

type Risk = { type: string; fields: Record<string, string> };

export const isAcceptable = (risk: RiskScheme, severity: string, probability: string): boolean =>
  Object.hasOwn(risk.acceptable, severity) && (risk.acceptable[severity]?.includes(probability) ?? false);

/** A team may tick any cells, so the worst probability is not always the highest. */
function worstProbability(risk: RiskScheme, severity: string): string {
  const levels = risk.probability.map(({ value }) => value);
  return levels.findLast((level) => !isAcceptable(risk, severity, level)) ?? (levels.at(-1) as string);
}

function judged(risk: RiskScheme, severity: string, stated: string | undefined): Estimate {
  const onScale = risk.probability.find(({ value }) => value === stated)?.value;
  const probability = onScale ?? worstProbability(risk, severity);
  const acceptable = isAcceptable(risk, severity, probability);
  return { severity, probability, acceptable, assumed: onScale ? undefined : 'probability' };
}

const statedIn = (risk: RiskScheme, { fields }: Risk, stage: Stage) => ({
  severity: fields[risk[stage].severity],
  probability: fields[risk[stage].probability],
});

function residualEstimate(risk: RiskScheme, item: Risk): Estimate | undefined {
  const { severity, probability } = statedIn(risk, item, 'residual');
  if (severity && probability) return judged(risk, severity, probability);
  const likelySeverity = severity ?? (probability && statedIn(risk, item, 'initial').severity);
  if (!likelySeverity) return undefined;
  // Half an estimate can show that a risk is not acceptable, but never that it is.
  const half = judged(risk, likelySeverity, probability);
  return half.acceptable ? undefined : { ...half, assumed: half.assumed ?? 'severity' };
}

/** A risk's estimate, judged by the project's matrix. Ranks are looked up, never multiplied. */
export function estimateOf(risk: RiskScheme | undefined, item: Risk, stage: Stage): Estimate | undefined {
  if (item.type !== risk?.type) return undefined;
  if (stage === 'residual') return residualEstimate(risk, item);
  const { severity, probability } = statedIn(risk, item, 'initial');
  return severity ? judged(risk, severity, probability) : undefined;
}

/** Where a risk stands on a stage's grid. Without a residual estimate, nothing shows that it has moved. */
export function standingOf(risk: RiskScheme | undefined, item: Risk, stage: Stage): Estimate | undefined {
  const estimate = estimateOf(risk, item, stage);
  if (estimate || !risk || stage === 'initial') return estimate;
  const initial = estimateOf(risk, item, 'initial');
  const begun = Object.values(statedIn(risk, item, 'residual')).some(Boolean);
  return begun && initial?.acceptable ? undefined : initial;
}

const ASSUMPTIONS = { probability: ' at the worst probability', severity: ' at its first severity' };

export const verdictOf = (estimate: Estimate | undefined): string =>
  estimate
    ? `${estimate.acceptable ? 'Acceptable' : 'Not acceptable'}${estimate.assumed ? ASSUMPTIONS[estimate.assumed] : ''}`
    : 'Not estimated';

export const STAGE_NAMES: Record<Stage, string> = { initial: 'Before controls', residual: 'After controls' };
