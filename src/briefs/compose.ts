// Puts a brief together. Sections take their share of the token budget in order of importance, not of reading.
import { MAX_RESULT_LENGTH } from '../common/paging.ts';
import { BYTES_PER_TOKEN, byteSize, plural } from '../common/text.ts';
import type { Graph } from '../graph/graph.ts';
import { type Item, textsOf } from '../graph/item.ts';
import type { Action } from '../projects/project.ts';
import type { BriefRecord } from '../proposals/brief-records.ts';
import type { Precedent } from '../proposals/precedents.ts';
import { dismissalLine, findingLines, pendingLine, standsAlone } from './history-text.ts';
import { itemSections } from './item-sections.ts';
import { fullText, within } from './item-text.ts';
import { Budget, type Entry } from './layout.ts';
import { neighboursOf } from './neighbours.ts';
import { contextText, glossaryFor, scalesText } from './project-text.ts';
import { DATA_PREFACE, fenceTag, handBack, REPLY_ONLY, taskText } from './task-text.ts';
import { writableTypes } from './writable.ts';

export interface Material {
  id: string;
  graph: Graph;
  action: Action;
  subject: Item;
  precedents: Precedent[];
  changes: string[];
}

/** How a brief reaches its model. */
export interface Delivery {
  /** Whether the server sends it, with a schema that the answer must fit. */
  enforced?: boolean;
  /** A lower limit than the usual, for a client that cuts results sooner. */
  maxCharacters?: number;
}

export interface Composed extends Pick<BriefRecord, 'text' | 'shown' | 'shortened' | 'sourceStart' | 'sourceEnd'> {
  /** The start of `text`, which is the same for every subject. */
  task: string;
  candidates: string[];
  omitted: string[];
}

/** Kept back for saying what was left out. */
const OMISSIONS_BYTES = 900;

const plain = (lines: string[]): Entry[] => lines.map((text) => ({ full: () => ({ text }) }));

/** With `Object.fromEntries`, V8 would make and then collect a hidden class for every id. */
function byId<T>(entries: [id: string, value: T][]): Record<string, T> {
  const record: Record<string, T> = Object.create(null);
  for (const [id, value] of entries) record[id] = value;
  return record;
}

/** What a tool's result holds beside a brief and its two lists: its id, its slug, its subject's number and the keys. */
const ENVELOPE_LENGTH = 500;
/** What escaping in JSON and the list of candidates usually add to a brief. */
const USUAL_GROWTH = 1.12;
/** With less room for data than this, a brief could not show its subject. */
const LEAST_DATA_BYTES = 3000;

/** A brief within the action's budget, and short enough to reach a model whole as a tool's result. */
export function compose(
  material: Material,
  { enforced = false, maxCharacters = MAX_RESULT_LENGTH }: Delivery,
): Composed {
  const { id, graph, action } = material;
  const task = taskText(graph.project, action, enforced);
  const frame = {
    task,
    opening: `${task}${DATA_PREFACE}\n\n<${fenceTag(id)}>\n\n`,
    closing: `</${fenceTag(id)}>\n\n`,
    ending: enforced ? REPLY_ONLY : handBack(id),
  };
  const limit = Math.min(maxCharacters, MAX_RESULT_LENGTH) - ENVELOPE_LENGTH;
  const fixed = byteSize(frame.opening + frame.closing + frame.ending) + OMISSIONS_BYTES;
  let room = Math.min(action.context.budget * BYTES_PER_TOKEN, limit / USUAL_GROWTH) - fixed;
  for (;;) {
    const brief = filled(material, frame, new Budget(Math.max(room, LEAST_DATA_BYTES)));
    // In bytes, which are never fewer than the characters: Codex cuts what goes beyond 40,000 of them.
    const excess = byteSize(JSON.stringify([brief.text, brief.candidates, brief.omitted])) - limit;
    if (excess <= 0 || room <= LEAST_DATA_BYTES) return brief;
    room -= Math.max(excess / 2, room / 10);
  }
}

type Frame = Record<'task' | 'opening' | 'closing' | 'ending', string>;

function filled(
  { graph, action, subject, precedents, changes }: Material,
  { task, opening, closing, ending }: Frame,
  budget: Budget,
): Composed {
  const { project } = graph;
  const { omitted } = budget;

  const context = budget.spend(contextText(project, budget.share(0.2)));
  if (context.includes('[…]')) omitted.push('Part of the project context: get_project has it all.');
  const { neighbours, total } = neighboursOf(graph, subject, action.context.follow);
  const subjectText = fullText(project, subject, budget.share(0.45), total === 0 ? 'links: none yet' : '');
  const subjectSection = budget.section('Subject', [{ full: () => subjectText }], 1);
  const changeEntries = plain(changes.map((text) => within(text, budget.share(0.2))));
  const changed = budget.section(
    'How the subject changed',
    changeEntries,
    0.3,
    "accounts of changes: see the item's history in the web app.",
  );
  const findings = budget.section(
    'Findings about the subject',
    plain(findingLines(graph, action, subject)),
    0.15,
    'findings: get_item and get_trace_gaps list them.',
  );

  const { risk } = project.structure;
  const types = [subject.type, ...writableTypes(project, action).map(({ slug }) => slug)];
  const scales = budget.section(
    'Risk scales',
    plain(risk && types.includes(risk.type) ? scalesText(risk) : []),
    0.4,
    'risk scales: get_project has them.',
  );
  const nearby = [
    subjectText.text,
    ...neighbours.slice(0, 10).map(({ item }) => textsOf(item).join('\n').slice(0, 1000)),
  ];
  const glossary = budget.section(
    'Glossary',
    plain(glossaryFor(project, nearby.join('\n'))),
    0.12,
    'glossary terms: get_project has them.',
  );

  const withStatus = (status: Precedent['status']) =>
    precedents.filter((each) => each.status === status && standsAlone(graph, each));
  const pending = budget.section(
    'Already proposed and waiting for review (not accepted; do not repeat or link)',
    plain(withStatus('pending').map(pendingLine)),
    0.2,
    'pending proposals at least: list_proposal_batches with this item shows them.',
  );
  const dismissals = plain(withStatus('dismissed').map((each) => dismissalLine(graph, each)));
  const dismissed = budget.section(
    'Dismissed by reviewers (learn from the reasons)',
    dismissals,
    0.15,
    'dismissals: list_proposal_batches shows them.',
  );
  const accepted = withStatus('accepted')
    .flatMap(({ newItemId }) => graph.find(newItemId ?? '') ?? [])
    .filter((item) => !item.archived);
  const { sections, unlinked } = itemSections(graph, action, subject, { neighbours, total, accepted }, budget);

  const sources = [scales, glossary, subjectSection, ...sections];
  const items = sources
    .flatMap(({ shown }) => shown)
    .flatMap(({ item, shortened = [] }) => (item ? { item, shortened } : []));
  const cut = items.filter(({ shortened }) => shortened.length > 0);
  if (cut.length) {
    const which = subjectText.shortened?.length ? ', the subject among them' : '';
    omitted.push(`Text marked […] in ${plural(cut.length, 'item')}${which}: get_item has it whole.`);
  }
  const sourceText = context + sources.map(({ text }) => text).join('');
  const history = [changed, findings, pending, dismissed].map(({ text }) => text).join('');
  const leftOut = omitted.length ? `## Left out to fit\n\n${omitted.map((line) => `- ${line}\n`).join('')}\n` : '';
  return {
    task,
    text: opening + sourceText + history + closing + leftOut + ending,
    sourceStart: opening.length,
    sourceEnd: opening.length + sourceText.length,
    shown: byId(items.map(({ item }) => [item.id, item.revision])),
    // Only an edit is checked against what was cut.
    shortened: byId(action.proposes.updates ? cut.map(({ item, shortened }) => [item.id, shortened]) : []),
    candidates: unlinked.map((item) => item.number),
    omitted,
  };
}
