// Flags never block. They tell the model what to fix and the reviewer where to look.
import { clip } from '../../common/text.ts';
import { wordingFindings } from '../../coverage/wording.ts';
import { type Item, MAX_ITEM_LENGTH } from '../../graph/item.ts';
import type { Flag } from '../batch.ts';
import { droppedInto, stemsOf } from '../cards.ts';
import { isLink } from '../descriptor.ts';
import type { Precedent } from '../precedents.ts';
import type { Assignment, Screening } from '../screening.ts';
import { repeatCheck } from './repeat-flags.ts';
import { valueCheck } from './value-flags.ts';

/** The new items that the batch's links tie to the subject or to what the brief showed around it. */
function tracedItems({ planner, splits }: Screening, assignment?: Assignment): Set<string> {
  const { graph, plan } = planner;
  const isNew = (id: string) => !graph.find(id);
  const subjectId = assignment?.subject.id;
  const nextToSubject = (id: string) =>
    plan.linksFrom(id).some((link) => link.toId === subjectId) ||
    plan.linksTo(id).some((link) => link.fromId === subjectId);
  // The halves of a split requirement trace to its parent, and a test to the output's input: one step away counts.
  const anchors = (id: string) => !isNew(id) && (!assignment || id === subjectId || nextToSubject(id));

  const links = [...plan.linkChanges.values()]
    .filter((change) => change.kind === 'created')
    .map((change) => change.link);
  const traced = new Set(links.flatMap((link) => [link.fromId, link.toId]).filter(anchors));
  // A part of a split has no origin to link to if the whole had none.
  for (const [part, whole] of splits) if (graph.linksFrom(whole).length === 0) traced.add(part);
  for (const id of traced) {
    for (const { fromId, toId } of links) {
      const other = fromId === id ? toId : toId === id ? fromId : undefined;
      if (other && isNew(other)) traced.add(other);
    }
  }
  return traced;
}

/** An edit that is half of a split, where the other half was skipped, would lose text. */
function lostTextCheck({ planner, unread }: Screening, assignment?: Assignment): (item: Item) => Flag[] {
  const drafts = unread.filter((raw) => typeof raw === 'object' && raw !== null && !('linkType' in raw));
  const stems = stemsOf([clip(JSON.stringify(drafts), MAX_ITEM_LENGTH)]);
  const message = 'It drops text that a skipped descriptor may have been meant to take over.';
  return (item) => {
    const before = drafts.length > 0 && planner.graph.find(item.id);
    if (!before) return [];
    // A split may be reworded altogether.
    const splitting = assignment?.subject.id === item.id && assignment.action.proposes.items.includes(item.type);
    return splitting || droppedInto(before, item)(stems) ? [{ code: 'dropped-text', message }] : [];
  };
}

/** The flags of each valid descriptor, in order. */
export function flagsOf(screening: Screening, precedents: Precedent[], assignment?: Assignment): Flag[][] {
  const { planner, valid } = screening;
  const checkValues = valueCheck(planner, assignment);
  const checkRepeats = repeatCheck(planner, precedents);
  const checkLostText = lostTextCheck(screening, assignment);
  const traced = tracedItems(screening, assignment);

  return valid.map(({ index, descriptor, item }) => {
    if (isLink(descriptor) || !item) return checkRepeats(descriptor, index);
    const flags = [...checkValues(descriptor, item), ...checkRepeats(descriptor, index), ...checkLostText(item)];
    const rewrites = descriptor.description !== undefined || (descriptor.title !== undefined && !item.description);
    if (rewrites) {
      for (const { message } of wordingFindings(planner.graph.project, item)) flags.push({ code: 'wording', message });
    }
    if (descriptor.op === 'create_item' && !traced.has(item.id)) {
      flags.push({
        code: 'unlinked',
        message: `No link in this batch traces it to ${assignment?.subject.number ?? 'an existing item'}.`,
      });
    }
    return flags;
  });
}
