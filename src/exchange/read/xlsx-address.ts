import { columnOf, lettersOf } from '../column-letters.ts';

/** Both count from 0. */
export interface Position {
  row: number;
  column: number;
}

const ADDRESS = /^([A-Z]{1,3})([1-9]\d*)$/;

export const isAddress = (text: string): boolean => ADDRESS.test(text);

export function positionOf(address: string): Position {
  const [, letters, digits] = ADDRESS.exec(address) ?? [];
  if (!letters) throw new Error('a cell has no valid address');
  return { row: Number(digits) - 1, column: columnOf(letters) };
}

export const addressOf = ({ row, column }: Position): string => `${lettersOf(column)}${row + 1}`;
