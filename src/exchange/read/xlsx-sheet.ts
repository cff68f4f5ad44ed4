// The one pass over a worksheet's XML.
import { addressOf, isAddress, type Position, positionOf } from './xlsx-address.ts';
import { cellOf, type Shared } from './xlsx-cell.ts';
import type { Grid } from './xlsx-grid.ts';
import { type Findings, noFindings } from './xlsx-notices.ts';
import { relationshipIdOf } from './xlsx-package.ts';
import { type Element, isTrue } from './xml.ts';

export class SheetReader {
  readonly findings: Findings = noFindings();
  readonly #grid: Grid;
  readonly #shared: Shared;
  #row = -1;

  constructor(grid: Grid, shared: Shared) {
    this.#grid = grid;
    this.#shared = shared;
  }

  take(element: Element): boolean {
    if (element.name === 'row') this.#readRow(element);
    else if (element.name === 'mergeCell') this.#readMerge(element);
    else if (element.name === 'hyperlink') this.#readHyperlink(element);
    else return false;
    return true;
  }

  /** A row or a cell without an address follows the one before it. */
  #readRow({ attributes: { r: number, hidden }, children }: Element): void {
    this.#row = number ? positionOf(`A${number}`).row : this.#row + 1;
    let column = -1;
    for (const cell of children) {
      if (typeof cell === 'string' || cell.name !== 'c') continue;
      const address = cell.attributes.r;
      const position = address ? positionOf(address) : { row: this.#row, column: column + 1 };
      this.#readCell(cell, position);
      this.#row = position.row;
      column = position.column;
    }
    this.#grid.compact(this.#row);
    if (isTrue(hidden) && this.#grid.rows[this.#row]?.length) this.findings.hiddenRow.push(String(this.#row + 1));
  }

  #readCell(cell: Element, position: Position): void {
    const { text, struck = false, flaw } = cellOf(cell, this.#shared);
    if (flaw) this.findings[flaw].push(addressOf(position));
    if (!text) return;
    const struckOut = struck && text.trim() !== '';
    if (struckOut) this.findings.struck.push(addressOf(position));
    this.#grid.add(position, text, struckOut);
  }

  /** Merges come after all the rows. */
  #readMerge({ attributes: { ref = '' } }: Element): void {
    const [first = '', last = ''] = ref.split(':');
    // A range of whole rows or columns, such as A:B, names no cell to repeat.
    if (isAddress(first) && isAddress(last)) this.#grid.merge(positionOf(first), positionOf(last).row);
  }

  /** A link within the workbook has no relationship, and no address to lose. */
  #readHyperlink(link: Element): void {
    const { ref } = link.attributes;
    if (ref && relationshipIdOf(link)) this.findings.hyperlink.push(ref);
  }
}
