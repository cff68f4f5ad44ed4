// What every format is read into, before any of it is matched to a project.
import { Refusal } from '../../common/errors.ts';
import type { Origin } from '../../graph/item.ts';

export const LIMITS = {
  fileBytes: 400 * 1024 * 1024,
  unpackedBytes: 500 * 1024 * 1024,
  rows: 500_000,
  columns: 16_384,
  /** Of a workbook, counting each row up to its last value. */
  cells: 50_000_000,
  nesting: 200,
  memoryMb: 2048,
};

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1024 / 1024)} MB`;

export const tooLarge = (what: string, way = 'Split it into several files.'): Refusal =>
  new Refusal('too_large', `${what} ${way}`);

export const fileTooLarge = (): Refusal =>
  tooLarge(`The file is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`);

/** The ReqIF attribute that makes an object a heading. */
export const CHAPTER = 'ReqIF.ChapterName';

export interface Sheet {
  /** Empty for a CSV file. */
  name: string;
  /** Rows differ in length: a cell past the end of its row is empty. */
  rows: string[][];
  hidden?: boolean;
  /** By column, the rows whose cell is merged with the one above, and repeats it. */
  merged?: Map<number, Set<number>>;
  /** By column, the rows whose whole cell is struck out. Its text is not marked as deleted. */
  struck?: Map<number, Set<number>>;
  /** For ReqIF, where the first row is known to be the header: each later row's object. */
  objects?: { identifier: string; origin: Origin }[];
  /** For ReqIF: the headers of the attributes that hold text, rather than a date or a choice. */
  textual?: string[];
}

/** A ReqIF relation, between objects named by their identifiers. */
export interface Relation {
  identifier: string;
  type: string;
  source?: string;
  target?: string;
  origin: Origin;
}

export interface Workbook {
  sheets: Sheet[];
  relations: Relation[];
  /** The identifiers of the ReqIF objects that became section names rather than items. */
  headings: string[];
  warnings: string[];
}

export interface ReadOptions {
  fileName: string;
  encoding?: string;
  delimiter?: string;
}

export const workbookOf = (sheets: Sheet[], warnings: string[] = []): Workbook => ({
  sheets,
  relations: [],
  headings: [],
  warnings,
});
