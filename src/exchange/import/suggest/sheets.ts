// Which sheets hold a table, and of what type.
import type { ItemType } from '../../../projects/template-schema.ts';
import { nameKey } from '../../answers.ts';
import type { HeaderRow } from './header-row.ts';
import { typesNamed } from './headers.ts';
import type { Table } from './table.ts';
import { isIn, WORDS, wordsIn } from './words.ts';

export interface Found {
  table: Table;
  header: HeaderRow;
}

/** What a rule says of a sheet. Any other answer is for a column of that name. */
function saidOf({ project, rules, sheet }: Table): string | undefined {
  const answer = rules.peek(sheet.name) ?? '';
  return /^(ignore|items)$/.test(answer) || (answer && project.findItemType(answer))
    ? rules.about(sheet.name)
    : undefined;
}

/** A sheet that is named for a type holds that type. In ReqIF the names are another tool's, so --type comes first. */
export function typeOf(table: Table): ItemType | undefined {
  const { project, options, sheet, saved } = table;
  const typed = (name?: string) => (name && !/^(ignore|items)$/.test(name) ? project.itemType(name) : undefined);
  const [called, ...others] = typesNamed(project, sheet.name);
  const named = others.length || saved?.type ? undefined : (called ?? project.findItemType(sheet.name));
  const [first, second] = sheet.objects ? [typed(options.type), named] : [named, typed(options.type)];
  return typed(saidOf(table)) ?? first ?? second ?? typed(saved?.type);
}

/** "Revision history" is front matter, and "Alarm history" is not. */
function isFrontMatter({ sheet }: Table): boolean {
  const words = wordsIn(sheet.name.replace(/change ?(log|record)/i, 'changelog')).filter((word) => /\D/.test(word));
  const own = words.filter((word) => !WORDS.frontMatter.other.includes(word));
  return own.length > 0 && own.every((word) => isIn(WORDS.frontMatter.names, word));
}

/** Why a sheet is passed over, if it is. */
export function whyAside({ table, header: { row, known } }: Found, all: Found[]): string | undefined {
  const { sheet, options, saved, type } = table;
  const said = saidOf(table) ?? saved?.holds;
  if (options.sheet) return nameKey(options.sheet) === nameKey(sheet.name) ? undefined : '--sheet names another';
  if (said) return /^(ignore|nothing)$/.test(said) ? 'you chose so' : undefined;
  if (sheet.hidden) return 'it is hidden';
  const others = all
    .filter(
      (other) => other.table !== table && other.header.row && !other.table.sheet.hidden && !isFrontMatter(other.table),
    )
    .map(({ header }) => header.known);
  if (sheet.objects || known.has('from') || others.length === 0) return undefined;
  if (isFrontMatter(table)) return 'its name suggests front matter';
  if (row && ((known.has('number') && known.size > 1) || (type && type.slug !== options.type))) return undefined;
  const isStronger = (other: typeof known) =>
    !other.has('from') &&
    (other.size >= Math.max(1, 2 * known.size) || (other.has('number') && other.size >= known.size));
  return !row || others.some(isStronger) ? 'it looks less like a table of items than the others' : undefined;
}
