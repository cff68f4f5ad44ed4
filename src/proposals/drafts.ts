import { attempt, Refusal } from '../common/errors.ts';
import { edited, NO_CONTENT } from '../graph/content.ts';
import type { Graph } from '../graph/graph.ts';
import type { Content, Item } from '../graph/item.ts';
import type { ItemType } from '../projects/template-schema.ts';
import type { Proposal } from './batch.ts';
import { type Descriptor, isLink, proposedContent } from './descriptor.ts';
import type { Origins } from './origins.ts';

/** A proposal for a new item or an edit, as text. */
export interface Draft {
  proposal: Proposal;
  /** Missing if the template no longer has it. */
  type?: ItemType;
  /** For an edit: the item, and its text without the edit. */
  item?: Item;
  before: Content;
  after: Content;
  /** What was accepted, where the reviewer changed it. */
  final?: Content;
}

export function draftOf(graph: Graph, proposal: Proposal, origins: Origins): Draft | undefined {
  const { project } = graph;
  const { descriptor, status } = proposal;
  if (isLink(descriptor)) return undefined;
  const item = descriptor.op === 'update_item' ? graph.require(descriptor.item) : undefined;
  const type = project.findItemType(descriptor.op === 'create_item' ? descriptor.type : (item as Item).type);
  const before = item ? (status === 'pending' ? item : origins.asSeen(item, proposal)) : NO_CONTENT;

  function outcome(change: Descriptor): Content {
    if (isLink(change)) return before;
    const checked = type && attempt(() => edited(project, type, before, change));
    if (checked && !(checked instanceof Refusal)) return checked;
    // The template has changed under it, but the reviewer must still be able to read it and mend it.
    const { title, description, fields } = proposedContent(change);
    return {
      ...before,
      title: title || before.title,
      description: description || before.description,
      fields: { ...before.fields, ...fields },
    };
  }
  return {
    proposal,
    type,
    item,
    before,
    after: outcome(origins.meant(proposal)),
    final: proposal.edited ? outcome(proposal.edited) : undefined,
  };
}
