// Turns a table's rows into the items and links that they describe.
import { Refusal } from '../../common/errors.ts';
import { addTo } from '../../common/lists.ts';
import { fold, listed, plural, quote } from '../../common/text.ts';
import type { Edit } from '../../graph/content.ts';
import type { Item, Origin } from '../../graph/item.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import type { Role } from './headers.ts';
import { sameName } from './options.ts';
import { checkRolesAgainstValues } from './roles-by-values.ts';
import { convertScales } from './scales.ts';
import { borrowedTitle, type Column, columnFor, inSheet, isYes, type Reading, type Row, type Table } from './table.ts';

export interface ItemEntry {
  place: string;
  number?: string;
  type: string;
  edit: Edit;
  revision?: number;
  /** The column that identifies the row, where `--key` names one. */
  key?: { column: Column; value: string };
  origin?: Origin;
  /** The row's link cells. For an existing item, the empty ones too. */
  links: { role: Extract<Role, { kind: 'link' }>; cell: string }[];
  /** The item's suspect links, each as "linkType number". */
  suspect: string[];
  /** The item that the row turned out to be, once planned. */
  itemId?: string;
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

/** A header in other letter case is still the attribute that the item has. */
function spelledAs(existing: Item | undefined, extra: Map<string, string | null>): Edit['extra'] {
  const stored = Object.keys(existing?.extra ?? {});
  const unnamed = stored.filter((name) => !extra.has(name));
  const spelled = (name: string) =>
    stored.includes(name) ? name : (unnamed.find((other) => fold(other) === fold(name)) ?? name);
  return Object.fromEntries(unnamed.length ? [...extra].map(([name, value]) => [spelled(name), value]) : extra);
}

export interface Outcome {
  entries: ItemEntry[];
  problems: string[];
}

export function itemEntries(
  reading: Reading,
  table: Table,
  isItem: (reference: string) => boolean,
  outcome: Outcome,
): void {
  const { project, graph, options, warn } = reading;
  checkRolesAgainstValues(reading, table, isItem);
  const fieldOf = ({ role }: Column, types = project.model.itemTypes) =>
    role.kind === 'field' ? types.flatMap((type) => type.fields).find((field) => field.key === role.key) : undefined;
  const keyColumn = options.key ? table.columns.find(({ header }) => sameName(header, options.key ?? '')) : undefined;
  if (options.key && !keyColumn) {
    throw new Refusal(
      'invalid_input',
      `${inSheet(table.sheet)}--key ${quote(options.key)} is not a column. The columns are: ${listed(table.columns.map(({ header }) => quote(header)))}.`,
    );
  }
  const numberColumn = columnFor(table, 'number');
  const numberOf = ({ cells }: Row) => numberColumn?.read(cells) && (options.prefix ?? '') + numberColumn.read(cells);
  const itemOf = (row: Row) => graph.numbered(numberOf(row) ?? '');
  const texts = table.columns.filter(({ role }) => role.kind === 'title' || role.kind === 'description');
  const hasText = ({ cells }: Row) => texts.some(({ read }) => read(cells));

  // A hazard analysis may have no title at all. The first of the type's text fields then lends one.
  const lenders = (texts.length ? [] : project.model.itemTypes.flatMap((type) => type.fields))
    .filter((field) => !project.choicesOf(field))
    .flatMap((field) =>
      table.columns.filter((column) => fieldOf(column) === field).map(({ read }) => ({ field, read })),
    );
  const lentTo = ({ cells }: Row) => lenders.map(({ read }) => read(cells)).find(Boolean);

  /** A borrowed title follows its field, until someone gives the item a title of its own. */
  function titleFor(row: Row, existing?: Item): string {
    if (!existing) return row.object?.identifier ?? borrowedTitle(lentTo(row) ?? '');
    const lender = lenders.find(
      ({ field }) => existing.title && existing.title === borrowedTitle(existing.fields[field.key] ?? ''),
    );
    return borrowedTitle(lender?.read(row.cells) ?? '');
  }

  const rows = table.rows.filter((row) => {
    if (hasText(row) || itemOf(row) || keyColumn || row.object || lentTo(row)) return true;
    const unknown = numberOf(row) ? `, and ${quote(numberOf(row) ?? '')} is not an existing item` : '';
    warn(`${row.place} was skipped: it has no title or description${unknown}.`);
    return false;
  });
  convertScales(reading, { ...table, rows }, { fieldOf, itemOf });
  const misfits = new Map<Column, { place: string; value: string }[]>();

  for (const row of rows) {
    const { place, cells, object } = row;
    const [number, existing] = [numberOf(row) || undefined, itemOf(row)];
    const fallbackTitle = hasText(row) ? undefined : titleFor(row, existing);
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
      else if (role.kind === 'link' && (value || existing)) entry.links.push({ role, cell: value });
      else if (role.kind === 'extra' && (value || !extra.has(role.name))) extra.set(role.name, value);
      else if (role.kind === 'field') {
        const field = fieldOf(column, [type]);
        const fitting = field && value ? project.fieldValue(field, value) : undefined;
        if (field) fields.set(field.key, fitting ?? null);
        if (!extra.get(header)) extra.set(header, fitting ? null : value);
        if (value && !fitting) addTo(misfits, column, { place, value });
      }
    }
    if (fallbackTitle) edit.title = fallbackTitle;
    for (const { header, unconverted } of table.columns) {
      if (!unconverted || !existing?.fields[unconverted] || Object.hasOwn(existing.extra, header)) continue;
      outcome.problems.push(
        `${place}: ${existing.number} has a ${unconverted}, which would go stale, since column ${quote(header)} is not all on the scale. Correct or --map its values, or --map '${header}=ignore'.`,
      );
    }
    Object.assign(edit, { fields: Object.fromEntries(fields), extra: spelledAs(existing, extra) });
    if (numberColumn && !number && !object && !keyColumn)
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
