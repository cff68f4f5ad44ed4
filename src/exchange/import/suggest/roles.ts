// Gives each column one role: its surest guess that no surer column has taken. A tie that matters is a question.
import { fieldOf, isStatement, linkOf, roleNamed } from '../mapping.ts';
import { likelyRoles } from './evidence.ts';
import { type Guess, guessesFor, linkTableRoles, RANK } from './headers.ts';
import { withResiduals } from './residual.ts';
import { askWhich, type Bid, findStatement } from './statement.ts';
import type { Column, Table } from './table.ts';
import { most, obliges } from './words.ts';

const FOR_MANY_COLUMNS = /^(extra|ignore|link|incoming)\b/;

/** The role that a person gave a column. To name an item type is to ask for links to such items. */
function said(table: Table, { header, names, saved }: Column): Guess | undefined {
  const { project, rules } = table;
  const given = rules.about(...names);
  // Links that were waiting are looked at afresh, since what they waited for may have come.
  const isSettled = saved && !(saved.waiting && linkOf(saved.role));
  if (!given)
    return isSettled
      ? { role: roleNamed(project, saved.role, header), rank: RANK.said, reason: 'the mapping says so' }
      : undefined;
  const toward = project.structure.itemTypes.filter(({ slug }) => slug === given);
  const link = guessesFor(table, header).find(({ role }) => linkOf(role))?.role ?? 'link';
  const role = toward.length ? link : roleNamed(project, given, header);
  return { role, rank: RANK.said - 1, reason: 'you chose this', toward: toward.length ? toward : undefined };
}

/** Whether it would change a row's meaning to give a role to the wrong one of two columns. */
function isInDoubt(table: Table, holder: Column, [rival, { role, rank }]: Bid): boolean {
  if (holder.guess.rank <= RANK.said || table.isExport || rival.values.length === 0) return false;
  const hasTitle = table.columns.some(({ guess }) => guess.role === 'title');
  if (role === 'description' && hasTitle && most(rival.values, obliges) && !most(holder.values, obliges)) return true;
  const matters = role === 'description' || role === 'number' || fieldOf(table.project, role)?.scale !== undefined;
  return matters && rank === holder.guess.rank && rank < RANK.shared;
}

/** A person may join any columns. Those that no row fills both of, as in Azure DevOps' tree, are one text anyway. */
function mayJoin({ project, sheet }: Table, holder: Column, [column, { role, rank }]: Bid): boolean {
  const field = fieldOf(project, role);
  if (!isStatement(role) && (!field || project.choicesOf(field))) return false;
  if (holder.guess.rank <= RANK.said) return rank === holder.guess.rank;
  const both = sheet.rows.filter((cells) => cells[holder.at]?.trim() && cells[column.at]?.trim());
  // The header row fills both.
  return role !== 'description' && rank < RANK.shared && column.values.length > 0 && both.length < 2;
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
  const likely = withResiduals(table, new Map(columns.map((column) => [column, likelyRoles(table, column)])));
  const bids = columns.flatMap((column, at) => {
    const known =
      given[at] ?? (linkRoles && { role: linkRoles[at] as string, rank: RANK.sure, reason: 'its header says so' });
    return (known ? [known] : (likely.get(column) ?? [])).map((guess): Bid => [column, guess]);
  });
  // "Part name" is the title only where nothing surer states what a row is.
  const loose = bids.filter(([, { role, rank }]) => isStatement(role) && rank === RANK.loose);
  const holders = new Map<string, Column>();
  for (const bid of bids.sort(([, a], [, b]) => a.rank - b.rank)) {
    const [column, guess] = bid;
    if (Number.isFinite(column.guess.rank) || loose.includes(bid)) continue;
    const holder = FOR_MANY_COLUMNS.test(guess.role) ? undefined : holders.get(guess.role);
    if (!holder || mayJoin(table, holder, bid)) holders.set(guess.role, Object.assign(column, { guess }));
    else if (isInDoubt(table, holder, bid)) askWhich(table, guess.role, [holder, column]);
  }
  if (linkRoles) return { holds: 'links' };
  return { holds: 'items', titleFrom: saved?.titleFrom ?? findStatement(table, loose)?.header };
}
