// Chooses what a brief shows and shares the action's token budget among its sections.
import { BYTES_PER_TOKEN, byteSize, plural } from '../common/text.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, isSuspect, type Link, linkText, textsOf } from '../graph/item.ts';
import { compareNumbers } from '../graph/number-order.ts';
import type { Action } from '../projects/project.ts';
import type { BriefRecord } from '../proposals/brief-records.ts';
import type { Precedent } from '../proposals/precedents.ts';
import { dismissalLine, findingLines, pendingLine, standsAlone } from './history-text.ts';
import { fullText, lineText, within } from './item-text.ts';
import { type Entry, layOut, type Section } from './layout.ts';
import { type Neighbour, neighboursOf } from './neighbours.ts';
import { contextText, glossaryFor, scalesText } from './project-text.ts';
import { rankCandidates } from './ranking.ts';
import { DATA_PREFACE, fenceTag, handBack, taskText, writableTypes } from './task-text.ts';

export interface Material {
  id: string;
  graph: Graph;
  action: Action;
  subject: Item;
  precedents: Precedent[];
  changes: string[];
}

export interface Composed extends Pick<BriefRecord, 'text' | 'shown' | 'shortened' | 'sourceStart' | 'sourceEnd'> {
  /** The start of `text`, which is the same for every subject. */
  task: string;
  candidates: string[];
  omitted: string[];
}

const OMISSIONS_BYTES = 900;
const NEIGHBOUR_BYTES = 3000;
const CANDIDATE_BYTES = 1200;
const MOST_EXAMPLES = 2;
const MOST_LINKS_NOTED = 4;

const plain = (lines: string[]): Entry[] => lines.map((text) => ({ full: () => ({ text }) }));

function linkList(graph: Graph, links: readonly Link[]): string {
  const texts = links.slice(0, 50).map((link) => linkText(graph, link) + (isSuspect(graph, link) ? ' (suspect)' : ''));
  return (
    texts.sort(compareNumbers).slice(0, MOST_LINKS_NOTED).join('; ') + (links.length > MOST_LINKS_NOTED ? '; …' : '')
  );
}

function itemEntry(graph: Graph, { item, links }: Neighbour, bytes: number): Entry {
  return {
    full() {
      const all = [...new Set([...links, ...graph.linksFrom(item.id).slice(0, 50)])].filter(
        (link) => !graph.item(link.toId).archived,
      );
      const noted = all.length > MOST_LINKS_NOTED && links.length ? links : all;
      return fullText(graph.project, item, bytes, noted.length ? `links: ${linkList(graph, noted)}` : '');
    },
    brief: () => lineText(item, linkList(graph, links)),
  };
}

export function compose({ id, graph, action, subject, precedents, changes }: Material): Composed {
  const { project } = graph;
  const task = taskText(project, action);
  const opening = `${task}${DATA_PREFACE}\n\n<${fenceTag(id)}>\n\n`;
  const closing = `</${fenceTag(id)}>\n\n`;
  let left =
    Math.floor(action.context.budget * BYTES_PER_TOKEN) - byteSize(opening + closing + handBack(id)) - OMISSIONS_BYTES;
  const omitted: string[] = [];
  const share = (fraction: number) => Math.floor(left * fraction);
  function section(heading: string, entries: Entry[], bytes: number, what?: string, total = entries.length): Section {
    const laidOut = layOut(heading, entries, bytes);
    left -= byteSize(laidOut.text);
    if (what && laidOut.shown.length < total)
      omitted.push(`${(total - laidOut.shown.length).toLocaleString('en')} more ${what}`);
    return laidOut;
  }

  const context = contextText(project, share(0.2));
  left -= byteSize(context);
  if (context.includes('[…]')) omitted.push('Part of the project context: get_project has it all.');
  const subjectText = fullText(project, subject, share(0.45));
  const subjectSection = section('Subject', [{ full: () => subjectText }], left);
  const changed = section(
    'How the subject changed',
    plain(changes.map((text) => within(text, share(0.2)))),
    share(0.3),
    "accounts of changes: see the item's history in the web app.",
  );
  const findings = section(
    'Findings about the subject',
    plain(findingLines(graph, action, subject)),
    share(0.15),
    'findings: get_trace_gaps lists them.',
  );

  const { risk } = project.model;
  const aboutRisk =
    risk && (subject.type === risk.type || writableTypes(project, action).some(({ slug }) => slug === risk.type));
  const scales = section(
    'Risk scales',
    plain(aboutRisk ? scalesText(risk) : []),
    share(0.4),
    'risk scales: get_project has them.',
  );

  const { neighbours, total } = neighboursOf(graph, subject, action.context.follow);
  const nearbyText = [
    subjectText.text,
    ...neighbours.slice(0, 10).map(({ item }) => textsOf(item).join('\n').slice(0, 1000)),
  ].join('\n');
  const glossary = section(
    'Glossary',
    plain(glossaryFor(project, nearbyText)),
    share(0.12),
    'glossary terms: get_project has them.',
  );

  const withStatus = (status: Precedent['status']) =>
    precedents.filter((each) => each.status === status && standsAlone(graph, each));
  const pending = section(
    'Already proposed and waiting for review (not accepted; do not repeat or link)',
    plain(withStatus('pending').map(pendingLine)),
    share(0.2),
    'pending proposals at least: list_proposal_batches with this item shows them.',
  );
  const dismissed = section(
    'Dismissed by reviewers (learn from the reasons)',
    plain(withStatus('dismissed').map((each) => dismissalLine(graph, each))),
    share(0.15),
    'dismissals: list_proposal_batches shows them.',
  );

  const { candidates: candidateTypes } = action.context;
  const related = section(
    'Linked to the subject, directly or through other items',
    neighbours.map((neighbour) => itemEntry(graph, neighbour, Math.min(NEIGHBOUR_BYTES, share(0.25)))),
    share(candidateTypes.length ? 0.5 : 0.95),
    'related items: get_item pages through the links, and get_impact follows them.',
    total,
  );

  const taken = new Set([subject.id, ...related.shown.map(({ item }) => item?.id as string)]);
  for (const link of graph.linksFrom(subject.id)) taken.add(link.toId);
  for (const link of graph.linksTo(subject.id)) taken.add(link.fromId);
  const ranked = rankCandidates(graph, action, subject, taken);
  const styleModels = withStatus('accepted')
    .map(({ newItemId }) => graph.find(newItemId ?? ''))
    .filter(
      (item): item is Item =>
        item !== undefined && !item.archived && !taken.has(item.id) && !ranked.slice(0, 20).includes(item),
    )
    .slice(0, MOST_EXAMPLES);
  const examples = section(
    'Accepted from this action before (for style, not content)',
    styleModels.map((item) => ({ full: () => fullText(project, item, CANDIDATE_BYTES) })),
    share(0.2),
  );
  const exampleItems = examples.shown.flatMap(({ item }) => item ?? []);

  const available = candidateTypes.reduce((sum, type) => sum + graph.inOrder(type).length, 0);
  const elsewhere = [...taken]
    .map((each) => graph.item(each))
    .concat(exampleItems)
    .filter((item) => !item.archived && candidateTypes.includes(item.type));
  const candidates = section(
    'Candidates: existing items not linked to the subject, likeliest first (most will not apply)',
    ranked
      .filter((item) => !exampleItems.includes(item))
      .map((item) => itemEntry(graph, { item, links: [] }, CANDIDATE_BYTES)),
    left,
    'items that rank lower as candidates: search_items finds them.',
    available - elsewhere.length,
  );

  const sources = [scales, glossary, subjectSection, related, candidates, examples];
  const items = sources
    .flatMap(({ shown }) => shown)
    .flatMap(({ item, shortened = [] }) => (item ? { item, shortened } : []));
  const cut = items.filter(({ shortened }) => shortened.length > 0);
  if (cut.length) {
    const which = subjectText.shortened?.length ? ', the subject among them' : '';
    omitted.push(`Text marked […] in ${plural(cut.length, 'item')}${which}: get_item has it whole.`);
  }
  const lonely = total === 0 ? 'Nothing is linked to the subject yet.\n\n' : '';
  const accepted = context + sources.map((each) => each.text + (each === subjectSection ? lonely : '')).join('');
  const leftOut = omitted.length ? `## Left out to fit\n\n${omitted.map((line) => `- ${line}\n`).join('')}\n` : '';
  const linked = new Set([
    ...candidates.shown.map(({ item }) => item),
    ...exampleItems.filter((item) => ranked.includes(item)),
  ]);
  return {
    task,
    text:
      opening +
      accepted +
      changed.text +
      findings.text +
      pending.text +
      dismissed.text +
      closing +
      leftOut +
      handBack(id),
    sourceStart: opening.length,
    sourceEnd: opening.length + accepted.length,
    shown: Object.fromEntries(items.map(({ item }) => [item.id, item.revision])),
    shortened: Object.fromEntries(cut.map(({ item, shortened }) => [item.id, shortened])),
    candidates: ranked.filter((item) => linked.has(item)).map((item) => item.number),
    omitted,
  };
}
