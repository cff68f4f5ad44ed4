// What the steps of a suggestion share.
import type { Graph } from '../../../graph/graph.ts';
import type { ImportOptions, Question, Rules } from '../../answers.ts';
import type { Sheet } from '../../read/workbook.ts';
import type { Row } from '../apply/rows.ts';
import type { ColumnMapping, RowKinds, SheetMapping } from '../mapping.ts';
import type { Guess, Setting } from './headers.ts';

/** A sheet that is being looked at, and the way to report on it. */
export interface Table extends Setting {
  graph: Graph;
  options: ImportOptions;
  rules: Rules;
  ranks: Rules;
  sheet: Sheet;
  columns: Column[];
  /** An export's headers mean exactly what they say, and each of its rows is an item. */
  isExport?: boolean;
  /** Its part of the mapping that a person gave. */
  saved?: SheetMapping;
  /** Begins a rule that is for this sheet alone, where there are several. */
  scope: string;
  warn(message: string): void;
  ask(question: Question): void;
}

export interface Column extends Pick<ColumnMapping, 'letter' | 'through' | 'header'> {
  /** Its place in the sheet. */
  at: number;
  /** The header as the file has it, which may be empty or the same as another's. */
  written: string;
  /** What a rule may call it. */
  names: string[];
  /** Its cells that hold something. */
  values: string[];
  guess: Guess;
  saved?: ColumnMapping;
}

/** A table whose columns and rows are settled. */
export interface Laid {
  table: Table;
  mapping: SheetMapping;
  kinds: RowKinds;
  rows: Row[];
}

export const holdsRisks = ({ project, type }: Table): boolean =>
  type !== undefined && type.slug === project.structure.risk?.type;

export const mapAnswer = ({ scope }: Table, subject: string, answer: string, label = answer) => ({
  option: 'map',
  value: `${scope}${subject}=${answer}`,
  label,
});
