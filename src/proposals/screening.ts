// Decides which of a model's descriptors can become proposals, and says why the others cannot.
import { attempt, Refusal } from '../common/errors.ts';
import { clip, fold, listed, quote } from '../common/text.ts';
import { storable } from '../common/validation.ts';
import { suspectLinksTo } from '../coverage/gaps.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, linkKey } from '../graph/item.ts';
import type { Action } from '../projects/project.ts';
import type { BriefRecord } from './brief-records.ts';
import { splitsIn } from './cards.ts';
import {
  type Descriptor,
  type ItemDescriptor,
  isLink,
  type LinkDescriptor,
  readDescriptor,
  referencesOf,
} from './descriptor.ts';
import { inPlanningOrder, Planner } from './planner.ts';

/** What an answer was written from. */
export interface Assignment {
  brief: BriefRecord;
  action: Action;
  subject: Item;
}

export interface Note {
  index: number;
  code: string;
  message: string;
}

export interface Screened {
  index: number;
  descriptor: Descriptor;
  /** The item as it would be, for a descriptor that makes or edits one. */
  item?: Item;
  basis: Record<string, number>;
}

export interface Screening {
  planner: Planner;
  valid: Screened[];
  skipped: Note[];
  /** The skipped descriptors, as they were written. */
  unread: unknown[];
  /** The id of the edited item from which a new one takes over content, by the new one's id. */
  splits: Map<string, string>;
}

export function screen(graph: Graph, raws: unknown[], assignment?: Assignment): Screening {
  const planner = new Planner(graph);
  const valid: Screened[] = [];
  const skipped: Note[] = [];
  const skippedRefs = new Map<string, number>();

  function skip(index: number, { code, message }: Refusal): void {
    skipped.push({ index, code, message: storable(clip(message, 400)) });
    const ref = (raws[index] as { ref?: unknown } | null)?.ref;
    if (typeof ref === 'string' || typeof ref === 'number') skippedRefs.set(fold(String(ref)), index);
  }

  function admit(index: number, given: Descriptor, splits: Screening['splits']): Screened {
    for (const reference of referencesOf(given)) {
      const cause = skippedRefs.get(fold(reference));
      if (cause === undefined) continue;
      throw new Refusal('depends_on_skipped', `It refers to ${quote(reference)}, and descriptor ${cause} was skipped.`);
    }
    checkWithinBatch(planner, given);
    if (!isLink(given)) refuseStatements(planner, given);
    if (assignment) checkAgainstAction(planner, given, assignment, valid);
    if (assignment && given.op === 'create_link') refuseChildOfSplit(planner, given, splits);
    const { descriptor, item, changes } = planner.add(given);
    if (!changes) throw new Refusal('no_change', NO_CHANGE[given.op]);
    const touched = referencesOf(descriptor).filter((reference) => !planner.isRef(reference));
    const items = touched.map((number) => graph.require(number));
    // Whatever a brief leads to is written from the subject's text.
    if (assignment) items.push(assignment.subject);
    const basis = items.map(({ id, revision }) => [id, assignment?.brief.shown[id] ?? revision]);
    return { index, descriptor, item, basis: Object.fromEntries(basis) };
  }

  const read = raws.flatMap((raw, index) => {
    const descriptor = attempt(() => readDescriptor(raw));
    if (!(descriptor instanceof Refusal)) return { index, descriptor };
    skip(index, descriptor);
    return [];
  });
  function admitAll(entries: typeof read, splits = new Map<string, string>()): void {
    for (const { index, descriptor } of inPlanningOrder(entries)) {
      const admitted = attempt(() => admit(index, descriptor, splits));
      if (admitted instanceof Refusal) skip(index, admitted);
      else valid.push(admitted);
    }
  }
  admitAll(read.filter(({ descriptor }) => !isLink(descriptor)));
  const splits = splitsIn(planner.plan, assignment?.subject);
  admitAll(
    read.filter(({ descriptor }) => isLink(descriptor)),
    splits,
  );
  const byIndex = (a: { index: number }, b: { index: number }) => a.index - b.index;
  const unread = skipped.map(({ index }) => raws[index]);
  return { planner, valid: valid.sort(byIndex), skipped: skipped.sort(byIndex), unread, splits };
}

const NO_CHANGE: Record<Descriptor['op'], string> = {
  create_item: '',
  update_item: 'The item already reads like this.',
  create_link: 'This link exists already, or is earlier in the batch.',
  remove_link: 'There is no such link. get_item lists the links that exist.',
};

function checkWithinBatch(planner: Planner, descriptor: Descriptor): void {
  const refuse = (message: string) => new Refusal('invalid_descriptor', message);
  if (descriptor.op === 'create_item' && descriptor.ref) {
    if (planner.graph.find(descriptor.ref))
      throw refuse(`The ref ${quote(descriptor.ref)} is an item's number. Use a name such as "new-1".`);
    if (planner.isRef(descriptor.ref))
      throw refuse(`The ref ${quote(descriptor.ref)} is used twice. Give each new item its own.`);
  }
  if (descriptor.op === 'create_link') {
    const [fromId, toId] = [planner.resolve(descriptor.from).id, planner.resolve(descriptor.to).id];
    const key = linkKey({ fromId, type: planner.graph.project.linkType(descriptor.linkType).slug, toId });
    if (planner.plan.linkChanges.get(key)?.kind === 'removed')
      throw refuse('Another descriptor removes this link. Send only one of the two.');
  }
  if (descriptor.op === 'update_item' && planner.plan.itemChanges.has(planner.resolve(descriptor.item).id)) {
    throw refuse(`Another descriptor already makes or edits ${quote(descriptor.item)}. Combine the two.`);
  }
}

function refuseChildOfSplit(
  planner: Planner,
  { from, linkType, to }: LinkDescriptor,
  splits: Screening['splits'],
): void {
  const [part, whole] = [planner.resolve(from), planner.resolve(to)];
  if (splits.get(part.id) !== whole.id || part.type !== whole.type || !planner.graph.project.linkType(linkType).acyclic)
    return;
  throw new Refusal(
    'invalid_link',
    `The parts of a split are siblings, so ${quote(from)} does not derive from ${whole.number}. Give it the parents of ${whole.number}, if there are any.`,
  );
}

/** Only a person can say that an item's children cover it, since that closes its gaps with nothing written. */
function refuseStatements(planner: Planner, descriptor: ItemDescriptor): void {
  const { project } = planner.graph;
  const target = descriptor.op === 'update_item' ? planner.resolve(descriptor.item) : undefined;
  const type = project.itemType(descriptor.op === 'create_item' ? descriptor.type : (target as Item).type);
  for (const [name, value] of Object.entries(descriptor.fields ?? {})) {
    const field = project.findField(type, name);
    if (field?.coveredVia && value && value !== target?.fields[field.key]) {
      throw new Refusal(
        'invalid_field',
        `Only a person can fill ${field.key}. Leave it out, and say so in the summary.`,
      );
    }
  }
}

function checkAgainstAction(
  planner: Planner,
  descriptor: Descriptor,
  assignment: Assignment,
  admitted: Screened[],
): void {
  const { graph } = planner;
  const { action, subject, brief } = assignment;
  const { proposes } = action;
  const refuse = (message: string) => new Refusal('not_allowed_by_action', `${action.slug} ${message}.`);

  if (isLink(descriptor)) {
    const [verb, allowed] =
      descriptor.op === 'create_link' ? ['create', proposes.links] : ['remove', proposes.removeLinks];
    const { slug } = graph.project.linkType(descriptor.linkType);
    if (!allowed.includes(slug)) throw refuse(`may not ${verb} ${slug} links. It may ${verb}: ${listed(allowed)}`);
    return;
  }
  if (descriptor.op === 'create_item') {
    const { slug } = graph.project.itemType(descriptor.type);
    if (!proposes.items.includes(slug))
      throw refuse(`may not create a ${slug}. It may create: ${listed(proposes.items)}`);
    if (admitted.length >= proposes.maxItems)
      throw refuse(`may create at most ${proposes.maxItems} items in one batch`);
    return;
  }

  const target = planner.resolve(descriptor.item);
  const dependents = () => suspectLinksTo(graph, subject).map((link) => graph.item(link.fromId));
  const editable = proposes.updates === 'subject' ? [subject] : proposes.updates ? dependents() : [];
  if (!editable.some((item) => item.id === target.id)) {
    throw refuse(`may not edit ${target.number}. It may edit: ${listed(editable.map((item) => item.number))}`);
  }
  const type = graph.project.itemType(target.type);
  const texts = (['title', 'description'] as const).filter(
    (key) => descriptor[key] !== undefined && descriptor[key] !== target[key],
  );
  const fields = Object.entries(descriptor.fields ?? {}).flatMap(([name, value]) => {
    const key = graph.project.findField(type, name)?.key;
    return key && (value ?? '') !== (target.fields[key] ?? '') ? key : [];
  });
  const changed = [...texts, ...fields];
  const barred = proposes.updateFields && changed.find((key) => !proposes.updateFields?.includes(key));
  if (barred) throw refuse(`may not change ${barred}. It may change: ${listed(proposes.updateFields ?? [])}`);
  const unseen = brief.shown[target.id] ? changed.find((key) => brief.shortened[target.id]?.includes(key)) : changed[0];
  if (unseen) {
    throw new Refusal(
      'text_shortened',
      `The brief did not show all of ${target.number}'s ${unseen}, so a rewrite would lose text. Read it with get_item and propose the edit without a briefId.`,
    );
  }
}
