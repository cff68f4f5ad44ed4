import { Refusal } from '../common/errors.ts';
import { fold, listed, quote } from '../common/text.ts';
import { checkedFields } from '../graph/content.ts';
import type { Graph } from '../graph/graph.ts';
import { findLink, type Item } from '../graph/item.ts';
import { Plan } from '../graph/plan.ts';
import type { Descriptor, ItemDescriptor, LinkDescriptor } from './descriptor.ts';

/** Turns descriptors into a plan. Checking a batch, previewing it and accepting it all go through here. */
export class Planner {
  readonly plan: Plan;
  readonly #refs = new Map<string, { ref: string; id: string }>();

  constructor(readonly graph: Graph) {
    this.plan = new Plan(graph);
  }

  /** Says which item a ref stands for. */
  bind(ref: string, id: string): void {
    this.#refs.set(fold(ref), { ref, id });
  }

  isRef(reference: string): boolean {
    return this.#refs.has(fold(reference));
  }

  resolve(reference: string): Item {
    const id = this.#refs.get(fold(reference))?.id ?? this.graph.find(reference)?.id;
    if (id) return this.plan.item(id);
    const refs = [...this.#refs.values()].map(({ ref }) => ref);
    if (refs.length === 0 || /\d{2}/.test(reference)) return this.graph.require(reference);
    throw new Refusal(
      'item_not_found',
      `${quote(reference)} is neither an item nor a ref. The refs are: ${listed(refs)}.`,
    );
  }

  /** Adds a descriptor to the plan. Returns it in the project's own spelling, with the item that it makes or edits. */
  add(descriptor: Descriptor): { descriptor: Descriptor; item?: Item; changes: boolean } {
    return 'linkType' in descriptor ? this.#addLink(descriptor) : this.#addItem(descriptor);
  }

  #addItem(descriptor: ItemDescriptor) {
    const { project } = this.plan;
    const target = descriptor.op === 'update_item' ? this.resolve(descriptor.item) : undefined;
    const type = project.itemType(descriptor.op === 'create_item' ? descriptor.type : (target as Item).type);
    const fields = descriptor.fields && { fields: checkedFields(project, type, descriptor.fields) };
    const edit = { title: descriptor.title, description: descriptor.description, ...fields };
    if (target) {
      const changes = this.plan.update(target.id, edit);
      return {
        descriptor: { ...descriptor, ...fields, item: target.number },
        item: this.plan.item(target.id),
        changes,
      };
    }
    const item = this.plan.create(type.slug, edit);
    if ('ref' in descriptor && descriptor.ref) this.bind(descriptor.ref, item.id);
    return { descriptor: { ...descriptor, ...fields, type: type.slug }, item, changes: true };
  }

  #addLink(descriptor: LinkDescriptor) {
    const linkType = this.plan.project.linkType(descriptor.linkType).slug;
    const [from, to] = [this.resolve(descriptor.from), this.resolve(descriptor.to)];
    const exists = findLink(this.plan, from.id, linkType, to.id) !== undefined;
    if (descriptor.op === 'create_link') this.plan.link(from.id, linkType, to.id, { rationale: descriptor.rationale });
    else if (exists) this.plan.unlink(from.id, linkType, to.id);
    const spelled = (reference: string, item: Item) => this.#refs.get(fold(reference))?.ref ?? item.number;
    return {
      descriptor: { ...descriptor, linkType, from: spelled(descriptor.from, from), to: spelled(descriptor.to, to) },
      changes: exists === (descriptor.op === 'remove_link'),
    };
  }
}

/** Items before links, so that a link finds its ends and takes their new text; removals before additions. */
const ORDER = { create_item: 0, update_item: 1, remove_link: 2, create_link: 3 };

export const inPlanningOrder = <Entry extends { descriptor: Descriptor }>(entries: Entry[]): Entry[] =>
  entries.toSorted((a, b) => ORDER[a.descriptor.op] - ORDER[b.descriptor.op]);
