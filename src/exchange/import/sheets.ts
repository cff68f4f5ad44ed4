// Chooses which of a workbook's sheets to read, and says why it passes over the others.
import { Refusal } from '../../common/errors.ts';
import { listed, quote } from '../../common/text.ts';
import type { Sheet, Workbook } from '../read/workbook.ts';
import { toTable } from './columns.ts';
import { findHeader, type HeaderRow, ROWS_SEARCHED } from './header-row.ts';
import { sameName } from './options.ts';
import { inSheet, REPORT_BANNER, type Reading, separatorHint, type Table } from './table.ts';

const FRONT_MATTER =
  /^(cover|changes|history|revisions?|approvals?|instructions|legend|glossary|references|definitions|abbreviations|acronyms|contents)$/;
const AROUND_FRONT_MATTER =
  /\b(doc|document|version|rev|change|sheet|page|table|log|record|list|summary|notes|letter|signatures?|of|and|terms)\b/g;

/** "Revision history" is front matter, and "Alarm history" is not. */
function isFrontMatter({ name }: Sheet): boolean {
  const words = name
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/change ?(log|record)/, 'changes')
    .replace(AROUND_FRONT_MATTER, '')
    .match(/\p{L}+/gu);
  return words?.every((word) => FRONT_MATTER.test(word)) ?? false;
}

function chosenSheets({ sheets }: Workbook, { options, warn }: Reading): Sheet[] {
  if (!options.sheet) return sheets;
  const chosen = sheets.filter(({ name }) => sameName(name, options.sheet ?? ''));
  const named = sheets.filter(({ name }) => name).map(({ name }) => quote(name));
  if (chosen.length === 0)
    throw new Refusal('invalid_input', `There is no sheet ${quote(options.sheet)}. The sheets are: ${listed(named)}.`);
  for (const sheet of sheets)
    if (!chosen.includes(sheet)) warn(`${inSheet(sheet)}skipped, because --sheet names another.`);
  return chosen;
}

/** A sheet that is named for a type holds that type. In ReqIF the names are another tool's, so --type comes first. */
function typeOfSheet({ project, options, mapping }: Reading, { name, objects }: Sheet): string | undefined {
  const mapped = name ? mapping.targetOf(name) : undefined;
  const chosen = mapped && (objects ? project.itemType(mapped) : project.findItemType(mapped));
  const named = name ? (project.findItemType(name) ?? project.findItemType(name.replace(/s$/i, ''))) : undefined;
  const given = options.type ? project.itemType(options.type) : undefined;
  return (chosen || (objects ? (given ?? named) : (named ?? given)))?.slug;
}

/** Why a sheet with something like a header is still not one of the workbook's tables. */
function whyAside(header: HeaderRow, all: HeaderRow[]): string | undefined {
  const { sheet, holds, score } = header;
  const numbered = ({ roles }: HeaderRow) => roles.some(({ kind }) => kind === 'number');
  const others = all.filter((other) => other !== header && other.holds === 'items' && !isFrontMatter(other.sheet));
  if (sheet.objects || holds === 'links' || others.length === 0) return undefined;
  if (isFrontMatter(sheet)) return 'its name suggests front matter';
  if (numbered(header)) return undefined;
  if (others.some(numbered)) return 'it has no id column, as the others do';
  return score < 2 && others.some((other) => other.score >= 2)
    ? 'it looks less like a table than the others'
    : undefined;
}

export function tablesOf(workbook: Workbook, reading: Reading): Table[] {
  const { options, mapping, warn } = reading;
  const skip = (sheet: Sheet, why: string): [] => {
    warn(`${inSheet(sheet)}skipped, because ${why}.`);
    return [];
  };
  const sheets = chosenSheets(workbook, reading).filter((sheet) => !sheet.rows[0]?.[0]?.startsWith(REPORT_BANNER));
  const headers = sheets.flatMap((sheet) => {
    if (sheet.name && mapping.targetOf(sheet.name) === 'ignore') return skip(sheet, '--map ignores it');
    if (sheet.hidden && !options.sheet) return skip(sheet, 'it is hidden; to import it, name it with --sheet');
    return findHeader(reading, sheet, typeOfSheet(reading, sheet)) ?? skip(sheet, 'no header row was found');
  });
  const tables = headers.flatMap((header) => {
    const { sheet, index } = header;
    const aside = whyAside(header, headers);
    if (aside) return skip(sheet, `${aside}; to import it, name it with --sheet`);
    if (sheet.rows.slice(0, index).some((cells) => cells.some((cell) => cell.trim()))) {
      warn(`${inSheet(sheet)}The header is in row ${index + 1}; the rows above it were skipped.`);
    }
    return toTable(reading, header);
  });
  if (tables.length > 0 || sheets.some(({ objects }) => objects) || sheets.length === 0) return tables;
  const filled = sheets.flatMap(({ rows }) => rows.slice(0, ROWS_SEARCHED)).map((cells) => cells.filter(Boolean));
  const [widest = []] = filled.sort((a, b) => b.length - a.length);
  throw new Refusal(
    'invalid_file',
    `No header row was found: none names a title or a description, or "from" and "to". The widest row holds: ${listed(widest.map(quote), 12)}. Say which column is which, for example --map 'Wording=description', or for links --map 'Test=from' --map 'Requirement=to'.${separatorHint(sheets[0] as Sheet)}`,
  );
}
