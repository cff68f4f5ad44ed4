import { type AuditEntry, canonicalJson, entryHash, INSTANCE_CHAIN } from '../audit/append.ts';
import { listEntries, readChain } from '../audit/entries.ts';
import { kindOf } from '../audit/events.ts';
import { Refusal } from '../common/errors.ts';
import { listed, quote, sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { readDelta } from '../graph/repository.ts';
import { listProjects } from '../projects/repository.ts';
import { ChangesInChain } from './kinds/history.ts';
import { KINDS } from './kinds/index.ts';
import type { Fact } from './kinds/kind.ts';

export interface ChainHead {
  name: string;
  entries: number;
  hash: string;
}

/** Only a digest of each fact is kept, since a project has several for every item. */
const digestOf = (state: object) => sha256(canonicalJson(state)).slice(0, 32);

/** What the entries say that the tables hold. */
class Expected {
  readonly facts = new Map<string, { name: string; digest: string; seq: number }>();
  readonly changes = new ChangesInChain();
  readonly #counts = new Map<string, number>();

  add(entry: AuditEntry): void {
    const kind = kindOf(entry.event);
    const nth = () => {
      const key = `${kind} ${entry.subject}`;
      return this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1).get(key) as number;
    };
    this.changes.add(entry);
    for (const fact of KINDS[kind].facts(entry, nth)) this.note(fact, entry.seq);
  }

  note({ key, name, state }: Fact, seq: number): void {
    if (state) this.facts.set(key, { name, digest: digestOf(state), seq });
    else this.facts.delete(key);
  }
}

/** The names of the values in which a stored fact differs from an entry's. */
async function differingValues(
  db: Database,
  chain: string,
  seq: number,
  stored: Fact,
  expected: Expected,
): Promise<string[]> {
  const [entry] = (await listEntries(db, chain, { afterSeq: seq - 1, lastSeq: seq }, { offset: 0, limit: 1 })).rows as [
    AuditEntry,
  ];
  const own = KINDS[kindOf(entry.event)].facts(entry, () => Number(stored.key.split(' ').at(-1)));
  const recorded = [...own, ...expected.changes.facts().map(([fact]) => fact)].find(({ key }) => key === stored.key);
  const [ours, theirs] = [{ ...stored.state }, { ...recorded?.state }] as [
    Record<string, unknown>,
    Record<string, unknown>,
  ];
  return Object.keys({ ...ours, ...theirs }).filter((key) => canonicalJson(ours[key]) !== canonicalJson(theirs[key]));
}

async function verifyChain(db: Database, chain: string, name: string, awaited: Set<string>): Promise<ChainHead> {
  const broken = (what: string) =>
    new Refusal('conflict', `The audit record of ${name} does not hold: ${what}. Compare it with a backup.`);
  const expected = new Expected();
  const head = { name, entries: 0, hash: '' };
  for await (const entries of readChain(db, chain)) {
    for (const { hash, ...entry } of entries) {
      const { seq, event, subject } = entry;
      if (seq !== ++head.entries) throw broken(`entry ${head.entries} is missing`);
      if (hash !== entryHash(head.hash, entry)) throw broken(`entry ${seq} (${event}, ${subject}) has been altered`);
      head.hash = hash;
      awaited.delete(hash);
      expected.add({ ...entry, hash });
    }
  }
  for (const [fact, seq] of expected.changes.facts()) expected.note(fact, seq);

  const tables = { db, chain, design: chain === INSTANCE_CHAIN ? undefined : await readDelta(db, chain) };
  for (const kind of Object.values(KINDS)) {
    for await (const facts of kind.stored(tables)) {
      for (const fact of facts) {
        const recorded = expected.facts.get(fact.key);
        if (!recorded) throw broken(`${fact.name} exists, but no entry accounts for it`);
        if (recorded.digest !== digestOf(fact.state ?? {})) {
          const values = listed(await differingValues(db, chain, recorded.seq, fact, expected));
          throw broken(`${fact.name} differs from what entry ${recorded.seq} recorded, in: ${values}`);
        }
        expected.facts.delete(fact.key);
      }
    }
  }
  const [missing] = expected.facts.values();
  if (missing) throw broken(`${missing.name}, recorded in entry ${missing.seq}, is gone`);
  return head;
}

/**
 * Checks every chain, and that the tables hold what it says. Someone who owns the database could rewrite both, which
 * only a head kept elsewhere reveals: each of `earlierHeads` must still be in a chain.
 */
export function verifyRecord(db: Database, earlierHeads: string[] = []): Promise<ChainHead[]> {
  return db.snapshot(async () => {
    const awaited = new Set(earlierHeads);
    const heads = [await verifyChain(db, INSTANCE_CHAIN, 'the accounts', awaited)];
    for (const { id, key } of await listProjects(db)) heads.push(await verifyChain(db, id, `project ${key}`, awaited));
    if (awaited.size === 0) return heads;
    throw new Refusal(
      'conflict',
      `No entry has the hash ${listed([...awaited].map(quote))}, so the record was rewritten or cut short since that was noted.`,
    );
  });
}
