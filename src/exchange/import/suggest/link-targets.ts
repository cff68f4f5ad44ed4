// Works out which items a column of links names. A bare number may be in several tables, so that is asked.
import { listed, quote } from '../../../common/text.ts';
import { linkFits } from '../../../projects/project.ts';
import { isBareNumber, labelledStretches, type Naming, piecesOf, type Target, type Targets } from '../../link-cells.ts';
import { type ColumnMapping, linkOf } from '../mapping.ts';
import { generalLink, linkNamed, nounAndRole, RANK, typesNamed } from './headers.ts';
import { type Column, mapAnswer, type Table } from './table.ts';
import { isId } from './words.ts';

const SAMPLE = 200;
const DIRECTIONS = { link: 'What each row comes from', 'incoming:link': 'What comes from each row', extra: 'No links' };

/** The types that a column's bare numbers may name: those of its header, or else all that its links can reach. */
function possibleTypes({ project, type, columns }: Table, { guess }: Column): string[] {
  const isMixed = columns.some((other) => other.guess.role === 'type' && new Set(other.values).size > 1);
  if (guess.toward?.length || !type || isMixed) return guess.toward?.map(({ slug }) => slug) ?? [];
  const { slug } = linkOf(guess.role) ?? {};
  const linkTypes = project.structure.linkTypes.filter((each) => (slug ? each.slug === slug : !each.general));
  const fits = (other: string) =>
    linkTypes.some((each) => linkFits(each, type.slug, other) || linkFits(each, other, type.slug));
  return project.structure.itemTypes.map((each) => each.slug).filter(fits);
}

export function linkTargetsOf(
  table: Table,
  column: Column,
  targets: Targets<Target>,
  prefix?: string,
): Partial<ColumnMapping> {
  const { project, type } = table;
  const { header, guess, saved } = column;
  if (column.values.length === 0 || table.isExport) return {};
  const stretches = column.values.flatMap(labelledStretches);
  const labels = [...new Set(stretches.flatMap(({ label }) => label || []))];
  const { slug } = linkOf(guess.role) ?? {};
  const unknown = (label: string) =>
    slug || typesNamed(project, label).length > 0 ? guess.role : (generalLink(project) ?? 'ignore');
  const roles = Object.fromEntries(labels.map((label) => [label, linkNamed(project, label) ?? unknown(label)]));
  const values = labels.length ? { ...roles, ...saved?.values, ...table.rules.valuesOf(column.names) } : undefined;
  if (saved && guess.rank === RANK.said) return { values, linksTo: saved.linksTo, linksBy: saved.linksBy };
  const texts = stretches.slice(0, SAMPLE).map(({ text }) => text);
  function found(naming: Naming): Target[] {
    const named = (reference: string) => targets.named(reference, { prefix, ...naming });
    return texts.flatMap((text) => piecesOf(text, (piece) => named(piece).length > 0)).flatMap(named);
  }

  const isBare = texts.some((text) => isBareNumber(text.split(/[\s,;]/)[0] ?? ''));
  const possible = isBare ? possibleTypes(table, column) : [];
  const types = possible.filter((linksTo) => found({ linksTo }).length > 0);
  // Jira's "Parent" holds another row's "Issue id", not its key.
  const otherIds = table.columns.filter(
    (other) => other !== column && other.guess.role !== 'number' && nounAndRole(other.header)[1] === 'number',
  );
  const linksBy =
    types[0] || guess.toward ? undefined : otherIds.find((other) => found({ linksBy: other.header })[0])?.header;
  const items = found({ linksTo: types[0] ?? possible[0], linksBy });
  const hasNumbers = texts.some((text) => isId(text.split(/[\s,;]/)[0] ?? ''));
  function waitFor(text: string, answers: ReturnType<typeof mapAnswer>[]) {
    table.ask({ text: `${text} Until you say, it makes no links.`, answers, blocks: false });
    return { values, waiting: true, reason: 'it waits for an answer' };
  }

  // Under a link type's own name, each missing item is reported by its row instead.
  if (items.length === 0 && !(slug && hasNumbers && !isBare)) {
    const what = guess.toward?.map(({ name }) => `${name.toLowerCase()}s`).join(' or ') ?? 'items';
    const way = 'It stays an extra attribute. To link them, import them, then this file again.';
    if (hasNumbers && what)
      table.warn(
        `Column ${quote(header)} names ${what} that do not exist: ${listed([...new Set(texts)].map(quote), 3)}. ${way}`,
      );
    return { values, waiting: true, reason: 'it names no item that exists' };
  }
  if (types.length > 1) {
    const answers = types.map((each) => mapAnswer(table, header, each, project.itemType(each).name));
    return waitFor(`Which type of item do the numbers in column ${quote(header)} name?`, [
      ...answers,
      mapAnswer(table, header, 'extra', DIRECTIONS.extra),
    ]);
  }
  const lacksDirection = guess.toward || (isBare && !slug && !/parent|child/i.test(header));
  if (guess.rank > RANK.said && lacksDirection && items.some((item) => item.type === type?.slug)) {
    const answers = Object.entries(DIRECTIONS).map(([role, label]) => mapAnswer(table, header, role, label));
    return waitFor(`Column ${quote(header)} seems to name other ${type?.name.toLowerCase()}s. What are they?`, answers);
  }
  return { values, linksTo: types[0], linksBy };
}
