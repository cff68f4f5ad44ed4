import { Refusal } from '../common/errors.ts';
import { fold, listed, quote, squash } from '../common/text.ts';
import { NOT_ESTIMABLE } from './risk.ts';
import type {
  ActionDefinition,
  Field,
  ItemType,
  LinkType,
  ProjectContext,
  Structure,
  Template,
} from './template-schema.ts';

export interface Action extends ActionDefinition {
  version: number;
}

export interface ProjectRecord {
  id: string;
  key: string;
  name: string;
  sample: boolean;
  structure: Structure;
  context: ProjectContext;
  configStamp: number;
}

/** A project's configuration at one moment, with look-ups that refuse by naming the valid choices. */
export class Project {
  readonly id: string;
  readonly key: string;
  readonly name: string;
  readonly sample: boolean;
  readonly structure: Structure;
  readonly context: ProjectContext;
  readonly configStamp: number;
  readonly #itemTypes: Map<string, ItemType>;
  readonly #linkTypes: Map<string, LinkType>;

  constructor(
    record: ProjectRecord,
    readonly actions: Action[],
  ) {
    this.id = record.id;
    this.key = record.key;
    this.name = record.name;
    this.sample = record.sample;
    this.structure = record.structure;
    this.context = record.context;
    this.configStamp = record.configStamp;
    this.#itemTypes = new Map(this.structure.itemTypes.map((type) => [type.slug, type]));
    this.#linkTypes = new Map(this.structure.linkTypes.map((type) => [type.slug, type]));
  }

  get template(): Template {
    return { ...this.structure, actions: this.actions.map(({ version: _version, ...definition }) => definition) };
  }

  findItemType(name: string): ItemType | undefined {
    return (
      this.#itemTypes.get(name) ??
      this.structure.itemTypes.find((type) => [type.slug, type.name, type.prefix].map(squash).includes(squash(name)))
    );
  }

  itemType(name: string): ItemType {
    const type = this.findItemType(name);
    if (type) return type;
    const choices = listed([...this.#itemTypes.keys()]);
    throw new Refusal('unknown_type', `There is no item type ${quote(name)}. The types are: ${choices}.`);
  }

  findLinkType(name: string): LinkType | undefined {
    return this.#linkTypes.get(name) ?? this.structure.linkTypes.find((type) => squash(type.slug) === squash(name));
  }

  linkType(name: string): LinkType {
    const type = this.findLinkType(name);
    if (type) return type;
    const choices = listed([...this.#linkTypes.keys()]);
    throw new Refusal('invalid_link', `There is no link type ${quote(name)}. The link types are: ${choices}.`);
  }

  findField(type: ItemType, name: string): Field | undefined {
    return (
      type.fields.find((field) => field.key === name) ??
      type.fields.find((field) => squash(field.key) === squash(name) || squash(field.label) === squash(name))
    );
  }

  /** The levels of a field's scale, lowest first. */
  levelsOf(field: Field): string[] | undefined {
    return field.scale && this.structure.risk?.[field.scale].map((level) => level.value);
  }

  /** The labels that a field may hold, or nothing for free text. */
  choicesOf(field: Field): string[] | undefined {
    const levels = this.levelsOf(field);
    if (!levels) return field.choices;
    return field.scale === 'probability' && !levels.includes(NOT_ESTIMABLE) ? [...levels, NOT_ESTIMABLE] : levels;
  }

  /** A value as the field spells it, or nothing if it is outside the field's choices. */
  fieldValue(field: Field, value: string): string | undefined {
    const choices = this.choicesOf(field);
    const spelling = (text: string) => fold(text).replace(/[\s_-]+/g, ' ');
    return choices ? choices.find((choice) => spelling(choice) === spelling(value)) : value;
  }

  activeActions(sourceItemType?: string): Action[] {
    return this.actions.filter(
      (action) => action.active && (!sourceItemType || action.sourceItemType === sourceItemType),
    );
  }

  /** The slug, if it names an action that can be run now. */
  runnable(slug: string | undefined): string | undefined {
    return this.actions.find((action) => action.active && action.slug === slug)?.slug;
  }

  /** The active action `slug`, if it runs on `item`. */
  actionFor(slug: string, item: { number: string; type: string }): Action {
    const action = this.actions.find((each) => each.active && each.slug === fold(slug));
    if (action?.sourceItemType === item.type) return action;
    const fitting = `Actions for a ${item.type}: ${listed(this.activeActions(item.type).map((each) => each.slug))}.`;
    if (action) {
      const mismatch = `${action.slug} runs on a ${action.sourceItemType}, but ${item.number} is a ${item.type}.`;
      throw new Refusal('wrong_item_type', `${mismatch} ${fitting}`);
    }
    throw new Refusal('action_not_configured', `${quote(slug)}: action not configured in this project. ${fitting}`);
  }

  /** What has not been set up yet, for anyone about to rely on a brief or a batch. */
  get cautions(): string[] {
    const cautions = [];
    if (!this.context.intendedUse) cautions.push('This project has not stated its intended use.');
    if (this.structure.risk && !this.context.matrixConfirmed) {
      cautions.push('This project has not confirmed its risk matrix, so acceptability is provisional.');
    }
    return cautions;
  }
}

export const linkFits = (link: LinkType, fromType: string, toType: string): boolean =>
  link.general || (link.from.includes(fromType) && link.to.includes(toType));

export const linkSignature = (link: LinkType): string =>
  link.general ? 'any → any' : `${link.from.join(' or ')} → ${link.to.join(' or ')}`;

/** Actions by the type that they run on, and then by slug. */
export function inTypeOrder({ itemTypes }: Structure, actions: Action[]): Action[] {
  const rank = (action: Action) => itemTypes.findIndex((type) => type.slug === action.sourceItemType);
  return actions.toSorted((a, b) => rank(a) - rank(b) || (a.slug < b.slug ? -1 : 1));
}
