import type { AuditEntry } from '../../audit/append.ts';
import type { Subjects } from '../../audit/entries.ts';
import type { Kind, Verb } from '../../audit/events.ts';
import type { Database } from '../../db/database.ts';
import type { Delta, Graph } from '../../graph/graph.ts';
import type { Item } from '../../graph/item.ts';
import type { Value } from '../../history/values.ts';

/** Something that both the audit record and the tables state, and that must be the same in both. */
export interface Fact {
  key: string;
  /** What to call it in a message. */
  name: string;
  /** Its values by name, or null where it no longer exists. */
  state: object | null;
}

/** What putting an entry into words needs. */
export interface Reading {
  graph?: Graph;
  people: Map<string, { name: string; email: string }>;
}

export interface Tables {
  db: Database;
  chain: string;
  /** The project's rows. Absent for the chain of accounts. */
  design?: Delta;
}

/** A kind of record's one declaration, from which its pages, its export and its verification all follow. */
export interface RecordKind<K extends Kind> {
  /** What the audit page's filter calls it. */
  name: string;
  /** Each event as the end of a sentence that begins with its person. */
  sentences: Record<Verb<K>, (entry: AuditEntry, reading: Reading) => string>;
  values(entry: AuditEntry, reading: Reading): Value[];
  /** The subjects of its entries that concern an item. */
  subjectsAbout(item: Item, graph: Graph, db: Database): Subjects | Promise<Subjects>;
  /** What an entry says of the present, unless a later one says otherwise. `nth` counts the entries of its subject. */
  facts(entry: AuditEntry, nth: () => number): Fact[];
  /** The same facts, from the tables. */
  stored(tables: Tables): AsyncIterable<Fact[]>;
}

export const concernsNoItem = (): string[] => [];

/** Reads in key order, a stretch at a time. */
export async function* inStretches<Row>(read: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await read(); rows.length > 0; rows = await read(rows.at(-1))) yield rows;
}
