import { eq } from 'drizzle-orm';
import type { AuditEntry } from '../../audit/append.ts';
import type { ChangeRow } from '../../audit/changes.ts';
import { DESIGN_KINDS, kindOf } from '../../audit/events.ts';
import { changes } from '../../db/schema/audit.ts';
import { type Baseline, listBaselines } from '../../history/baselines.ts';
import { settingValues } from '../../history/values.ts';
import { concernsNoItem, type Fact, type RecordKind } from './kind.ts';

const changeFact = ({ number, firstSeq, lastSeq, at }: Omit<ChangeRow, 'projectId'>): Fact => ({
  key: `change ${number}`,
  name: `change ${number}`,
  state: { firstSeq, lastSeq, at },
});

/** A change has no entry of its own. It is each unbroken run of entries about the design that share one time. */
export class ChangesInChain {
  readonly #runs: Omit<ChangeRow, 'projectId'>[] = [];

  add({ event, seq, at }: AuditEntry): void {
    if (!DESIGN_KINDS.includes(kindOf(event))) return;
    const last = this.#runs.at(-1);
    if (last?.lastSeq === seq - 1 && last.at.getTime() === at.getTime()) last.lastSeq = seq;
    else this.#runs.push({ number: this.#runs.length + 1, firstSeq: seq, lastSeq: seq, at });
  }

  /** Each with the entry that ends it. */
  facts(): [Fact, seq: number][] {
    return this.#runs.map((run) => [changeFact(run), run.lastSeq]);
  }
}

export const changeRecords: RecordKind<'change'> = {
  name: 'Undoing',
  sentences: { undone: ({ subject }) => `undid change ${subject}` },
  values: () => [],
  subjectsAbout: concernsNoItem,
  facts: () => [],
  async *stored({ db, chain, design }) {
    if (design) yield (await db.orm.select().from(changes).where(eq(changes.projectId, chain))).map(changeFact);
  },
};

const baselineFact = ({
  name,
  note,
  change,
  digest,
  actorId,
  actorName,
  createdAt,
}: Omit<Baseline, 'projectId'>): Fact => ({
  key: `baseline ${name}`,
  name: `the baseline ${name}`,
  state: { note, change, digest, actorId, actorName, createdAt },
});

export const baselineRecords: RecordKind<'baseline'> = {
  name: 'Baselines',
  sentences: { created: ({ subject }) => `created the baseline ${subject}` },
  values: ({ after }) => settingValues(null, after as object),
  subjectsAbout: concernsNoItem,
  facts: ({ subject, after, actorId, actorName, at }) => [
    baselineFact({
      ...(after as Pick<Baseline, 'note' | 'change' | 'digest'>),
      name: subject,
      actorId,
      actorName,
      createdAt: at,
    }),
  ],
  async *stored({ db, chain, design }) {
    if (design) yield (await listBaselines(db, chain)).map(baselineFact);
  },
};
