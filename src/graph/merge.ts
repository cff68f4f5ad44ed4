// Merges a text that was edited elsewhere into an item, part by part, against what that text started from.
import { capitalised, fold } from '../common/text.ts';
import type { ItemType } from '../projects/template-schema.ts';
import type { Edit } from './content.ts';
import type { Content } from './item.ts';

/** Values by part: `title`, `description`, `archived` ("yes" or empty), `field:KEY` or `extra:NAME`. */
export type Parts = Map<string, string>;

function split(part: string): [kind: string, name?: string] {
  const at = part.indexOf(':');
  return at < 0 ? [part] : [part.slice(0, at), part.slice(at + 1)];
}

export function partOf(content: Content, part: string): string {
  const [kind, name = ''] = split(part);
  if (kind === 'title' || kind === 'description') return content[kind];
  if (kind === 'archived') return content.archived ? 'yes' : '';
  const record = kind === 'field' ? content.fields : content.extra;
  return Object.hasOwn(record, name) ? (record[name] as string) : '';
}

export const partsIn = (content: Content): string[] => [
  ...['title', 'description', 'archived'],
  ...Object.keys(content.fields).map((key) => `field:${key}`),
  ...Object.keys(content.extra).map((name) => `extra:${name}`),
];

export function labelOfPart(type: ItemType | undefined, part: string): string {
  const [kind, name] = split(part);
  if (kind === 'field') return type?.fields.find(({ key }) => key === name)?.label ?? (name as string);
  return name ?? capitalised(kind);
}

export function editOf(parts: Parts): Edit {
  const all = [...parts];
  const ofKind = (kind: string) =>
    Object.fromEntries(all.filter(([part]) => part.startsWith(kind)).map(([part, value]) => [split(part)[1], value]));
  return {
    title: parts.get('title'),
    description: parts.get('description'),
    archived: parts.has('archived') ? parts.get('archived') === 'yes' : undefined,
    fields: ofKind('field'),
    extra: ofKind('extra'),
  };
}

/** An attribute's name in other letter case is still the one that the item has. */
export function spelledAsIn(content: Content, parts: Parts): Parts {
  const unnamed = partsIn(content).filter((part) => part.startsWith('extra:') && !parts.has(part));
  if (unnamed.length === 0) return parts;
  const spellings = new Map(unnamed.map((part) => [fold(part), part]));
  return new Map(
    [...parts].map(([part, value]) => [(!partOf(content, part) && spellings.get(fold(part))) || part, value]),
  );
}

export interface Merge {
  /** What only they changed. */
  taken: Parts;
  /** What both changed, and not to the same. */
  contested: Parts;
  /** Whether they still hold something that has since been changed here. */
  isBehind: boolean;
}

/** What a part of theirs may have started from. */
export interface Bases {
  /** If they hold one of these, they did not change it. */
  known: string[];
  /** If we hold this, we did not. */
  last?: string;
  /** If they hold one of these, they may have started from it rather than changed it. */
  doubtful?: string[];
}

export function merge(ours: Content, theirs: Parts, basesOf: (part: string) => Bases): Merge {
  const result: Merge = { taken: new Map(), contested: new Map(), isBehind: false };
  for (const [part, value] of theirs) {
    const present = partOf(ours, part);
    if (value === present) continue;
    const { known, last, doubtful } = basesOf(part);
    if (known.includes(value)) result.isBehind = true;
    else (present === last && !doubtful?.includes(value) ? result.taken : result.contested).set(part, value);
  }
  return result;
}
