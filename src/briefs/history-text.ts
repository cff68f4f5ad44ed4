// What a brief says about the subject's state and about earlier proposals. None of it is a source for values.
import { diffWordsWithSpace } from 'diff';
import { listed, oneLine } from '../common/text.ts';
import { gapsOf, suspectLinksTo } from '../coverage/gaps.ts';
import { wordingFindings } from '../coverage/wording.ts';
import type { Database } from '../db/database.ts';
import { differences } from '../graph/content.ts';
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import { revisionAt } from '../graph/repository.ts';
import type { Action } from '../projects/project.ts';
import { type Descriptor, isLink } from '../proposals/descriptor.ts';
import type { Precedent } from '../proposals/precedents.ts';
import { within } from './item-text.ts';

export function findingLines(graph: Graph, action: Action, subject: Item): string[] {
  const gaps = gapsOf(graph, subject).filter((gap) => !gap.link && gap.actionSlug === action.slug);
  const lines = gaps.map((gap) => `- Gap: ${gap.message}`);
  if (!action.context.include.includes('wording')) return lines;
  const findings = wordingFindings(graph.project, subject).map(({ message }) => `- Wording: ${message}`);
  return [
    ...(findings.length ? findings : ['- Wording: the automatic check found nothing. It reads words, not meaning.']),
    ...lines,
  ];
}

const MOST_FORMER_REVISIONS = 3;
const SHOWN_WHOLE_UP_TO = 800;

function changeLine(key: string, before: string, after: string): string {
  const pieces =
    before.length + after.length > SHOWN_WHOLE_UP_TO && diffWordsWithSpace(before, after, { maxEditLength: 400 });
  if (!pieces)
    return `${key} was: ${within(before, 1500) || '(empty)'}\n${key} is now: ${within(after, 1500) || '(empty)'}`;
  const marked = pieces.map(({ added, removed, value }) => {
    if (added || removed) return added ? `{+${value}+}` : `[-${value}-]`;
    return value.length > 200 ? `${value.slice(0, 90)} … ${value.slice(-90)}`.toWellFormed() : value;
  });
  return `${key}, with [-removed-] and {+added+} text: ${within(marked.join(''), 3000)}`;
}

/** How the subject has changed since each of its suspect links was made. */
export async function changeLines(db: Database, graph: Graph, subject: Item): Promise<string[]> {
  const links = suspectLinksTo(graph, subject);
  if (links.length === 0) return ['No link to the subject is suspect, so there is nothing to assess.'];
  const type = graph.project.itemType(subject.type);
  const revisions = [...new Set(links.map((link) => link.toRevision))].sort((a, b) => a - b);
  const lines = revisions.slice(0, MOST_FORMER_REVISIONS).map(async (revision) => {
    const numbers = links.filter((link) => link.toRevision === revision).map((link) => graph.item(link.fromId).number);
    const former = await revisionAt(db, graph.project.id, subject.id, revision);
    const changes = former ? differences(type, former, subject) : [];
    const heading = `Suspect, linked when the subject was at revision ${revision}: ${listed(numbers, 40)}. Since then:`;
    return [heading, ...changes.slice(0, 4).map(({ key, before, after }) => changeLine(key, before, after))].join('\n');
  });
  return Promise.all(lines);
}

function described(descriptor: Descriptor): string {
  if (isLink(descriptor)) {
    return `${descriptor.op === 'remove_link' ? 'remove the link' : 'link'} ${descriptor.from} ${descriptor.linkType} ${descriptor.to}`;
  }
  const { title, description, fields } = descriptor;
  const what = descriptor.op === 'create_item' ? `new ${descriptor.type}` : `edit of ${descriptor.item}`;
  const text = [title, description].filter(Boolean).join(': ') || JSON.stringify(fields);
  return `${what}: ${within(oneLine(text), 320)}`;
}

/** A new item's own links are left out: the item stands for them. */
export const standsAlone = (graph: Graph, { descriptor }: Precedent): boolean =>
  !isLink(descriptor) || Boolean(graph.find(descriptor.from) && graph.find(descriptor.to));

export const pendingLine = ({ descriptor }: Precedent): string => `- ${described(descriptor)}`;

export function dismissalLine(graph: Graph, { descriptor, sourceItemId, reason }: Precedent): string {
  const number = graph.find(sourceItemId ?? '')?.number;
  const subject = number ? `For ${number}, ` : '';
  return `- ${subject}${described(descriptor)}\n  Reason: ${within(oneLine(reason ?? 'none given'), 300)}`;
}
