// Everything that a header may mean. Each function here is one kind of guess, and none sees another's.
import { squash } from '../../../common/text.ts';
import type { Project } from '../../../projects/project.ts';
import type { ItemType } from '../../../projects/template-schema.ts';
import { BASELINE_HEADER, EXTRA_MARK, FIELD_MARK, STAMP_HEADER, stampHeader } from '../../own-headers.ts';
import { OWN_ROLES } from '../mapping.ts';
import { isIn, nameOf, placeIn, WORDS, wordsIn } from './words.ts';

/** From the surest. Within a rank, a word's place in its list counts as a fraction. */
export const RANK = { said: 0, exact: 1, field: 2, sure: 3, own: 4, usual: 5, shared: 6, loose: 7, last: 8 };

export interface Guess {
  role: string;
  rank: number;
  reason: string;
  /** For links whose header gives no direction: the item types that it names, if any. */
  toward?: ItemType[];
}

export interface Setting {
  project: Project;
  /** The type of the table's rows, where they share one. */
  type?: ItemType;
  /** What the table's first id is of, as "workflow" in "Workflow ID". */
  noun?: string;
}

export const typesNamed = ({ structure }: Project, text: string): ItemType[] =>
  structure.itemTypes.filter(
    ({ slug, name }) => [slug, name].map(nameOf).includes(nameOf(text)) || isIn(WORDS.types[name.toLowerCase()], text),
  );

export const generalLink = ({ structure }: Project): string | undefined =>
  structure.linkTypes.filter(({ general }) => general).map(({ slug }) => `link:${slug}`)[0];

/** The role of the links that a name stands for: a link type's own or inverse name, or a word such as "parent". */
export function linkNamed(project: Project, name: string): string | undefined {
  const isAmong = (...names: string[]) => names.map(squash).includes(squash(name));
  const { linkTypes } = project.structure;
  const outward = linkTypes.find(({ slug }) => isAmong(slug, slug.replace(/s-/, 'd-')));
  if (outward) return `link:${outward.slug}`;
  for (const { slug, inverse } of linkTypes) {
    const passive = `${slug.replace(/e?s$/, '').replace(/y$/, 'i')}ed by`;
    if (isAmong(inverse, inverse.replace(/^is /, ''), passive, `is ${passive}`)) return `incoming:${slug}`;
  }
  if (isIn(WORDS.links.general, name)) return generalLink(project);
  return ['link', 'incoming:link'].find((role) => isIn(WORDS.links[role], name));
}

const ifListed = (list: string[] | undefined, name: string, role: string, rank: number): Guess[] =>
  isIn(list, name) ? [{ role, rank: rank + placeIn(list, name) / 100, reason: 'its header usually means this' }] : [];

function byOwnHeader({ project }: Setting, header: string): Guess[] {
  const guess = (role: string, rank = RANK.said) => [{ role, rank, reason: 'its header says so' }];
  if (header.toLowerCase().startsWith(EXTRA_MARK)) return guess('extra');
  if (header.startsWith(FIELD_MARK)) return guess(header.replace(' ', ''));
  if (header === BASELINE_HEADER) return guess('ignore');
  if (header.startsWith(STAMP_HEADER)) return guess(header === stampHeader(project) ? 'stamp' : 'ignore');
  const own = [...OWN_ROLES, 'revision', 'suspect links'].find((role) => squash(role) === squash(header));
  return own ? guess(own.replace(' links', ''), RANK.exact) : [];
}

const byVocabulary = (_setting: Setting, name: string): Guess[] =>
  (['sure', 'usual', 'last'] as const).flatMap((rank) =>
    Object.entries(WORDS[rank]).flatMap(([role, list]) => ifListed(list, name, role, RANK[rank])),
  );

const meantWords = (text: string) => wordsIn(text).filter((word) => !WORDS.fillers.includes(word));

/** What a long header is about: "Failure mode" in "2. Failure mode of the element". */
const headOf = (name: string) =>
  wordsIn(name)
    .join(' ')
    .replace(/^\d+ | (of|to|on|for|at|in) .*/g, '');

function byField({ project, type }: Setting, name: string): Guess[] {
  const scales = byScale({ project, type }, name);
  const fields = type?.fields ?? project.structure.itemTypes.flatMap((each) => each.fields);
  // "Local effect", "Effect description" and "Failure effect on the user" are effects too, though less surely.
  const [words, [noun, ending]] = [wordsIn(name), nounAndRole(name)];
  const parts = [
    ending === 'description' ? noun : '',
    headOf(name),
    words.slice(-2).join(' '),
    ...WORDS.heads.filter((word) => isIn([word], words.at(-1) ?? '')),
  ];
  const others = fields.flatMap(({ key, label, scale }) => {
    if (scale && scales.length > 0) return [];
    const [role, synonyms = []] = [`field:${key}`, WORDS.fields[label.toLowerCase()]];
    const reason = `its header speaks of “${label}”`;
    if ([key, label].map(nameOf).includes(nameOf(name)))
      return { role, rank: RANK.field + (key === name ? 0 : 0.5), reason };
    if (isIn(synonyms, name)) return ifListed(synonyms, name, role, RANK.usual);
    return parts.some((part) => isIn(synonyms, part)) ? { role, rank: RANK.shared + 0.5, reason } : [];
  });
  return [...scales, ...others];
}

/** "Initial likelihood" is a probability, and "S after mitigation" a residual severity. P1 and P2 are only factors. */
function byScale({ project: { structure }, type }: Setting, name: string): Guess[] {
  const { risk } = structure;
  if (!risk || (type && type.slug !== risk.type)) return [];
  const words = wordsIn(name);
  return (['severity', 'probability'] as const).flatMap((scale) => {
    const rest = words.filter((word) => !isIn(WORDS.scales[scale], word));
    const isAfter = (word: string) => isIn(WORDS.scales.after, word);
    if (rest.length === words.length || !rest.every((word) => isAfter(word) || isIn(WORDS.scales.other, word)))
      return [];
    const stage = rest.some(isAfter) ? 'residual' : 'initial';
    const rank = words.includes(scale) ? RANK.field + 0.5 : RANK.sure;
    return { role: `field:${risk[stage][scale]}`, rank, reason: `its header names the ${stage} ${scale}` };
  });
}

function byLinkName({ project }: Setting, name: string): Guess[] {
  const reason = 'its header names a link';
  if (isIn(WORDS.links.either, name)) return [{ role: 'link', rank: RANK.sure, reason, toward: [] }];
  const [, inward, jiraName] = /^(?:(in)|out)ward issue link \((.*)\)$/i.exec(name) ?? [];
  const role = jiraName
    ? (linkNamed(project, jiraName) ?? generalLink(project))?.replace(/^link:/, inward ? 'incoming:' : 'link:')
    : (linkNamed(project, name) ?? linkNamed(project, name.replace(/^link:| (id|item|req|requirement)s?\b.*/gi, '')));
  return role ? [{ role, rank: RANK.sure, reason }] : [];
}

/** The noun and the role in a header such as "Risk name". A noun alone has no role. */
export function nounAndRole(name: string): [noun: string, role?: string] {
  const words = meantWords(name.replace(/^([A-Z]{2,4})ID$/, '$1 ID'));
  const role = Object.keys(WORDS.endings).find((each) => isIn(WORDS.endings[each], words.at(-1) ?? ''));
  return [(role ? words.slice(0, -1) : words).join(' '), role];
}

/** In a table of tests, "Test ID" and "Test case" are a test's own, and "Requirement ID" names another item. */
function byNoun({ project, type, noun: shared }: Setting, name: string): Guess[] {
  const [noun, role] = nounAndRole(name);
  const words = noun.split(' ');
  const parts = [noun, headOf(noun), words.slice(-2).join(' '), words.at(-1) ?? ''];
  const named = parts.map((part) => typesNamed(project, part)).find((types) => types.length > 0) ?? [];
  const isOwn = named.some((each) => each === (type ?? each));
  const isWhole = isOwn && typesNamed(project, noun).length > 0;
  const isShared = isOwn || (shared && noun.startsWith(shared) && named.length === 0);
  const guess = (role: string, rank: number): Guess => ({ role, rank, reason: `its header speaks of “${noun}”` });
  const link = { ...guess('link', RANK.last + 1), toward: named };
  const rank = isWhole ? RANK.own : isShared ? RANK.shared : RANK.loose;
  if (role) return noun ? [guess(role, rank), ...(role === 'number' ? [link] : [])] : [];
  if (isWhole)
    return [
      guess('description', RANK.own + 0.8),
      guess('number', RANK.usual + 0.2),
      guess('title', RANK.usual + 0.3),
      link,
    ];
  const isTitle = parts.slice(1, 3).some((part) => part.includes(' ') && isIn(WORDS.sure.title, part));
  if (isOwn) return [isTitle ? guess('title', RANK.shared) : guess('description', RANK.loose), link];
  return named.length ? [link] : [];
}

/** What a header may mean, the surest first. It is read whole, then without fillers, then without its remarks. */
export function guessesFor(setting: Setting, header: string): Guess[] {
  const whole = header.slice(0, 300).normalize('NFKC');
  const unremarked = whole.replace(/\((?!p[12]\)|[^)]*detect)[^)]*\)|\[[^\]]*\]|\b[01] ?(-|–|to) ?\d+$/gi, (remark) =>
    /residual|after|post/i.test(remark) ? ' residual' : '',
  );
  const names = [...new Set([whole, meantWords(whole).join(' '), meantWords(unremarked).join(' ')])].filter(Boolean);
  return [byOwnHeader, byVocabulary, byField, byLinkName, byNoun]
    .flatMap((guess) => names.map((name) => guess(setting, name)).find((found) => found.length > 0) ?? [])
    .sort((a, b) => a.rank - b.rank);
}

/** The roles of a table of links, or nothing if these headers are not one's. */
export function linkTableRoles(
  setting: Setting,
  headers: string[],
  said: (string | undefined)[],
): string[] | undefined {
  const roleOf = (header: string) => Object.keys(WORDS.linkTables).find((role) => isIn(WORDS.linkTables[role], header));
  const roles = headers.map((header, at) => said[at] ?? roleOf(header) ?? 'extra');
  if (!roles.includes('from') || !roles.includes('to')) return undefined;
  const asItems = headers.map((header, at) => said[at] ?? guessesFor(setting, header)[0]?.role);
  const isWorded = asItems.includes('title') || asItems.includes('description');
  return !isWorded || (headers.map(squash).includes('from') && !asItems.includes('number')) ? roles : undefined;
}
