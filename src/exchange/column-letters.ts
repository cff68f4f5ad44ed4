// A spreadsheet's column letters, and their places from 0.
const LETTERS = 26;
const A = 'A'.charCodeAt(0);

export const lettersOf = (column: number): string =>
  column < 0 ? '' : lettersOf(Math.floor(column / LETTERS) - 1) + String.fromCharCode(A + (column % LETTERS));

export function columnOf(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = number * LETTERS + letters.charCodeAt(at) - A + 1;
  return number - 1;
}
