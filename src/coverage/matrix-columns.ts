// The trace matrix's columns, and which of them hang from which. Both follow from the template's links and rules.
import type { Project } from '../projects/project.ts';
import type { Condition, ItemType } from '../projects/template-schema.ts';

/** Whether a link to or from an item of `type` would go towards meeting the condition. */
export function asksFor(project: Project, condition: Condition, type: string): boolean {
  if ('incoming' in condition) return project.linkType(condition.incoming).from.includes(type);
  if ('outgoing' in condition) return project.linkType(condition.outgoing).to.includes(type);
  const parts = 'any' in condition ? condition.any : 'all' in condition ? condition.all : [];
  return parts.some((part) => asksFor(project, part, type));
}

const canLink = ({ structure }: Project, fromType: string, toType: string) =>
  structure.linkTypes.some(({ from, to }) => from.includes(fromType) && to.includes(toType));

/** Whether a rule wants items of type `owner` to have dependents of `type`. */
const wants = (project: Project, owner: string, type: string) =>
  canLink(project, type, owner) &&
  project.structure.rules.some((rule) => rule.type === owner && asksFor(project, rule.require, type));

/** The template's columns. One that other columns hang from comes second, so that each of its items has a row. */
export function columnTypes(project: Project): string[] {
  const [root, ...later] = project.structure.traceMatrix;
  if (!root) return [];
  const subject = later.find(
    (type) => canLink(project, type, root) && later.some((other) => other !== type && wants(project, type, other)),
  );
  return subject ? [root, subject, ...later.filter((type) => type !== subject)] : [root, ...later];
}

export const matrixColumns = (project: Project): ItemType[] =>
  columnTypes(project).map((slug) => project.itemType(slug));

/** The earlier column that a column hangs from: one with a rule that wants it, or else one that it can link to. */
export function ownerColumn(project: Project, types: string[], column: number): number {
  const earlier = [1, ...types.keys()].filter((other) => other < column);
  const first = (test: (owner: string, type: string) => boolean) =>
    earlier.find((other) => test(types[other] ?? '', types[column] ?? ''));
  return (
    first((owner, type) => wants(project, owner, type)) ?? first((owner, type) => canLink(project, type, owner)) ?? 1
  );
}
