import { type Column, type SQL, sql } from 'drizzle-orm';
import type { AuditEntry } from '../../audit/append.ts';
import { quote } from '../../common/text.ts';
import { auditEntries } from '../../db/schema/audit.ts';
import { revisions } from '../../db/schema/graph.ts';
import { batches, proposals } from '../../db/schema/proposals.ts';
import { NO_CONTENT } from '../../graph/content.ts';
import type { Graph } from '../../graph/graph.ts';
import type { Content, Item } from '../../graph/item.ts';
import { itemValues } from '../../history/values.ts';
import type { Proposal } from '../../proposals/batch.ts';
import { type Descriptor, type ItemDescriptor, isLink } from '../../proposals/descriptor.ts';
import { type Digests, type Seal, sealOf } from '../../proposals/digests.ts';
import { storedBatches } from '../batches.ts';
import type { Fact, Reading, RecordKind } from './kind.ts';

/** A column of the proposals that rest on an item, and of the one that made it. */
function proposalsAbout({ id }: Item, { project }: Graph, column: Column): SQL {
  const itsBatches = sql`array(select ${revisions.batchId} from ${revisions} where ${revisions.itemId} = ${id})`;
  // Once its acceptance is undone, only the record says that a proposal made the item.
  const madeIt = sql`${proposals.newItemId} = ${id} or exists (select from ${auditEntries}
    where chain = ${project.id} and subject = ${proposals.id}::text and after ->> 'made' = ${id})`;
  return sql`select ${column}::text from ${proposals}
    where ${proposals.basis} ? ${id} or (${proposals.batchId} = any(${itsBatches}) and (${madeIt}))`;
}

const progressFact = (batchId: string, state: Digests): Fact => ({
  key: `progress ${batchId}`,
  name: `a proposal of batch ${batchId}`,
  state,
});

/** Whether a batch is open follows from its proposals, so an entry says only that it should. */
const sealFacts = (id: string, seal: Seal, open = true): Fact[] => [
  { key: `batch ${id}`, name: `batch ${id}`, state: { ...seal.batch, open } },
  { key: `brief ${id}`, name: `the brief of batch ${id}`, state: seal.brief ?? {} },
  { key: `proposals ${id}`, name: `a proposal of batch ${id}`, state: seal.proposals },
  progressFact(id, seal.progress),
];

type Decision = Pick<Proposal, 'status' | 'edited' | 'decidedBy' | 'reason' | 'changedAt'>;

const decisionFact = (
  id: string,
  { status, edited, decidedBy, reason, changedAt }: Decision,
  descriptor: unknown,
): Fact => ({
  key: id,
  name: `the decision on proposal ${id}`,
  state: { status, edited, decidedBy, reason, changedAt, descriptor },
});

export const batchRecords: RecordKind<'batch'> = {
  name: 'Batches',
  sentences: {
    created: ({ after }) =>
      `asked for a batch of proposals${(after as { action?: string }).action ? `, with ${(after as { action: string }).action}` : ''}`,
    sealed: () => 'added the digests of an earlier batch to the record',
  },
  values: () => [],
  subjectsAbout: (item, graph) =>
    sql`select ${batches.id}::text from ${batches} where ${batches.sourceItemId} = ${item.id}
      union ${proposalsAbout(item, graph, proposals.batchId)}`,
  facts: ({ subject, after }) => sealFacts(subject, after as Seal),
  async *stored({ db, chain, design }) {
    for await (const stretch of design ? storedBatches(db, chain) : []) {
      yield stretch.flatMap(({ batch, proposals: all, brief }) => {
        // A proposal that nobody has touched has no entry, so anything that it says of a decision is unaccounted for.
        const isUntouched = ({ status, edited, decidedBy, reason, changedAt }: Proposal) =>
          status === 'pending' &&
          !edited &&
          decidedBy === null &&
          reason === null &&
          changedAt.getTime() === batch.createdAt.getTime();
        const open = batch.open === all.some(({ status }) => status === 'pending');
        const decisions = all
          .filter((each) => !isUntouched(each))
          .map((each) => decisionFact(each.id, each, each.descriptor));
        return [...sealFacts(batch.id, sealOf(batch, all, brief), open), ...decisions];
      });
    }
  },
};

const descriptorIn = ({ before }: AuditEntry) => (before as { descriptor: Descriptor }).descriptor;

function inWords(descriptor: Descriptor, { graph }: Reading): string {
  const end = (reference: string) => graph?.find(reference)?.number ?? '(new item)';
  if (isLink(descriptor))
    return `to ${descriptor.op === 'create_link' ? 'add' : 'remove'} the link ${end(descriptor.from)} ${descriptor.linkType} ${end(descriptor.to)}`;
  if (descriptor.op === 'update_item') return `to change ${descriptor.item}`;
  return `for a new ${descriptor.type}, ${quote((descriptor.title || descriptor.description || '').replace(/\.$/, ''))}`;
}

const decided = (verb: string) => (entry: AuditEntry, reading: Reading) =>
  `${verb} the proposal ${inWords(descriptorIn(entry), reading)}`;

function contentIn({ title, description, fields = {} }: ItemDescriptor): Content {
  const filled = Object.entries(fields).map(([key, value]) => [key, value ?? '']);
  return { ...NO_CONTENT, title: title ?? '', description: description ?? '', fields: Object.fromEntries(filled) };
}

export const proposalRecords: RecordKind<'proposal'> = {
  name: 'Decisions',
  sentences: {
    accepted: (entry, reading) =>
      decided((entry.after as Decision).edited ? 'edited and accepted' : 'accepted')(entry, reading),
    dismissed: decided('dismissed'),
    superseded: decided('replaced'),
    reopened: decided('reopened'),
  },
  /** What was proposed or, where the reviewer edited it, how. */
  values(entry, { graph }) {
    const [proposed, { edited }] = [descriptorIn(entry), entry.after as Decision];
    if (isLink(proposed)) return [];
    const type = proposed.op === 'create_item' ? proposed.type : '';
    if (!edited || isLink(edited)) return itemValues(graph?.project, type, null, contentIn(proposed));
    return itemValues(graph?.project, type, contentIn(proposed), contentIn(edited));
  },
  subjectsAbout: (item, graph) => proposalsAbout(item, graph, proposals.id),
  facts(entry) {
    const { subject, actorName, reason, at, batchId } = entry;
    const { status, edited = null, progress } = entry.after as Decision & { progress?: Digests };
    const decision = { status, edited, decidedBy: status === 'pending' ? null : actorName, reason, changedAt: at };
    return [
      decisionFact(subject, decision, descriptorIn(entry)),
      ...(progress ? [progressFact(batchId as string, progress)] : []),
    ];
  },
  // Decisions are read along with their batches.
  async *stored() {},
};
