// The values in which two states of a thing differ, under labels that a reader knows.
import { diffWordsWithSpace } from 'diff';
import { capitalised } from '../common/text.ts';
import type { Content } from '../graph/item.ts';
import { labelOfPart, partOf, partsIn } from '../graph/merge.ts';
import type { Project } from '../projects/project.ts';

/** A side is absent where the thing did not exist, and empty where it had no such value. */
export interface Value {
  key: string;
  label: string;
  before?: string;
  after?: string;
}

type State<T> = T | null | undefined;

/** Every part of an item that differs, also a field that the template no longer has. */
export function itemValues(
  project: Project | undefined,
  type: string,
  before: State<Content>,
  after: State<Content>,
): Value[] {
  const known = project?.findItemType(type);
  const order = known?.fields.map(({ key }) => `field:${key}`) ?? [];
  const parts = new Set([
    'title',
    'description',
    ...order,
    ...[before, after].flatMap((state) => (state ? partsIn(state) : [])),
  ]);
  parts.delete('archived');
  return [...parts]
    .map((key) => ({
      key,
      label: labelOfPart(known, key),
      before: before ? partOf(before, key) : undefined,
      after: after ? partOf(after, key) : undefined,
    }))
    .filter((value) => (value.before ?? '') !== (value.after ?? ''));
}

const inWords = (key: string) => key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
/** What an entry of a list is known by, so that inserting one does not shift the others. */
const NAMING_KEYS = ['slug', 'key', 'id', 'term', 'value'];

function flattened(value: unknown, path: string[]): [string, string][] {
  const here = (text: string): [string, string][] => (text ? [[capitalised(path.join(' › ')), text]] : []);
  if (typeof value === 'boolean') return here(value ? 'yes' : 'no');
  if (typeof value !== 'object' || value === null) return here(String(value ?? ''));
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => flattened(inner, [...path, inWords(key)]));
  if (value.every((entry) => typeof entry !== 'object')) return here(value.join(', '));
  const names = value.map((entry, at) => NAMING_KEYS.map((key) => entry[key]).find(Boolean) ?? at + 1);
  // The order is a value too: that of a scale is its meaning.
  return [...here(names.join(', ')), ...value.flatMap((entry, at) => flattened(entry, [...path, String(names[at])]))];
}

/** For settings of any shape. */
export function settingValues(before: State<object>, after: State<object>): Value[] {
  const [was, now] = [new Map(flattened(before, [])), new Map(flattened(after, []))];
  return [...new Set([...was.keys(), ...now.keys()])]
    .filter((label) => was.get(label) !== now.get(label))
    .map((label) => ({
      key: label,
      label,
      before: before ? (was.get(label) ?? '') : undefined,
      after: after ? (now.get(label) ?? '') : undefined,
    }));
}

/** A project's configuration, with the template's parts and the context at one level. */
export const configurationValues = (
  before: State<{ name: string; model: object; context: object }>,
  after: typeof before,
): Value[] => {
  const spread = (state: typeof before) => state && { name: state.name, ...state.context, ...state.model };
  return settingValues(spread(before), spread(after));
};

const CONTEXT_CHARACTERS = 120;

/** Beyond this many changed words, a text counts as rewritten. */
const MOST_EDITS = 200;

/** A stretch of both texts, or of only one of them. */
type Stretch = { value: string; added?: boolean; removed?: boolean };

function stretchesOf(before: string, after: string): Stretch[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [was, now] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const between = diffWordsWithSpace(was, now, { maxEditLength: MOST_EDITS }) ?? [
    { value: was, removed: true },
    { value: now, added: true },
  ];
  return [{ value: before.slice(0, head) }, ...between, { value: before.slice(before.length - tail) }];
}

/** Both sides within `most` characters each. What they share goes first, so that the edits stay in view. */
export function excerpt(value: Value, most: number): Value & { shortened?: true } {
  const { before = '', after = '' } = value;
  if (before.length <= most && after.length <= most) return value;
  const margin = Math.min(CONTEXT_CHARACTERS, most >> 3);
  const stretches = stretchesOf(before, after).map(({ value: text, added, removed }) => {
    const isLong = !added && !removed && text.length > 2 * margin;
    return { text: isLong ? `${text.slice(0, margin)} … ${text.slice(text.length - margin)}` : text, added, removed };
  });
  function without(other: 'added' | 'removed'): string {
    const whole = stretches.flatMap((stretch) => (stretch[other] ? [] : stretch.text)).join('');
    return (whole.length > most ? `${whole.slice(0, most)}…` : whole).toWellFormed();
  }
  return {
    ...value,
    before: value.before && without('added'),
    after: value.after && without('removed'),
    shortened: true,
  };
}
