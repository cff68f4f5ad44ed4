// How a file is read, as data. `suggest/` makes a mapping, and `apply/` follows one without guessing.
import { z } from 'zod';
import { Refusal } from '../../common/errors.ts';
import { fold, listed, oneLine, quote, squash } from '../../common/text.ts';
import type { Project } from '../../projects/project.ts';

const column = z.strictObject({
  letter: z.string(),
  /** The last of the columns that continue this one, since a cell's length is limited. */
  through: z.string().optional(),
  header: z.string(),
  /** One of `rolesIn`. */
  role: z.string(),
  reason: z.string().default(''),
  /** What a value, or a range such as 0..10, stands for. In a column of links: what a label before them does. */
  values: z.record(z.string(), z.string()).optional(),
  /** The type of the items that its links name. */
  linksTo: z.string().optional(),
  /** The attribute by which its links name items, if not by their ids. */
  linksBy: z.string().optional(),
  html: z.boolean().optional(),
  /** It cannot have its role yet, and is kept as an extra attribute meanwhile. */
  waiting: z.boolean().optional(),
});

/** What a row does that has no statement of its own: join the row above, be an item beside it, or neither. */
export const CONTINUATIONS = ['joined', 'separate', 'never'] as const;

const sheet = z.strictObject({
  name: z.string(),
  holds: z.enum(['items', 'links', 'nothing']),
  /** Counted from 1, and 0 where there is none. */
  headerRow: z.int().min(0).default(0),
  /** The type of the rows that name none. */
  type: z.string().optional(),
  prefix: z.string().optional(),
  /** The header of the column that identifies rows without an id. */
  key: z.string().optional(),
  /** The header of the field that gives its title to a row without text. */
  titleFrom: z.string().optional(),
  /** Whether it can mark a row as deleted, so that a row without a mark is in use. */
  marksDeleted: z.boolean().optional(),
  continuedRows: z.enum(CONTINUATIONS).default('never'),
  columns: z.array(column).default([]),
});

export const mappingSchema = z.strictObject({
  sheets: z.array(sheet),
  /** The role of each type of ReqIF relation. */
  relations: z.record(z.string(), z.string()).default({}),
});

export type ColumnMapping = z.output<typeof column>;
export type SheetMapping = z.output<typeof sheet>;
export type Mapping = z.output<typeof mappingSchema>;

export const ROW_KINDS = ['item', 'heading', 'continues', 'archived', 'ignore'] as const;
/** A sheet's rows that are no plain items, by their index. They belong to one file, so no mapping holds them. */
export type RowKinds = Map<number, (typeof ROW_KINDS)[number]>;

export const columnFor = (mapping: SheetMapping, role: string): ColumnMapping | undefined =>
  mapping.columns.find((each) => each.role === role);

/** The roles of the columns that every export has, under these very headers. */
export const OWN_ROLES = ['number', 'type', 'title', 'description', 'archived'];

/** `link` and `incoming:link` take their type from the two items. */
export function rolesIn({ structure }: Project): string[] {
  const fields = structure.itemTypes.flatMap((type) => type.fields.map(({ key }) => `field:${key}`));
  const links = structure.linkTypes.flatMap(({ slug }) => [`link:${slug}`, `incoming:${slug}`]);
  const rest = ['link', 'incoming:link', 'from', 'linkType', 'to', 'suspect', 'stamp', 'revision', 'extra', 'ignore'];
  return [...new Set([...OWN_ROLES, ...fields, ...links, ...rest])];
}

/** The role that a person means. A field or a link type needs no more than its name. */
export function roleNamed(project: Project, given: string, subject: string): string {
  const roles = rolesIn(project);
  const byLabel = project.structure.itemTypes.map((type) => project.findField(type, given)?.key).find(Boolean);
  const names = [given, `field:${byLabel ?? given}`, `link:${given}`].map(squash);
  const [role] = roles.includes(given)
    ? [given]
    : names.flatMap((name) => roles.filter((each) => squash(each) === name));
  if (role) return role;
  const choices = `The choices are: ${listed(roles, 80)}; or an item type, for links to such items.`;
  throw new Refusal('invalid_input', `${quote(subject)} cannot be mapped to ${quote(given)}. ${choices}`);
}

export const fieldKeyOf = (role: string): string | undefined => /^field:(.+)/.exec(role)?.[1];

export const fieldOf = ({ structure }: Project, role: string) =>
  structure.itemTypes.flatMap(({ fields }) => fields).find(({ key }) => key === fieldKeyOf(role));

/** Whether a role says what an item is. */
export const isStatement = (role: string): boolean => role === 'title' || role === 'description';

export function linkOf(role: string): { slug?: string; inward: boolean } | undefined {
  const [, way, slug] = /^(link|incoming)(?::(.+))?$/.exec(role) ?? [];
  return way ? { slug: slug === 'link' ? undefined : slug, inward: way === 'incoming' } : undefined;
}

/** Looks values up in a column's table. */
export function meaningsIn({ values = {} }: Pick<ColumnMapping, 'values'>): (value: string) => string | undefined {
  const table = new Map(Object.entries(values).map(([value, meaning]) => [fold(oneLine(value)), meaning]));
  const ranges = [...table].flatMap(([key, meaning]) => {
    const [, low, high] = /^(-?[\d.]*\d)\.\.(-?[\d.]+)$/.exec(key) ?? [];
    return low ? [{ low: Number(low), high: Number(high), meaning }] : [];
  });
  const inRange = (number: number) => ranges.find(({ low, high }) => low <= number && number <= high)?.meaning;
  return (value) => (value && table.size ? (table.get(fold(oneLine(value))) ?? inRange(Number(value))) : undefined);
}

/** For a refusal: what was taken as each table's header. */
export function headersFound(sheets: SheetMapping[]): string {
  const lines = sheets.flatMap(({ name, headerRow, columns }) => {
    const found = headerRow ? `The header is row ${headerRow}` : 'No header row was found';
    const headers = columns.map(({ letter, header }) => `${letter} ${quote(header)}`);
    return headers.length ? `${found}${name && ` in ${quote(name)}`}: ${listed(headers, 40)}.` : [];
  });
  return [...lines, 'If that is wrong, name the row with --header-row, or the separator with --delimiter.'].join('\n');
}
