/** Both count from 0. */
export interface Position {
  row: number;
  column: number;
}

const LETTERS = 26;
const A = 'A'.charCodeAt(0);
const ADDRESS = /^([A-Z]{1,3})([1-9]\d*)$/;

export const isAddress = (text: string): boolean => ADDRESS.test(text);

export function positionOf(address: string): Position {
  const [, letters, digits] = ADDRESS.exec(address) ?? [];
  if (!letters) throw new Error('a cell has no valid address');
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = number * LETTERS + letters.charCodeAt(at) - A + 1;
  return { row: Number(digits) - 1, column: number - 1 };
}

const lettersOf = (column: number): string =>
  column < 0 ? '' : lettersOf(Math.floor(column / LETTERS) - 1) + String.fromCharCode(A + (column % LETTERS));

export const addressOf = ({ row, column }: Position): string => `${lettersOf(column)}${row + 1}`;
