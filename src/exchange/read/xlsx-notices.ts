// What a person must be told about a sheet that was read.
import { Refusal } from '../../common/errors.ts';
import { listed, quote } from '../../common/text.ts';

const NOTICES = [
  ['error', 'formula errors such as #REF! were read as empty cells, in'],
  ['struck', 'struck-through cells were read with their text, in'],
  ['rounded', 'numbers were read as they are shown, with fewer decimals than are stored, in'],
  ['hyperlink', 'the text of hyperlinks was read without their addresses, in'],
  ['hiddenRow', 'hidden rows were read like any other:'],
] as const;

/** The places where each thing was found. */
export type Findings = Record<(typeof NOTICES)[number][0] | 'uncalculated', string[]>;

export const noFindings = (): Findings => ({
  error: [],
  struck: [],
  rounded: [],
  hyperlink: [],
  hiddenRow: [],
  uncalculated: [],
});

export const noticesOf = (findings: Findings): string[] =>
  NOTICES.filter(([kind]) => findings[kind].length).map(([kind, notice]) => `${notice} ${listed(findings[kind])}.`);

export function refuseUncalculated(sheetName: string, { uncalculated }: Findings): void {
  if (uncalculated.length === 0) return;
  throw new Refusal(
    'invalid_file',
    `Sheet ${quote(sheetName)}: the formulas in ${listed(uncalculated, 5)} have no saved value. Open the file in a spreadsheet program and save it.`,
  );
}
