// An FMEA repeats its scales after its controls, for the residual estimate. A repeat anywhere else is a question.
import { type Guess, RANK } from './headers.ts';
import type { Column, Table } from './table.ts';
import { isIn, WORDS, wordsIn } from './words.ts';

/** Gives the residual role to such repeats, in place of the guesses that they have. */
export function withResiduals({ project, columns }: Table, guesses: Map<Column, Guess[]>): Map<Column, Guess[]> {
  const { risk } = project.structure;
  const controls = columns.filter(({ header }) => wordsIn(header).some((word) => isIn(WORDS.scales.controls, word)));
  const repeats = (risk ? (['severity', 'probability'] as const) : []).flatMap((scale) => {
    const isInitial = (column: Column) =>
      guesses.get(column)?.some(({ role }) => role === `field:${risk?.initial[scale]}`);
    const first = columns.find(isInitial);
    const control = controls.find(({ at }) => first && at > first.at);
    // Spreadsheet programs number a header that comes twice.
    const isSame = ({ written }: Column) => written.replace(/[._]?[12']$/, '') === first?.written;
    const second = columns.find((column) => control && column.at > control.at && (isInitial(column) || isSame(column)));
    return second ? { scale, second, isSame: isSame(second) } : [];
  });
  for (const { scale, second } of repeats.filter(({ isSame }) => isSame || repeats.length === 2))
    guesses.set(second, [
      {
        role: `field:${risk?.residual[scale]}`,
        rank: RANK.sure,
        reason: `it repeats the ${scale}, after the controls`,
      },
    ]);
  return guesses;
}
