// The audit record in words.
import type { AuditEntry } from '../audit/append.ts';
import type { AuditFilter } from '../audit/entries.ts';
import { type Kind, kindOf } from '../audit/events.ts';
import type { Database } from '../db/database.ts';
import { user } from '../db/schema/auth.ts';
import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';
import type { Value } from '../history/values.ts';
import { KINDS } from './kinds/index.ts';
import type { Reading } from './kinds/kind.ts';

export interface ReadEntry extends AuditEntry {
  /** Tells two people of one name apart. */
  email?: string;
  sentence: string;
  values: Value[];
}

export async function readerOf(db: Database, graph?: Graph): Promise<(entry: AuditEntry) => ReadEntry> {
  const rows = await db.orm.select({ id: user.id, name: user.name, email: user.email }).from(user);
  const reading: Reading = { graph, people: new Map(rows.map((row) => [row.id, row])) };
  return (entry) => {
    const kind = KINDS[kindOf(entry.event)];
    const sentences: Record<string, (entry: AuditEntry, reading: Reading) => string> = kind.sentences;
    const predicate = sentences[entry.event.slice(entry.event.indexOf('.') + 1)]?.(entry, reading);
    return {
      ...entry,
      email: reading.people.get(entry.actorId ?? '')?.email,
      sentence: `${entry.actorName} ${predicate}.`,
      values: kind.values(entry, reading),
    };
  };
}

/** Picks every entry that concerns an item: its own, its links', and those of the proposals about it. */
export async function aboutItem(db: Database, graph: Graph, item: Item): Promise<AuditFilter['about']> {
  const kinds = Object.keys(KINDS) as Kind[];
  const all = await Promise.all(
    kinds.map(async (kind) => ({ kind, subjects: await KINDS[kind].subjectsAbout(item, graph, db) })),
  );
  return all.filter(({ subjects }) => !Array.isArray(subjects) || subjects.length > 0);
}
