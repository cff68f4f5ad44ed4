import type { Database } from '../db/database.ts';
import type { Principal } from '../identity/principal.ts';
import type { Graph } from './graph.ts';
import type { GraphStore } from './store.ts';

export interface Storage {
  db: Database;
  graphs: GraphStore;
}

/** Says which baseline a graph is, wherever it is shown. */
export interface PastMark {
  name: string;
  digest: string;
  createdAt: Date;
  /** Its last audit entry. */
  lastSeq: number;
}

/** One caller in one project: what every operation is given. */
export interface Workspace extends Storage {
  principal: Principal;
  graph: Graph;
  /** Set where the graph is a baseline's, not the present one. */
  baseline?: PastMark;
}

export async function openWorkspace({ db, graphs }: Storage, principal: Principal): Promise<Workspace> {
  return { db, graphs, principal, graph: await graphs.at(principal.projectId, principal.counter) };
}
