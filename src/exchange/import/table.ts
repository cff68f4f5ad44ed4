// A table found in a sheet, whose columns have been given their roles.
import { clip, oneLine, quote } from '../../common/text.ts';
import { storable } from '../../common/validation.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Project } from '../../projects/project.ts';
import type { Sheet } from '../read/workbook.ts';
import type { Core, Role } from './headers.ts';
import type { ImportOptions, Mapping } from './options.ts';

export interface Column {
  header: string;
  role: Role;
  /** The key of the scale field that the column is for, where its values could not be converted. */
  unconverted?: string;
  /** The column's value in a row, after any value mapping. */
  read(cells: string[]): string;
}

export interface Row {
  place: string;
  cells: string[];
  object?: NonNullable<Sheet['objects']>[number];
}

export interface Table {
  sheet: Sheet;
  holds: 'items' | 'links';
  /** The type of the rows that name none. */
  type?: string;
  columns: Column[];
  rows: Row[];
}

export interface Reading {
  project: Project;
  /** The project before the import. */
  graph: Graph;
  options: ImportOptions;
  mapping: Mapping;
  warn(message: string): void;
}

/** Heads the sheets that an export adds for people to read. */
export const REPORT_BANNER = 'Tracegate report';
/** Ends the header of a column that continues the one before it, since a cell's length is limited. */
export const CONTINUED = ' (continued)';

/** A cell as it is compared with stored text. */
export const plain = (text: string | null | undefined): string => oneLine(storable(text ?? ''));

/** The title of an item whose table has none, taken from one of its fields. */
export const borrowedTitle = (value: string): string => clip(plain(value), 200);

export const isYes = (value: string): boolean => /^(true|yes|y|x|1)$/i.test(value);

export const columnFor = (table: Pick<Table, 'columns'>, kind: Core): Column | undefined =>
  table.columns.find(({ role }) => role.kind === kind);

export const inSheet = ({ name, objects }: Sheet): string =>
  name ? `${objects ? 'Object type' : 'Sheet'} ${quote(name)}: ` : '';

export const separatorHint = ({ name }: Sheet): string =>
  name ? '' : ' If the cells were split wrongly, name the separator with --delimiter.';
