import { Refusal } from '../common/errors.ts';
import { listed, quote } from '../common/text.ts';
import { storable } from '../common/validation.ts';
import type { Project } from '../projects/project.ts';
import type { ItemType } from '../projects/template-schema.ts';
import { type Content, MAX_ITEM_LENGTH, MAX_TITLE_LENGTH, textsOf } from './item.ts';

/** A change to an item's content. What it leaves out stays; null or empty text clears. */
export interface Edit {
  title?: string;
  description?: string;
  fields?: Record<string, string | null>;
  extra?: Record<string, string | null>;
  archived?: boolean;
}

export const NO_CONTENT: Content = { title: '', description: '', fields: {}, extra: {}, archived: false };

function text(value: string): string {
  if (value.includes('\0')) throw new Refusal('invalid_field', 'Text may not contain a NUL character. Remove it.');
  return storable(value);
}

/** Fields under the keys and in the spelling that the type gives them. */
export function checkedFields(project: Project, type: ItemType, fields: Record<string, string | null>) {
  const checked: Record<string, string | null> = {};
  for (const [name, given] of Object.entries(fields)) {
    const field = project.findField(type, name);
    if (!field) {
      const known = listed(type.fields.map(({ key }) => key));
      throw new Refusal('invalid_field', `A ${type.slug} has no field ${quote(name)}. Its fields are: ${known}.`);
    }
    const value = text(given ?? '');
    const spelled = value ? project.fieldValue(field, value) : null;
    if (spelled === undefined) {
      const choices = listed(project.choicesOf(field) ?? [], 50);
      throw new Refusal('invalid_field', `${field.key} cannot be ${quote(value)}. Its choices are: ${choices}.`);
    }
    checked[field.key] = spelled;
  }
  return checked;
}

function merged(base: Record<string, string>, changes: Record<string, string | null> = {}): Record<string, string> {
  const entries = new Map(Object.entries(base));
  for (const [key, given] of Object.entries(changes)) {
    const value = text(given ?? '');
    if (value) entries.set(text(key), value);
    else entries.delete(text(key));
  }
  return Object.fromEntries(entries);
}

export function edited(project: Project, type: ItemType, base: Content, edit: Edit): Content {
  const content = {
    title: text(edit.title ?? base.title),
    description: text(edit.description ?? base.description),
    fields: merged(base.fields, checkedFields(project, type, edit.fields ?? {})),
    extra: merged(base.extra, edit.extra),
    archived: edit.archived ?? base.archived,
  };
  if (!content.title && !content.description) {
    throw new Refusal('invalid_field', 'An item needs a title or a description.');
  }
  if (content.title.length > MAX_TITLE_LENGTH) {
    throw new Refusal(
      'too_large',
      `A title holds at most ${MAX_TITLE_LENGTH} characters. Put the rest in the description.`,
    );
  }
  const length = [...textsOf(content), ...Object.entries(content.extra).flat()].reduce(
    (sum, part) => sum + part.length,
    0,
  );
  if (length > MAX_ITEM_LENGTH) {
    throw new Refusal(
      'too_large',
      `An item holds at most ${MAX_ITEM_LENGTH} characters, and this has ${length}. Split it.`,
    );
  }
  return content;
}

function sameRecord(a: Record<string, string>, b: Record<string, string>): boolean {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}

export const sameContent = (a: Content, b: Content): boolean =>
  a.title === b.title &&
  a.description === b.description &&
  a.archived === b.archived &&
  sameRecord(a.fields, b.fields) &&
  sameRecord(a.extra, b.extra);

export interface Part {
  key: string;
  label: string;
  kind: 'text' | 'field' | 'extra';
  value: string;
}

/** An item's content as labelled parts in reading order, empty ones included. */
export function partsOf(type: ItemType, content: Omit<Content, 'archived'>): Part[] {
  const extras = Object.entries(content.extra).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    { key: 'title', label: 'Title', kind: 'text', value: content.title },
    { key: 'description', label: 'Description', kind: 'text', value: content.description },
    ...type.fields.map(({ key, label }): Part => ({ key, label, kind: 'field', value: content.fields[key] ?? '' })),
    ...extras.map(([key, value]): Part => ({ key, label: key, kind: 'extra', value })),
  ];
}

export interface Difference {
  key: string;
  label: string;
  before: string;
  after: string;
}

export function differences(type: ItemType, before: Content, after: Content): Difference[] {
  const blanks = Object.fromEntries(Object.keys({ ...before.extra, ...after.extra }).map((key) => [key, '']));
  const parts = (content: Content) => partsOf(type, { ...content, extra: { ...blanks, ...content.extra } });
  const former = parts(before);
  return parts(after)
    .map(({ key, label, value }, index) => ({ key, label, before: former[index]?.value ?? '', after: value }))
    .filter((part) => part.before !== part.after);
}
