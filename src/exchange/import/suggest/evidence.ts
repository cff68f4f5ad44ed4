// What a column's values say: a "Type" may hold "Functional", a "Revision" "B", and an "SRS ID" other items' numbers.
import { fieldOf, isStatement } from '../mapping.ts';
import { type Guess, guessesFor, nounAndRole, RANK, typesNamed } from './headers.ts';
import { type Column, holdsRisks, type Table } from './table.ts';
import { holdsIds, isId, isIn, isProse, most, obliges, WORDS } from './words.ts';

function holdsOwnIds(table: Table, column: Column, rank: number): boolean {
  const { project, type, graph, options, columns } = table;
  const { values, header } = column;
  if (rank < RANK.own) return true;
  if (rank >= RANK.last) return most(values, isId);
  const mayRepeat = rank < RANK.usual || (column === columns[0] && !holdsRisks(table));
  if (!mayRepeat && new Set(values).size < values.length) return false;
  const items = values.flatMap((id) => graph.numbered((options.prefix ?? '') + id) ?? []);
  const counter = columns.find((other) => isIn(WORDS.last.number, other.header));
  // Beside a row counter, ids that the project has from another table are links.
  if (counter && items.some(({ extra }) => !Object.hasOwn(extra, counter.header))) return false;
  if (rank < RANK.loose) return rank === RANK.own || most(values, isId);
  const namesOtherType = counter && typesNamed(project, nounAndRole(header)[0]).length > 0;
  return most(values, isId) && !namesOtherType && items.every((item) => item.type === (type?.slug ?? item.type));
}

/** Under a tool's own header, such as "Work item type", that tool's names for the types count too. */
const holdsTypes = ({ project, type }: Table, { values }: Column, rank: number): boolean =>
  [...new Set(values)].some((value) => {
    const named = rank > RANK.exact ? typesNamed(project, value) : [];
    return project.findItemType(value) || (named.length > 0 && !named.some((each) => each === type));
  });

function isBorneOut(table: Table, column: Column, { role, rank, toward }: Guess): boolean {
  const { values } = column;
  const isCount = (value: string) => /^\d+\.?$/.test(value);
  const isBesideTypes = () =>
    table.columns.some((other) => /^type$/i.test(other.header) && holdsTypes(table, other, rank));
  if (role === 'number') return holdsOwnIds(table, column, rank);
  if (role === 'type') return holdsTypes(table, column, rank);
  if (role === 'archived') return values.every((value) => isIn(WORDS.yes, value) || isIn(WORDS.no, value));
  if (role === 'revision' || role === 'suspect')
    return isBesideTypes() && (role === 'suspect' || values.every(isCount));
  // A "Step no" or a "Page #" counts something that is no item.
  if (toward?.length === 0 && rank > RANK.last && most(values, isCount)) return false;
  if (toward) return most(values, (value) => !value.includes(' ') || isId(value.split(/[\s,;]/)[0] ?? ''));
  if (rank < RANK.sure) return true;
  // A "Consequence" may be a harm in words, a "Test step" only a count, and a "Risk" only "High".
  if (fieldOf(table.project, role)?.scale) return !most(values, (value) => isProse(value) && !/\d/.test(value));
  if (role.startsWith('field:')) return !most(values, isCount);
  if (!isStatement(role) || rank <= RANK.own) return true;
  if (role === 'title' && values.some(({ length }) => length > 200)) return false;
  return holdsRisks(table) && !nounAndRole(column.header)[1] ? most(values, isProse) : !most(values, holdsIds);
}

/** The guesses for a column that its values bear out. */
export function likelyRoles(table: Table, column: Column): Guess[] {
  const { written, values } = column;
  const guesses = guessesFor(table, written);
  const surest = guesses[0]?.rank ?? RANK.last;
  if (surest === RANK.said || (table.isExport && surest <= RANK.field && /^[a-z]/.test(written))) return guesses;
  // An empty column yields to any other.
  if (values.length === 0)
    return guesses.filter(({ rank }) => rank < RANK.shared).map((guess) => ({ ...guess, rank: RANK.last + 2 }));
  if (most(values, obliges)) guesses.push({ role: 'description', rank: RANK.shared + 0.9, reason: 'it says “shall”' });
  return guesses.filter((guess) => isBorneOut(table, column, guess));
}
