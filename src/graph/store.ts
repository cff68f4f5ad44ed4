import type { Database } from '../db/database.ts';
import { lockProject, readStamps } from '../projects/repository.ts';
import { Graph } from './graph.ts';
import { readDelta } from './repository.ts';

/** Keeps each project's graph in memory and in step with the database, by the project's change counter. */
export class GraphStore {
  readonly #graphs = new Map<string, Graph>();
  readonly #catchingUp = new Map<string, Promise<unknown>>();

  constructor(private readonly db: Database) {}

  /** The graph, at least as fresh as `counter`. */
  async at(projectId: string, counter: number): Promise<Graph> {
    for (;;) {
      const graph = this.#graphs.get(projectId);
      if (graph && graph.counter >= counter) return graph;
      // A transaction that waited for someone else's read could hold the very connection that the read needs.
      if (this.db.inTransaction) return this.#catchUp(projectId);
      const running = this.#catchingUp.get(projectId);
      if (running) {
        await running;
        continue;
      }
      const reading = this.#catchUp(projectId).finally(() => this.#catchingUp.delete(projectId));
      this.#catchingUp.set(projectId, reading);
      return reading;
    }
  }

  /** The graph with everything that has been committed by now. */
  async latest(projectId: string): Promise<Graph> {
    return this.at(projectId, (await readStamps(this.db, projectId)).counter);
  }

  /** Runs `work` in a transaction that holds the project's row lock, so the graph it gets stays current. */
  locked<T>(projectId: string, work: (graph: Graph) => Promise<T>): Promise<T> {
    if (this.db.inTransaction) throw new Error('Lock a project first, or its copy could absorb uncommitted rows');
    return this.db.queued(projectId, async () => {
      const { counter } = await lockProject(this.db, projectId);
      // Only a database that has gone back in time, as after a failover, can be behind the copy.
      if ((this.#graphs.get(projectId)?.counter ?? 0) > counter) this.#graphs.delete(projectId);
      return work(await this.at(projectId, counter));
    });
  }

  async #catchUp(projectId: string): Promise<Graph> {
    const delta = await readDelta(this.db, projectId, this.#graphs.get(projectId));
    const graph = this.#graphs.get(projectId) ?? new Graph(delta.project);
    graph.absorb(delta);
    this.#graphs.set(projectId, graph);
    return graph;
  }
}

/** A copy that nobody else sees, for work on rows that may never be committed. */
export async function privateGraph(db: Database, projectId: string): Promise<Graph> {
  const delta = await readDelta(db, projectId);
  const graph = new Graph(delta.project);
  graph.absorb(delta);
  return graph;
}
