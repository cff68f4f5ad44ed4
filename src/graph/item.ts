import { clip, oneLine, sha256 } from '../common/text.ts';
import type { Project } from '../projects/project.ts';
import type { ItemType } from '../projects/template-schema.ts';

export interface Content {
  title: string;
  description: string;
  fields: Record<string, string>;
  /** Imported data that fits no field. */
  extra: Record<string, string>;
  archived: boolean;
}

/** What identifies an item or a link in the tool it came from, kept so that an export updates it there. */
export type Origin = Record<string, unknown>;

export interface Item extends Content {
  id: string;
  number: string;
  type: string;
  revision: number;
  fingerprint: string;
  importedRevision: number | null;
  origin: Origin | null;
}

export interface Link {
  fromId: string;
  type: string;
  toId: string;
  fingerprint: string;
  toRevision: number;
  /** Why it was made, where someone said. */
  rationale: string | null;
  origin: Origin | null;
}

/** The graph as it is, or as a plan would leave it. */
export interface GraphView {
  readonly project: Project;
  item(id: string): Item;
  linksFrom(id: string): readonly Link[];
  linksTo(id: string): readonly Link[];
}

export const MAX_ITEM_LENGTH = 500_000;
export const MAX_TITLE_LENGTH = 2000;
export const MAX_NUMBER_LENGTH = 120;

export const contentOf = ({ title, description, fields, extra, archived }: Content): Content => ({
  title,
  description,
  fields,
  extra,
  archived,
});

/** What to call an item in a list: many imported items have only a description. */
export const labelOf = (item: Pick<Content, 'title' | 'description'>): string =>
  clip(oneLine(item.title || item.description.slice(0, 400)), 160);

/** The text that an item's authors wrote, leaving out extra attributes. */
export const textsOf = (item: Pick<Content, 'title' | 'description' | 'fields'>): string[] => [
  item.title,
  item.description,
  ...Object.values(item.fields),
];

/** A digest of what dependent items rely on. Spacing does not count, nor fields that the template exempts. */
export function fingerprintOf(type: ItemType, { title, description, fields }: Content): string {
  const relied = type.fields.filter((field) => field.makesSuspect && fields[field.key]).map((field) => field.key);
  const parts = [title, description, ...relied.sort().map((key) => `${key}=${fields[key]}`)];
  return sha256(parts.map(oneLine).join('\n')).slice(0, 20);
}

/** The fingerprint that an item has after an edit. Changing which fields count makes no link suspect by itself. */
export function fingerprintAfter(type: ItemType, item: Item, edited: Content): string {
  const [before, after] = [fingerprintOf(type, item), fingerprintOf(type, edited)];
  if (before === after) return item.fingerprint;
  if (before === item.fingerprint) return after;
  // Its links hold digests of other fields than count today, and the new text could match one of those by chance.
  return sha256(`${after} ${item.id} ${item.revision}`).slice(0, 20);
}

/** Whether a link counts for coverage: it is typed, and neither end is archived. */
export const counts = (view: GraphView, link: Link): boolean =>
  !view.project.linkType(link.type).general && !view.item(link.fromId).archived && !view.item(link.toId).archived;

export const isSuspect = (view: GraphView, link: Link): boolean =>
  link.fingerprint !== view.item(link.toId).fingerprint && counts(view, link);

export function findLink(view: GraphView, fromId: string, type: string, toId: string): Link | undefined {
  const [outgoing, incoming] = [view.linksFrom(fromId), view.linksTo(toId)];
  const shorter = outgoing.length < incoming.length ? outgoing : incoming;
  return shorter.find((link) => link.fromId === fromId && link.toId === toId && link.type === type);
}

export const linkKey = ({ fromId, type, toId }: Pick<Link, 'fromId' | 'type' | 'toId'>): string =>
  `${fromId} ${type} ${toId}`;

export const linksOf = (view: GraphView, id: string): Link[] => [...view.linksFrom(id), ...view.linksTo(id)];

export const otherEnd = (view: GraphView, link: Link, id: string): Item =>
  view.item(link.fromId === id ? link.toId : link.fromId);

export const linkText = (view: GraphView, link: Pick<Link, 'fromId' | 'type' | 'toId'>): string =>
  `${view.item(link.fromId).number} ${link.type} ${view.item(link.toId).number}`;
