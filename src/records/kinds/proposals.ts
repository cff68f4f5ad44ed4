import { and, eq, or, sql } from 'drizzle-orm';
import type { AuditEntry } from '../../audit/append.ts';
import { quote } from '../../common/text.ts';
import type { Database } from '../../db/database.ts';
import { revisions } from '../../db/schema/graph.ts';
import { batches, proposals } from '../../db/schema/proposals.ts';
import { NO_CONTENT } from '../../graph/content.ts';
import type { Content, Item } from '../../graph/item.ts';
import { itemValues } from '../../history/values.ts';
import type { Proposal } from '../../proposals/batch.ts';
import { type Descriptor, type ItemDescriptor, isLink } from '../../proposals/descriptor.ts';
import { type Digests, type Seal, sealOf } from '../../proposals/digests.ts';
import { storedBatches } from '../batches.ts';
import type { Fact, RecordKind } from './kind.ts';

/** The proposals that rest on an item, and the one that made it. */
function proposalsAbout(db: Database, { id }: Item) {
  const itsBatches = db.orm.select({ id: revisions.batchId }).from(revisions).where(eq(revisions.itemId, id));
  const madeIt = and(sql`${proposals.batchId} = any(array(${itsBatches}))`, eq(proposals.newItemId, id));
  return db.orm
    .select({ id: proposals.id, batchId: proposals.batchId })
    .from(proposals)
    .where(or(sql`${proposals.basis} ? ${id}`, madeIt));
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
  async subjectsAbout(item, _graph, db) {
    const onIt = await db.orm.select({ id: batches.id }).from(batches).where(eq(batches.sourceItemId, item.id));
    return [...onIt.map(({ id }) => id), ...(await proposalsAbout(db, item)).map(({ batchId }) => batchId)];
  },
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

function inWords(descriptor: Descriptor): string {
  if (isLink(descriptor))
    return `to ${descriptor.op === 'create_link' ? 'add' : 'remove'} the link ${descriptor.from} ${descriptor.linkType} ${descriptor.to}`;
  if (descriptor.op === 'update_item') return `to change ${descriptor.item}`;
  return `for a new ${descriptor.type}, ${quote(descriptor.title || descriptor.description || '')}`;
}

const decided = (verb: string) => (entry: AuditEntry) => `${verb} the proposal ${inWords(descriptorIn(entry))}`;

function contentIn({ title, description, fields = {} }: ItemDescriptor): Content {
  const filled = Object.entries(fields).map(([key, value]) => [key, value ?? '']);
  return { ...NO_CONTENT, title: title ?? '', description: description ?? '', fields: Object.fromEntries(filled) };
}

export const proposalRecords: RecordKind<'proposal'> = {
  name: 'Decisions',
  sentences: {
    accepted: (entry) => decided((entry.after as Decision).edited ? 'edited and accepted' : 'accepted')(entry),
    dismissed: decided('dismissed'),
    superseded: decided('replaced'),
    reopened: decided('reopened'),
  },
  /** What was proposed or, where the reviewer edited it, how. */
  values(entry, { project }) {
    const [proposed, { edited }] = [descriptorIn(entry), entry.after as Decision];
    if (isLink(proposed)) return [];
    const type = proposed.op === 'create_item' ? proposed.type : '';
    if (!edited || isLink(edited)) return itemValues(project, type, null, contentIn(proposed));
    return itemValues(project, type, contentIn(proposed), contentIn(edited));
  },
  subjectsAbout: async (item, _graph, db) => (await proposalsAbout(db, item)).map(({ id }) => id),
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
