// Gives each column one role: its surest guess that no surer column has taken. A tie that matters is a question.
import { roleNamed } from '../mapping.ts';
import { likelyRoles } from './evidence.ts';
import { type Guess, guessesFor, linkTableRoles, RANK } from './headers.ts';
import { askWhich, type Bid, findStatement } from './statement.ts';
import { type Column, fieldOf, type Table } from './table.ts';
import { most, obliges } from './words.ts';

const STATEMENT = /^(title|description)$/;
const FOR_MANY_COLUMNS = /^(extra|ignore|link|incoming)\b/;

/** The role that a person gave a column. To name an item type is to ask for links to such items. */
function said(table: Table, { header, names, saved }: Column): Guess | undefined {
  const { project, rules } = table;
  const given = rules.about(...names);
  if (!given)
    return saved && { role: roleNamed(project, saved.role, header), rank: RANK.said, reason: 'the mapping says so' };
  const toward = project.structure.itemTypes.filter(({ slug }) => slug === given);
  const link = guessesFor(table, header).find(({ role }) => /^(link|incoming)/.test(role))?.role ?? 'link';
  const role = toward.length ? link : roleNamed(project, given, header);
  return { role, rank: RANK.said - 1, reason: 'you chose this', toward };
}

/** Whether it would change a row's meaning to give a role to the wrong one of two columns. */
function isInDoubt(table: Table, holder: Column, [rival, { role, rank }]: Bid): boolean {
  if (holder.guess.rank <= RANK.said || table.isExport || rival.values.length === 0) return false;
  const hasTitle = table.columns.some(({ guess }) => guess.role === 'title');
  if (role === 'description' && hasTitle && most(rival.values, obliges) && !most(holder.values, obliges)) return true;
  const matters = role === 'description' || role === 'number' || fieldOf(table.project, role)?.scale !== undefined;
  return matters && rank === holder.guess.rank && rank < RANK.shared;
}

/** Sets each column's `guess`. */
export function castRoles(table: Table): { holds: 'items' | 'links'; titleFrom?: string } {
  const { columns, saved } = table;
  const given = columns.map((column) => said(table, column));
  const linkRoles = linkTableRoles(
    table,
    columns.map(({ header }) => header),
    given.map((guess) => guess?.role),
  );
  const bids = columns.flatMap((column, at) => {
    const known =
      given[at] ?? (linkRoles && { role: linkRoles[at] as string, rank: RANK.sure, reason: 'its header says so' });
    return (known ? [known] : likelyRoles(table, column)).map((guess): Bid => [column, guess]);
  });
  // "Part name" is the title only where nothing surer states what a row is.
  const loose = bids.filter(([, { role, rank }]) => STATEMENT.test(role) && rank === RANK.loose);
  const holders = new Map<string, Column>();
  for (const bid of bids.sort(([, a], [, b]) => a.rank - b.rank)) {
    const [column, guess] = bid;
    if (Number.isFinite(column.guess.rank) || loose.includes(bid)) continue;
    const holder = FOR_MANY_COLUMNS.test(guess.role) ? undefined : holders.get(guess.role);
    // A person may join several columns into one text, and Azure DevOps has a title column for each level of a tree.
    const isJoined = guess.rank <= RANK.said ? guess.rank === holder?.guess.rank : /^title \d$/i.test(column.header);
    if (!holder || (isJoined && guess.role !== 'number')) holders.set(guess.role, Object.assign(column, { guess }));
    else if (isInDoubt(table, holder, bid)) askWhich(table, guess.role, [holder, column]);
  }
  if (linkRoles) return { holds: 'links' };
  return { holds: 'items', titleFrom: saved?.titleFrom ?? findStatement(table, loose)?.header };
}
