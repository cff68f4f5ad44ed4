// What a column's header means.
import { Refusal } from '../../common/errors.ts';
import { listed, quote, squash } from '../../common/text.ts';
import type { Project } from '../../projects/project.ts';

const names = (list: string) => list.split(',').map(squash);

/** For each role, the headers that people use for it, the surest first. */
const SYNONYMS = {
  number: names(
    'number, ReqIF.ForeignID, id, identifier, requirement id, req id, item id, item number, requirement number, req no, unique id, uid, issue key, key, ref, no, nr',
  ),
  type: names('type, item type, object type, work item type, artifact type'),
  title: names(
    'title, ReqIF.Name, name, summary, requirement title, requirement name, short description, heading, LONG-NAME',
  ),
  description: names(
    'description, ReqIF.Text, requirement, requirement text, requirement description, requirement statement, object text, primary text, statement, text, requirements, ReqIF.Description, desc, details, content',
  ),
  revision: names('revision'),
  archived: names('archived'),
  suspect: names('suspect, suspect links'),
  from: names('from, from id, source id, source, child, child id'),
  linkType: names('link type, relation, relation type, relationship, link, role, type'),
  to: names('to, to id, target id, target, parent, parent id'),
};

export type Core = keyof typeof SYNONYMS;
const LINK_TABLE: Core[] = ['from', 'linkType', 'to', 'suspect'];
const ITEM_TABLE: Core[] = ['number', 'type', 'title', 'description', 'revision', 'archived', 'suspect'];

/** Headers of links whose type follows from the two items. */
const UPWARD = names(
  'parent, parents, parent id, parent ids, traces to, trace to, traced to, trace, traceability, upstream, links, link, linked to, linked items',
);
const DOWNWARD = names('children, child, child ids, traced from, downstream');

export type Role =
  | { kind: Core; rank: number }
  | { kind: 'field'; key: string; guessed?: true }
  | { kind: 'link'; slug?: string; inward: boolean; sure: boolean }
  | { kind: 'extra'; name: string; asked: boolean }
  | { kind: 'ignore' };

export const EXTRA_PREFIX = 'extra:';

const AFTER_CONTROLS = /\b(residual|final|mitigated|revised|(after|post)[- ]?((risk )?controls?|mitigations?)?)\b/;
const BEFORE_CONTROLS = /\b(initial|inherent|unmitigated|overall|(before|pre)[- ]?((risk )?controls?|mitigations?)?)\b/;

/**
 * "Initial likelihood (1-5)" is a probability, and "Severity (after mitigation)" a residual severity. P1 and P2 are
 * only factors of the probability of harm, so they stay in the name.
 */
function plainName(header: string): string {
  const lower = header.toLowerCase();
  const rest = lower
    .replace(AFTER_CONTROLS, '')
    .replace(BEFORE_CONTROLS, '')
    .replace(/\((?!p[12]\))[^)]*\)/g, '')
    .replace(/(?<=(severity|probability|likelihood) )of (occurrence of harm|occurrence|harm)\b/, '');
  return (AFTER_CONTROLS.test(lower) ? 'residual' : '') + squash(rest.replace(/likelihood|occurrence/, 'probability'));
}

/** An FMEA heads its scales S, and O, P or L. */
function initialRole(project: Project, name: string, type?: string): Role | undefined {
  const [, stage, initial] = /^(residual)?([sopl])$/.exec(name) ?? [];
  const role = initial && namedRole(project, (stage ?? '') + (initial === 's' ? 'severity' : 'probability'), type);
  return role && role.kind === 'field' ? { ...role, guessed: true } : undefined;
}

function coreRole(name: string, among: Core[]): Role | undefined {
  const kind = among.find((each) => SYNONYMS[each].includes(name));
  return kind && { kind, rank: SYNONYMS[kind].indexOf(name) };
}

export const linkTableRole = (header: string): Role | undefined => coreRole(squash(header), LINK_TABLE);

/** "verifies" read from the other end: "verified by", or the template's own inverse. */
const passive = (slug: string) => `${squash(slug).replace(/e?s$/, '').replace(/y$/, 'i')}edby`;

/** The link type that a name means, and whether the name reads it from the other end. */
export function linkNamed(project: Project, given: string): { slug: string; inward: boolean } | undefined {
  const name = squash(given);
  const { linkTypes } = project.model;
  const outward = linkTypes.find(({ slug }) => [slug, slug.replace(/s-/, 'd-')].map(squash).includes(name));
  const type =
    outward ??
    linkTypes.find(({ slug, inverse }) =>
      [inverse, inverse.replace(/^is /, ''), passive(slug), `is ${passive(slug)}`].map(squash).includes(name),
    );
  return type && { slug: type.slug, inward: !outward };
}

function namedRole(project: Project, name: string, type?: string): Role | undefined {
  const fields = (type ? [project.itemType(type)] : project.model.itemTypes).flatMap((each) => each.fields);
  const field = fields.find(({ key, label }) => squash(key) === name || squash(label) === name);
  if (field) return { kind: 'field', key: field.key };
  const link = linkNamed(project, name);
  return link && { kind: 'link', ...link, sure: true };
}

const LEAST_SURE = 100;
/** The rank of a header that names the table's own type: less sure than "ID", and surer than "Requirement ID". */
const OWN = 2.5;

/** "User need" heads the text of a user need, and "User need ID" its number; in another type's table both head links. */
function typeRole(project: Project, name: string, type?: string): Role | undefined {
  const [, stem = '', id] = /^(.*?)(ids?|no|number|ref)?$/.exec(name) ?? [];
  const named = stem && (project.findItemType(stem) ?? project.findItemType(stem.replace(/s$/, '')));
  if (!named) return undefined;
  if (named.slug === type) return id ? { kind: 'number', rank: OWN } : { kind: 'description', rank: LEAST_SURE };
  return { kind: 'link', inward: false, sure: false };
}

export const ID_OF_SOMETHING = /^(\S+(?: \S+)?)[ _.-]+(?:id|no\.?|nr\.?|number|#)$/i;
/** The rank of a column that is the id only because nothing surer is. */
export const GUESSED = 200;

/** "Test ID" and "Test description" are a test's own; "SRS ID" may be anything's. */
function qualifiedRole(project: Project, header: string, type?: string): Role | undefined {
  const [, qualifier = '', rest = ''] = /^(\S+) (?:case )?(.+)$/i.exec(header) ?? [];
  const own = type && project.itemType(type).name.split(' ').map(squash).includes(squash(qualifier));
  const role = own ? coreRole(squash(rest.replace('#', 'no')), ['number', 'title', 'description']) : undefined;
  // Beside a test's own description, "Requirement" is the text of what it verifies.
  const beforeRequirement = role?.kind === 'description' && !project.itemType(type ?? '').checkWording;
  if (role) return { ...role, rank: beforeRequirement ? OWN - 1 : OWN } as Role;
  return ID_OF_SOMETHING.test(header) ? { kind: 'number', rank: GUESSED } : undefined;
}

/** `type` is the type of all the table's rows, where they share one. */
export function itemTableRole(project: Project, header: string, type?: string): Role {
  if (header.toLowerCase().startsWith(EXTRA_PREFIX))
    return { kind: 'extra', name: header.slice(EXTRA_PREFIX.length).trim(), asked: true };
  const name = header.trim() === '#' ? 'no' : squash(header);
  const plain = plainName(header);
  const known = (each: string) => namedRole(project, each, type) ?? coreRole(each, ITEM_TABLE);
  const traces = UPWARD.includes(name) || DOWNWARD.includes(name);
  return (
    known(name) ??
    known(plain) ??
    initialRole(project, plain, type) ??
    (traces ? { kind: 'link', inward: DOWNWARD.includes(name), sure: false } : typeRole(project, name, type)) ??
    qualifiedRole(project, header, type) ?? {
      kind: 'extra',
      name: header,
      asked: false,
    }
  );
}

/** Everything that a column can be mapped to. */
export const targetsOf = ({ model }: Project): string[] => [
  ...new Set([
    ...ITEM_TABLE,
    ...model.itemTypes.flatMap((type) => type.fields.map((field) => field.key)),
    ...model.linkTypes.flatMap(({ slug }) => [slug, `incoming:${slug}`]),
    'link',
    'incoming:link',
    ...LINK_TABLE,
    'extra',
    'ignore',
  ]),
];

export function mappedRole(project: Project, header: string, given: string): Role {
  const target = targetsOf(project).find((each) => squash(each) === squash(given));
  const inward = target?.startsWith('incoming:') ?? false;
  if (target === 'ignore') return { kind: 'ignore' };
  if (target === 'extra') return { kind: 'extra', name: header, asked: true };
  if (target && target in SYNONYMS) return { kind: target as Core, rank: -1 };
  if (target?.replace('incoming:', '') === 'link') return { kind: 'link', inward, sure: true };
  const role = inward
    ? { kind: 'link' as const, slug: target?.replace('incoming:', ''), inward, sure: true }
    : namedRole(project, squash(given));
  if (role) return role;
  throw new Refusal(
    'invalid_input',
    `The column ${quote(header)} cannot be mapped to ${quote(given)}. The choices are: ${listed(targetsOf(project), 80)}.`,
  );
}

/** A role as `--map` would name it. */
export function targetOf(role: Role): string {
  if (role.kind === 'field') return role.key;
  return role.kind === 'link' ? `${role.inward ? 'incoming:' : ''}${role.slug ?? 'link'}` : role.kind;
}
