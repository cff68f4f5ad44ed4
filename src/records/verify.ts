import { entryHash, INSTANCE_CHAIN } from '../audit/append.ts';
import { readChain } from '../audit/entries.ts';
import { Refusal } from '../common/errors.ts';
import { listed, quote } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { listProjects } from '../projects/repository.ts';
import { factsIn, storedFacts } from './recorded-state.ts';

export interface ChainHead {
  name: string;
  entries: number;
  hash: string;
}

async function verifyChain(db: Database, chain: string, name: string, awaited: Set<string>): Promise<ChainHead> {
  const broken = (what: string) =>
    new Refusal('conflict', `The audit record of ${name} does not hold: ${what}. Compare it with a backup.`);
  const recorded = new Map<string, { name: string; state: string; seq: number }>();
  const head = { name, entries: 0, hash: '' };
  for await (const entries of readChain(db, chain)) {
    for (const { hash, ...entry } of entries) {
      const { seq, event, subject } = entry;
      if (seq !== ++head.entries) throw broken(`entry ${head.entries} is missing`);
      if (hash !== entryHash(head.hash, entry)) throw broken(`entry ${seq} (${event}, ${subject}) has been altered`);
      head.hash = hash;
      awaited.delete(hash);
      for (const { key, name: thing, state } of factsIn({ ...entry, hash })) {
        if (state === null) recorded.delete(key);
        else recorded.set(key, { name: thing, state, seq });
      }
    }
  }
  for await (const facts of storedFacts(db, chain)) {
    for (const { key, name: thing, state } of facts) {
      const expected = recorded.get(key);
      if (!expected) throw broken(`${thing} exists, but no entry accounts for it`);
      if (expected.state !== state) throw broken(`${thing} differs from what entry ${expected.seq} recorded`);
      recorded.delete(key);
    }
  }
  const [missing] = recorded.values();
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
