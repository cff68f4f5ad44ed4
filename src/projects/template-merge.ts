// Compares and merges templates part by part. A part is an entry of a list (a rule, an action, a field), or one key
// of such an entry or of the risk section. Anything deeper, such as a condition or the matrix, goes as a whole.
import { canonicalJson } from '../audit/append.ts';
import type { RiskScheme, Template } from './template-schema.ts';

export interface PartChange {
  /** As in `['actions', 'analyze-risks', 'instructions']`. */
  path: string[];
  /** Either is missing where a part is added or removed. */
  before: unknown;
  after: unknown;
}

/** The last step in the path of a list's order, which is a part too. */
export const ORDER = '(order)';

/** The lists whose entries are parts, and what names an entry. */
const NAMED_BY: Record<string, string> = {
  itemTypes: 'slug',
  fields: 'key',
  linkTypes: 'slug',
  rules: 'id',
  actions: 'slug',
};

/** What a value is made of, unless it goes as a whole. Odd steps of a path are keys, and even ones are entries. */
function childrenOf(path: string[], value: unknown): Map<string, unknown> | undefined {
  if (typeof value !== 'object' || value === null || (path[0] === 'risk' && path.length > 1)) return undefined;
  if (path.length % 2 === 0 || path[0] === 'risk') return new Map(Object.entries(value));
  const key = NAMED_BY[path.at(-1) as string];
  return key && Array.isArray(value) ? new Map(value.map((entry) => [entry[key], entry])) : undefined;
}

export const isMatrix = (path: string[]): boolean => path.join() === 'risk,acceptable';

export const acceptableCells = (matrix: unknown): string[] =>
  Object.entries(matrix as RiskScheme['acceptable']).flatMap(([severity, row]) =>
    row.map((probability) => `${severity} and ${probability}`),
  );

/** The matrix is a set of cells, however it is listed. */
const comparable = (path: string[], value: unknown) =>
  canonicalJson(isMatrix(path) ? acceptableCells(value).sort() : value);

const same = (path: string[], a: unknown, b: unknown) => comparable(path, a) === comparable(path, b);

type Take = (change: PartChange) => boolean;

/** The keys of `leading` in their order, and each other key of `other` at the place that it has there. */
function interleaved(leading: string[], other: string[]): string[] {
  const keys = [...leading];
  for (const [at, key] of other.entries())
    if (!keys.includes(key)) keys.splice(keys.indexOf(other[at - 1] ?? '') + 1, 0, key);
  return keys;
}

function keysInOrder(path: string[], ours: string[], theirs: string[], take: Take): string[] {
  const [before, after] = [ours.filter((key) => theirs.includes(key)), theirs.filter((key) => ours.includes(key))];
  // A project lists its actions in an order of its own.
  const reordered = path[0] !== 'actions' && before.join() !== after.join();
  return reordered && take({ path: [...path, ORDER], before, after })
    ? interleaved(theirs, ours)
    : interleaved(ours, theirs);
}

function merge(path: string[], ours: unknown, theirs: unknown, take: Take): unknown {
  if (same(path, ours, theirs)) return ours;
  const [mine, other] = [childrenOf(path, ours), childrenOf(path, theirs)];
  if (!mine || !other) return take({ path, before: ours, after: theirs }) ? theirs : ours;
  const isList = Array.isArray(ours);
  const keys = isList
    ? keysInOrder(path, [...mine.keys()], [...other.keys()], take)
    : interleaved([...mine.keys()], [...other.keys()]);
  const parts = keys
    .map((key) => [key, merge([...path, key], mine.get(key), other.get(key), take)] as const)
    .filter(([, value]) => value !== undefined);
  return isList ? parts.map(([, value]) => value) : Object.fromEntries(parts);
}

/** `ours`, with the parts of `theirs` that `take` chooses. The result may refer to what it lacks, so check it. */
export const mergeTemplates = (ours: Template, theirs: Template, take: Take): Template =>
  merge([], ours, theirs, take) as Template;

export function changesBetween(ours: Template, theirs: Template): PartChange[] {
  const changes: PartChange[] = [];
  mergeTemplates(ours, theirs, (change) => {
    changes.push(change);
    return false;
  });
  return changes;
}

/** Whether two parts are the same, or one lies inside the other. */
export const overlap = (a: PartChange, b: PartChange): boolean =>
  a.path.slice(0, b.path.length).every((step, at) => step === b.path[at]);
