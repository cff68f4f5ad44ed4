import type { Database } from '../db/database.ts';
import type { Principal } from '../identity/principal.ts';
import type { Graph } from './graph.ts';
import type { GraphStore } from './store.ts';

export interface Storage {
  db: Database;
  graphs: GraphStore;
}

/** One caller in one project: what every operation is given. */
export interface Workspace extends Storage {
  principal: Principal;
  graph: Graph;
}

export async function openWorkspace({ db, graphs }: Storage, principal: Principal): Promise<Workspace> {
  return { db, graphs, principal, graph: await graphs.at(principal.projectId, principal.counter) };
}
