import type { RiskModel } from './template-schema.ts';

export const STAGES = ['initial', 'residual'] as const;
export type Stage = (typeof STAGES)[number];

export interface Estimate {
  severity: string;
  probability: string;
  acceptable: boolean;
}

export const isAcceptable = (risk: RiskModel, severity: string, probability: string): boolean =>
  Object.hasOwn(risk.acceptable, severity) && (risk.acceptable[severity]?.includes(probability) ?? false);

/** A risk's estimate, judged by the project's matrix. Ranks are looked up, never multiplied. */
export function estimateOf(
  risk: RiskModel | undefined,
  item: { type: string; fields: Record<string, string> },
  stage: Stage,
): Estimate | undefined {
  if (item.type !== risk?.type) return undefined;
  const severity = item.fields[risk[stage].severity];
  const probability = item.fields[risk[stage].probability];
  if (!severity || !probability) return undefined;
  return { severity, probability, acceptable: isAcceptable(risk, severity, probability) };
}
