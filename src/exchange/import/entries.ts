// Turns a table's rows into the items and links that they describe.
import { Refusal } from '../../common/errors.ts';
import { clip, listed, oneLine, plural, quote } from '../../common/text.ts';
import type { Edit } from '../../graph/content.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Origin } from '../../graph/item.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import type { Role } from './headers.ts';
import { sameName } from './options.ts';
import { convertScales } from './scales.ts';
import { type Column, columnFor, inSheet, type Reading, type Row, type Table } from './table.ts';

export interface ItemEntry {
  place: string;
  number?: string;
  type: string;
  edit: Edit;
  revision?: number;
  /** The column that identifies the row, where `--key` names one. */
  key?: { column: Column; value: string };
  origin?: Origin;
  links: { role: Extract<Role, { kind: 'link' }>; cell: string }[];
  /** The item's suspect links, each as "linkType number". */
  suspect: string[];
  /** The item that the row turned out to be, once planned. */
  itemId?: string;
}

export const isYes = (value: string): boolean => /^(true|yes|y|x|1)$/i.test(value);
const isYesOrNo = (value: string) => isYes(value) || /^(false|no|n|0|)$/i.test(value);

const asExtra = (column: Column) => {
  column.role = { kind: 'extra', name: column.header, asked: false };
};

/** Some headers mean what we think only if the values agree: a "Type" may hold "Functional", and a "Revision" "B". */
function checkRolesAgainstValues({ project }: Reading, table: Table, isItem: (reference: string) => boolean): void {
  const exported = columnFor(table, 'type') !== undefined;
  for (const column of table.columns) {
    const { role } = column;
    const values = () => table.rows.map(({ cells }) => column.read(cells)).filter(Boolean);
    if ('rank' in role && role.rank < 0) continue;
    if (role.kind === 'type' && values().length > 0 && !values().some((value) => project.findItemType(value)))
      asExtra(column);
    if (role.kind === 'revision' && !(exported && values().every((value) => /^\d+$/.test(value)))) asExtra(column);
    if (role.kind === 'archived' && !values().every(isYesOrNo)) asExtra(column);
    if (role.kind === 'suspect' && !exported) asExtra(column);
    if (
      role.kind === 'description' &&
      columnFor(table, 'title') &&
      /^req/i.test(column.header) &&
      values().length > 0 &&
      values().every(isItem)
    ) {
      column.role = { kind: 'link', inward: false, sure: true };
    }
    // A "Verified by" may hold a person's name.
    const namesAnItem = (value: string) =>
      [value, ...value.split(/[\s;,|/]+/)].some(isItem) || (role.kind === 'link' && role.sure && /\d/.test(value));
    if (role.kind === 'link' && values().length > 0 && !values().some(namesAnItem)) asExtra(column);
  }
}

function typeOfRow(
  { project, options }: Reading,
  table: Table,
  row: Row,
  known: string | undefined,
): ItemType | Refusal {
  const column = columnFor(table, 'type');
  const named = column?.read(row.cells);
  const type = project.findItemType(named || table.type || known || '');
  if (type) return type;
  const choices = `The types are: ${listed(project.model.itemTypes.map(({ slug }) => slug))}.`;
  if (named) {
    return new Refusal(
      'unknown_type',
      `${quote(named)} is not an item type. ${choices} Map it with --map '${column?.header}:${named}=TYPE'${options.type ? `, or keep the column with --map '${column?.header}=extra'` : ''}.`,
    );
  }
  const other = table.columns.find(({ header }) => sameName(header, 'type'))?.read(row.cells);
  return new Refusal(
    'unknown_type',
    `${other ? `${quote(other)} is not an item type` : 'The item has no type'}. Say which with --type. ${choices}`,
  );
}

export interface Outcome {
  entries: ItemEntry[];
  problems: string[];
}

export function itemEntries(
  reading: Reading,
  graph: Graph,
  table: Table,
  isItem: (reference: string) => boolean,
  outcome: Outcome,
): void {
  const { project, options, warn } = reading;
  checkRolesAgainstValues(reading, table, isItem);
  const fieldOf = ({ role }: Column, types = project.model.itemTypes) =>
    role.kind === 'field' ? types.flatMap((type) => type.fields).find((field) => field.key === role.key) : undefined;
  convertScales(reading, table, fieldOf);
  const keyColumn = options.key ? table.columns.find(({ header }) => sameName(header, options.key ?? '')) : undefined;
  if (options.key && !keyColumn) {
    throw new Refusal(
      'invalid_input',
      `${inSheet(table.sheet)}--key ${quote(options.key)} is not a column. The columns are: ${listed(table.columns.map(({ header }) => quote(header)))}.`,
    );
  }
  const numberColumn = columnFor(table, 'number');
  // A hazard analysis may have no title at all. Its first text field then names a new item.
  const namer =
    columnFor(table, 'title') || columnFor(table, 'description')
      ? undefined
      : table.columns.find((column) => [fieldOf(column)].some((field) => field && !project.choicesOf(field)));
  const misfits = new Map<Column, { place: string; value: string }[]>();

  for (const row of table.rows) {
    const { place, cells, object } = row;
    const written = numberColumn?.read(cells);
    const number = written ? (options.prefix ?? '') + written : undefined;
    const hasText = table.columns.some(
      (column) => ['title', 'description'].includes(column.role.kind) && column.read(cells),
    );
    const existing = number ? graph.numbered(number) : undefined;
    const fallbackTitle =
      existing || hasText ? undefined : (object?.identifier ?? clip(oneLine(namer?.read(cells) ?? ''), 200));
    if (!hasText && !existing && !keyColumn && !fallbackTitle) {
      warn(
        `${place} was skipped: it has no title or description${written ? `, and ${quote(written)} is not an existing item` : ''}.`,
      );
      continue;
    }
    const type = typeOfRow(reading, table, row, existing?.type);
    if (type instanceof Refusal) {
      outcome.problems.push(`${place}: ${type.message}`);
      continue;
    }
    const [fields, extra] = [new Map<string, string | null>(), new Map<string, string | null>()];
    const edit: Edit = {};
    const entry: ItemEntry = { place, number, type: type.slug, edit, origin: object?.origin, links: [], suspect: [] };
    for (const column of table.columns) {
      const { role, header } = column;
      const value = column.read(cells);
      if (column === keyColumn) entry.key = { column, value };
      if (role.kind === 'title' || role.kind === 'description') edit[role.kind] = value;
      else if (role.kind === 'revision' && value) entry.revision = Number(value);
      else if (role.kind === 'archived') edit.archived = isYes(value);
      else if (role.kind === 'suspect') entry.suspect = value.split('\n');
      else if (role.kind === 'link' && value) entry.links.push({ role, cell: value });
      else if (role.kind === 'extra' && (value || !extra.has(role.name))) extra.set(role.name, value);
      else if (role.kind === 'field') {
        const field = fieldOf(column, [type]);
        const fitting = field && value ? project.fieldValue(field, value) : undefined;
        if (field) fields.set(field.key, fitting ?? null);
        if (!extra.get(header)) extra.set(header, fitting ? null : value);
        if (value && !fitting && !misfits.get(column)?.push({ place, value })) misfits.set(column, [{ place, value }]);
      }
    }
    if (fallbackTitle) edit.title = fallbackTitle;
    for (const { header, unconverted } of table.columns) {
      if (!unconverted || !existing?.fields[unconverted] || Object.hasOwn(existing.extra, header)) continue;
      outcome.problems.push(
        `${place}: ${existing.number} has a ${unconverted}, which would go stale, since column ${quote(header)} is not all on the scale. Correct or --map its values, or --map '${header}=ignore'.`,
      );
    }
    Object.assign(edit, { fields: Object.fromEntries(fields), extra: Object.fromEntries(extra) });
    if (numberColumn && !written && !object && !keyColumn)
      warn(`${place} has no ${numberColumn.header}, so it is known by its text and numbered by Tracegate.`);
    outcome.entries.push(entry);
  }

  for (const [column, all] of misfits) {
    const examples = all.slice(0, 3).map(({ place, value }) => `${quote(value)} (${place})`);
    warn(
      `Column ${quote(column.header)}: ${plural(all.length, 'value')} that the item's fields cannot hold kept as an extra attribute, such as ${examples.join(', ')}. --map '${column.header}:value=choice' converts one.`,
    );
  }
  const unmatched = table.columns
    .filter(({ role }) => role.kind === 'extra' && !role.asked)
    .map(({ header }) => quote(header));
  if (unmatched.length)
    warn(`${inSheet(table.sheet)}Kept as extra attributes, since they match no field: ${listed(unmatched, 500)}.`);
}
