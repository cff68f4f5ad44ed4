import type { Project } from '../projects/project.ts';
import { NOT_ESTIMABLE } from '../projects/risk.ts';
import type { RiskScheme } from '../projects/template-schema.ts';
import { stemOf, wordsOf } from '../search/words.ts';
import { within } from './item-text.ts';

export function contextText({ name, sample, context, cautions }: Project, bytes: number): string {
  const parts = [
    context.intendedUse && `Intended use: ${context.intendedUse}`,
    context.users && `Users: ${context.users}`,
    context.environment && `Use environment: ${context.environment}`,
    context.standards.length > 0 && `Standards that apply: ${context.standards.join('; ')}`,
  ].filter((part) => typeof part === 'string' && part) as string[];
  const unstated = context.intendedUse
    ? []
    : ['Infer what the product is from its items, and state your assumptions in the summary.'];
  const lines = [
    `Name: ${name}${sample ? ' (sample data)' : ''}`,
    ...parts.map((part) => within(part, Math.floor(bytes / parts.length))),
    ...cautions,
    ...unstated,
  ];
  return `### Project\n\n${lines.join('\n')}\n\n`;
}

export function scalesText(risk: RiskScheme): string[] {
  const levels = (scale: RiskScheme['severity']) =>
    scale.map(({ value, meaning }) => (meaning ? `${value} (${meaning})` : value)).join('; ');
  const acceptable = risk.severity.map(
    ({ value }) => `${value} when ${risk.acceptable[value]?.join(' or ') || 'never'}`,
  );
  return [
    `- Acceptable: ${acceptable.join('; ')}. Everything else is not. Acceptability is computed from this and cannot be proposed.`,
    `- Severity, least to worst: ${levels(risk.severity)}.`,
    `- Probability of harm, least to most: ${levels(risk.probability)}. A risk with none, or with "${NOT_ESTIMABLE}", is judged on its severity at the worst probability.`,
  ];
}

const stems = (text: string) => ` ${wordsOf(text, { pieces: false }).map(stemOf).join(' ')} `;
const glossaryStems = new WeakMap<Project, string[]>();

/** The glossary entries whose terms occur in `text`. */
export function glossaryFor(project: Project, text: string): string[] {
  const { glossary } = project.context;
  if (glossary.length === 0) return [];
  const terms = glossaryStems.get(project) ?? glossary.map(({ term }) => stems(term));
  glossaryStems.set(project, terms);
  const used = stems(text);
  const lower = text.toLowerCase();
  return glossary
    .filter(
      ({ term }, index) =>
        used.includes(terms[index] as string) || (/\P{ASCII}/u.test(term) && lower.includes(term.toLowerCase())),
    )
    .map(({ term, meaning }) => `- ${term}: ${meaning}`);
}
