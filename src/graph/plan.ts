import { randomUUID } from 'node:crypto';
import { Refusal } from '../common/errors.ts';
import { fold, listed, quote } from '../common/text.ts';
import { linkFits, linkSignature, type Project } from '../projects/project.ts';
import type { AuditedLink } from './audited.ts';
import { type Edit, edited, NO_CONTENT, sameContent } from './content.ts';
import type { Graph } from './graph.ts';
import {
  findLink,
  fingerprintAfter,
  fingerprintOf,
  type GraphView,
  type Item,
  type Link,
  linkKey,
  MAX_NUMBER_LENGTH,
  type Origin,
} from './item.ts';
import { Serials } from './number-order.ts';
import { reaches } from './traversal.ts';

export interface ItemChange {
  before?: Item;
  after: Item;
}

export interface LinkChange {
  kind: 'created' | 'removed' | 'confirmed';
  link: Link;
}

/** The fingerprint of a link that was already suspect in the project it was exported from. */
export const MATCHES_NO_TEXT = 'imported as suspect';

/**
 * A change set: the graph as it would be after some changes, each checked as it is added. A refused change
 * leaves the plan as it was. Nothing is written until the plan is handed to `applyPlan`.
 */
export class Plan implements GraphView {
  readonly project: Project;
  /** The state of the graph that the plan was made for. */
  readonly counter: number;
  readonly itemChanges = new Map<string, ItemChange>();
  readonly linkChanges = new Map<string, LinkChange>();
  readonly #numbers = new Map<string, string>();
  readonly #outgoing = new Map<string, Link[]>();
  readonly #incoming = new Map<string, Link[]>();
  readonly #serials: Serials;

  constructor(readonly graph: Graph) {
    this.project = graph.project;
    this.counter = graph.counter;
    this.#serials = new Serials(graph.serials);
  }

  /** The changes that make a revision, rather than only noting an import. */
  get revised(): ItemChange[] {
    return [...this.itemChanges.values()].filter(({ before, after }) => before?.revision !== after.revision);
  }

  get size(): number {
    return this.itemChanges.size + this.linkChanges.size;
  }

  item(id: string): Item {
    return this.itemChanges.get(id)?.after ?? this.graph.item(id);
  }

  numbered(number: string): Item | undefined {
    const id = this.#numbers.get(fold(number)) ?? this.graph.numbered(number)?.id;
    return id === undefined ? undefined : this.item(id);
  }

  linksFrom(id: string): readonly Link[] {
    return this.#outgoing.get(id) ?? this.graph.linksFrom(id);
  }

  linksTo(id: string): readonly Link[] {
    return this.#incoming.get(id) ?? this.graph.linksTo(id);
  }

  create(typeName: string, edit: Edit, given?: { number?: string; origin?: Origin }): Item {
    const type = this.project.itemType(typeName);
    const content = edited(this.project, type, NO_CONTENT, edit);
    const item: Item = {
      id: randomUUID(),
      number: given?.number ? this.#claim(given.number) : this.#allocate(type.prefix),
      type: type.slug,
      ...content,
      revision: 1,
      fingerprint: fingerprintOf(type, content),
      importedRevision: null,
      origin: given?.origin ?? null,
    };
    this.#numbers.set(fold(item.number), item.id);
    this.itemChanges.set(item.id, { after: item });
    return item;
  }

  #allocate(prefix: string): string {
    const number = this.#serials.next(prefix);
    return this.numbered(number) ? this.#allocate(prefix) : number;
  }

  #claim(number: string): string {
    if (number.length > MAX_NUMBER_LENGTH || /\p{Cc}/u.test(number)) {
      throw new Refusal(
        'invalid_field',
        `${quote(number)} cannot be a number, which is one line of at most ${MAX_NUMBER_LENGTH} characters.`,
      );
    }
    if (this.numbered(number)) throw new Refusal('already_exists', `The number ${number} is taken.`);
    this.#serials.note(number);
    return number;
  }

  /** Returns whether the edit changes anything. */
  update(id: string, edit: Edit): boolean {
    const current = this.item(id);
    if (edit.archived === undefined) refuseArchived(current);
    const type = this.project.itemType(current.type);
    const content = edited(this.project, type, current, edit);
    if (sameContent(current, content)) return false;
    const fingerprint = fingerprintAfter(type, current, content);
    const before = this.#before(id);
    this.itemChanges.set(id, {
      before,
      after: { ...current, ...content, fingerprint, revision: (before?.revision ?? 0) + 1 },
    });
    return true;
  }

  /** Records that an import left the item as the plan now has it. This makes no revision. */
  markImported(id: string, origin?: Origin): void {
    const current = this.item(id);
    const after = { ...current, importedRevision: current.revision, origin: origin ?? current.origin };
    this.itemChanges.set(id, { before: this.#before(id), after });
  }

  #before(id: string): Item | undefined {
    const change = this.itemChanges.get(id);
    return change ? change.before : this.graph.item(id);
  }

  /** Returns whether the link is new. */
  link(
    fromId: string,
    typeName: string,
    toId: string,
    given?: { origin?: Origin; evenArchived?: boolean; suspect?: boolean; rationale?: string },
  ): boolean {
    const [from, type, to] = [this.item(fromId), this.project.linkType(typeName), this.item(toId)];
    if (findLink(this, fromId, type.slug, toId)) return false;
    if (!given?.evenArchived) [from, to].forEach(refuseArchived);
    if (fromId === toId) throw new Refusal('invalid_link', 'An item cannot be linked to itself.');
    if (!linkFits(type, from.type, to.type)) {
      const typed = this.project.structure.linkTypes.filter((each) => !each.general);
      const fitting = (a: Item, b: Item) =>
        typed.filter((each) => linkFits(each, a.type, b.type)).map(({ slug }) => slug);
      const reversed = fitting(to, from);
      throw new Refusal(
        'invalid_link',
        `${type.slug} goes ${linkSignature(type)}, not ${from.type} → ${to.type}. Link types for that pair: ${listed(fitting(from, to))}.${reversed.length ? ` With from and to swapped: ${listed(reversed)}.` : ''}`,
      );
    }
    if (type.acyclic && reaches(this, toId, fromId, type.slug)) {
      throw new Refusal(
        'invalid_link',
        `${to.number} already leads to ${from.number} by ${type.slug}, so this link would make a cycle.`,
      );
    }
    const origin = given?.origin ?? null;
    const fingerprint = given?.suspect ? MATCHES_NO_TEXT : to.fingerprint;
    const rationale = given?.rationale || null;
    this.#change('created', { fromId, type: type.slug, toId, fingerprint, toRevision: to.revision, rationale, origin });
    return true;
  }

  unlink(fromId: string, typeName: string, toId: string): void {
    const link = this.#existing(fromId, typeName, toId);
    this.#change('removed', link, link);
  }

  /** States that the link still holds against its target's present text. */
  confirm(fromId: string, typeName: string, toId: string): void {
    const link = this.#existing(fromId, typeName, toId);
    const { fingerprint, revision } = this.item(toId);
    this.#change('confirmed', { ...link, fingerprint, toRevision: revision }, link);
  }

  /** Makes a link as it once was, as suspect or as sound as it was then. */
  restoreLink(former: AuditedLink, origin?: Origin): void {
    const { fromId, type, toId } = former;
    const isNew = this.link(fromId, type, toId, { origin, evenArchived: true });
    const link = this.#existing(fromId, type, toId);
    this.#change(isNew ? 'created' : 'confirmed', { ...link, rationale: null, ...former }, link);
  }

  #existing(fromId: string, typeName: string, toId: string): Link {
    const type = this.project.linkType(typeName).slug;
    const link = findLink(this, fromId, type, toId);
    if (link) return link;
    throw new Refusal(
      'invalid_link',
      `There is no link ${this.item(fromId).number} ${type} ${this.item(toId).number}.`,
    );
  }

  #change(kind: LinkChange['kind'], link: Link, replaced?: Link): void {
    const ends = [
      [this.#outgoing, link.fromId, this.linksFrom(link.fromId)],
      [this.#incoming, link.toId, this.linksTo(link.toId)],
    ] as const;
    for (const [lists, id, current] of ends) {
      const list = lists.get(id) ?? [...current];
      if (replaced) list.splice(list.indexOf(replaced), 1);
      if (kind !== 'removed') list.push(link);
      lists.set(id, list);
    }
    const key = linkKey(link);
    const undone = kind === 'removed' && !findLink(this.graph, link.fromId, link.type, link.toId);
    if (undone) this.linkChanges.delete(key);
    else this.linkChanges.set(key, { kind, link });
  }
}

function refuseArchived(item: Item): void {
  if (item.archived) throw new Refusal('item_archived', `${item.number} is archived. A reviewer can restore it first.`);
}
