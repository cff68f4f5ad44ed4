// A sheet's rows as they fill. Each ends at its last value, so one far cell does not widen the others.
import { plural, quote } from '../../common/text.ts';
import { LIMITS, tooLarge } from './workbook.ts';
import { addressOf, type Position } from './xlsx-address.ts';

type RowsByColumn = Map<number, Set<number>>;

function record(cells: RowsByColumn, { row, column }: Position): void {
  cells.set(column, (cells.get(column) ?? new Set<number>()).add(row));
}

export class Grid {
  readonly rows: string[][] = [];
  readonly merged: RowsByColumn = new Map();
  readonly struck: RowsByColumn = new Map();
  readonly #name: string;
  #room: number;

  /** `room` is the number of cells that earlier sheets have left of the limit. */
  constructor(name: string, room: number) {
    this.#name = name;
    this.#room = room;
  }

  get room(): number {
    return this.#room;
  }

  add(position: Position, text: string, struck: boolean): void {
    if (this.rows[position.row]?.[position.column]) throw new Error(`${addressOf(position)} has two values`);
    this.#rowReaching(position)[position.column] = text;
    if (struck) record(this.struck, position);
  }

  /** An array that has grown holds spare room, which for a short row is most of its size. */
  compact(row: number): void {
    const cells = this.rows[row];
    if (cells) this.rows[row] = cells.slice();
  }

  /** Repeats a merged cell down its first column, as far as the sheet has rows. */
  merge({ row: top, column }: Position, bottom: number): void {
    const text = this.rows[top]?.[column] ?? '';
    const struck = this.struck.get(column);
    for (let row = top + 1; row <= bottom && row < this.rows.length; row++) {
      const position = { row, column };
      if (text || this.rows[row]?.[column]) this.#rowReaching(position)[column] = text;
      record(this.merged, position);
      if (struck?.has(top)) struck.add(row);
      else struck?.delete(row);
    }
  }

  #rowReaching({ row, column }: Position): string[] {
    if (row >= LIMITS.rows) {
      throw tooLarge(
        `Sheet ${quote(this.#name)} reaches row ${row + 1}, past the limit of ${plural(LIMITS.rows, 'row')}.`,
      );
    }
    while (this.rows.length <= row) this.rows.push([]);
    const cells = this.rows[row] as string[];
    this.#room -= Math.max(0, column + 1 - cells.length);
    if (this.#room < 0) {
      throw tooLarge(
        `Sheet ${quote(this.#name)} passes the limit of ${plural(LIMITS.cells, 'cell')} at ${addressOf({ row, column })}, counting the empty ones to the left of a value.`,
        'Delete the empty columns, or split it into several files.',
      );
    }
    while (cells.length < column) cells.push('');
    return cells;
  }
}
