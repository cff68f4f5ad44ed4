import YAML from 'yaml';
import { decodeText } from '../common/decode.ts';
import { Refusal } from '../common/errors.ts';
import { estimateTokens, fold, listed, quote } from '../common/text.ts';
import { parse, withPlainLineEnds } from '../common/validation.ts';
import {
  type ActionDefinition,
  type Condition,
  type ItemType,
  type Template,
  templateSchema,
} from './template-schema.ts';

/** Reads YAML, and so JSON too. */
export function readYaml(text: string): unknown {
  try {
    return YAML.parse(withPlainLineEnds(text));
  } catch (error) {
    throw new Refusal('invalid_template', `This is not valid YAML or JSON: ${(error as Error).message}`);
  }
}

export const writeYaml = (value: unknown): string =>
  YAML.stringify(value, { lineWidth: 110, aliasDuplicateObjects: false });

const MAX_TEMPLATE_BYTES = 2 * 1024 * 1024;

export function readTemplate(bytes: Buffer): Template {
  if (bytes.length > MAX_TEMPLATE_BYTES) throw new Refusal('too_large', 'A template file holds at most 2 MB.');
  const value = readYaml(decodeText(bytes));
  if (value?.constructor === Object) return checkTemplate(value);
  throw new Refusal(
    'invalid_template',
    'This file is empty, or is not a template: it has no keys such as itemTypes. Start from the download in Settings.',
  );
}

/** Checks a template's shape, then that every name in it refers to something. Reports all problems at once. */
export function checkTemplate(value: unknown): Template {
  const template = parse(templateSchema, value, 'invalid_template');
  const problems = [...duplicateNames(template), ...unknownNames(template), ...crampedBudgets(template)];
  if (problems.length) throw new Refusal('invalid_template', `${listed(problems, 10)}.`);
  return template;
}

/** Such an action would cost a model call and always end in nothing. */
export function refuseIdle({ name, active, proposes }: ActionDefinition): void {
  const { items, links, removeLinks, updates } = proposes;
  if (!active || updates || items.length + links.length + removeLinks.length > 0) return;
  throw new Refusal(
    'invalid_template',
    `The action ${quote(name)} may propose nothing. Let it propose new items, links, the removal of links or edits.`,
  );
}

/** The least that a brief needs beside the instructions: its rules, its format and some data. */
const TOKENS_BESIDE_INSTRUCTIONS = 3000;

function* crampedBudgets({ actions }: Template): Generator<string> {
  for (const { slug, instructions, context } of actions) {
    const least = estimateTokens(instructions) + TOKENS_BESIDE_INSTRUCTIONS;
    if (context.budget < least) yield `action ${slug}: these instructions need a budget of at least ${least} tokens`;
  }
}

function* duplicateNames({ itemTypes, linkTypes, rules, actions, risk }: Template): Generator<string> {
  const groups: [string, string[]][] = [
    ['item type', itemTypes.map((type) => type.slug)],
    ['prefix', itemTypes.map((type) => type.prefix)],
    ['link type', linkTypes.map((type) => type.slug)],
    ['rule', rules.map((rule) => rule.id)],
    ['action', actions.map((action) => action.slug)],
    ['severity', risk?.severity.map((level) => fold(level.value)) ?? []],
    ['probability', risk?.probability.map((level) => fold(level.value)) ?? []],
    ...itemTypes.map((type): [string, string[]] => [
      `${type.slug} field`,
      ['number', 'type', 'title', 'description', 'revision', ...type.fields.map((field) => fold(field.key))],
    ]),
  ];
  for (const [kind, names] of groups) {
    for (const [index, name] of names.entries()) {
      if (names.indexOf(name) < index) yield `the ${kind} name ${quote(name)} is already taken`;
    }
  }
}

function unknownNames({ itemTypes, linkTypes, rules, actions, risk, traceMatrix }: Template): string[] {
  const problems: string[] = [];
  const among = (kind: string, known: string[]) => (place: string, names: string[]) => {
    for (const name of names.filter((each) => !known.includes(each))) {
      problems.push(`${place}: no ${kind} ${quote(name)} (there are: ${listed(known)})`);
    }
  };
  const typeNamed = (slug: string): ItemType | undefined => itemTypes.find((type) => type.slug === slug);
  const types = among(
    'item type',
    itemTypes.map((type) => type.slug),
  );
  const links = among(
    'link type',
    linkTypes.map((type) => type.slug),
  );
  const fieldsOf = (slug: string) => among(`${slug} field`, typeNamed(slug)?.fields.map((field) => field.key) ?? []);
  const coverFieldsOf = (slug: string) =>
    among(
      `${slug} field with coveredVia`,
      typeNamed(slug)?.fields.flatMap((field) => (field.coveredVia ? field.key : [])) ?? [],
    );
  const actionsOn = (slug: string) =>
    among(
      `${slug} action`,
      actions.filter((action) => action.sourceItemType === slug).map((action) => action.slug),
    );

  function checkCondition(place: string, type: string, condition: Condition): void {
    if ('filled' in condition) fieldsOf(type)(place, condition.filled);
    else if ('covered' in condition) coverFieldsOf(type)(place, [condition.covered]);
    else if ('incoming' in condition) links(place, [condition.incoming]);
    else if ('outgoing' in condition) links(place, [condition.outgoing]);
    else if ('unacceptable' in condition) among('risk type', risk ? [risk.type] : [])(place, [type]);
    else if ('not' in condition) checkCondition(place, type, condition.not);
    else for (const part of 'any' in condition ? condition.any : condition.all) checkCondition(place, type, part);
  }

  types('traceMatrix', traceMatrix);
  for (const type of itemTypes) {
    actionsOn(type.slug)(`item type ${type.slug}`, Object.values(type.fixes));
    links(
      `item type ${type.slug}`,
      type.fields.flatMap((field) => field.coveredVia ?? []),
    );
    if (!risk && type.fields.some((field) => field.scale)) problems.push(`${type.slug}: a scale needs a risk section`);
  }
  for (const link of linkTypes) types(`link type ${link.slug}`, [...link.from, ...link.to]);
  for (const rule of rules) {
    const place = `rule ${rule.id}`;
    types(place, [rule.type]);
    checkCondition(place, rule.type, { all: rule.when ? [rule.when, rule.require] : [rule.require] });
    if (rule.action) actionsOn(rule.type)(place, [rule.action]);
  }
  for (const { slug, sourceItemType, context, proposes } of actions) {
    const place = `action ${slug}`;
    types(place, [sourceItemType, ...context.candidates, ...context.background, ...proposes.items]);
    links(place, [...context.follow.flat().map((step) => step.link), ...proposes.links, ...proposes.removeLinks]);
    if (proposes.updates === 'subject') fieldsOf(sourceItemType)(place, proposes.updateFields ?? []);
  }
  if (risk) {
    types('risk', [risk.type]);
    for (const scale of ['severity', 'probability'] as const) {
      const scaled = typeNamed(risk.type)?.fields.filter((field) => field.scale === scale) ?? [];
      among(
        `${scale} field`,
        scaled.map((field) => field.key),
      )('risk', [risk.initial[scale], risk.residual[scale]]);
      const used = scale === 'severity' ? Object.keys(risk.acceptable) : Object.values(risk.acceptable).flat();
      among(
        scale,
        risk[scale].map((level) => level.value),
      )('risk.acceptable', used);
    }
  }
  return problems;
}
