import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Refusal } from '../common/errors.ts';
import type { Database } from '../db/database.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { propose } from '../proposals/propose.ts';
import { type LoadedBatch, loadBatch } from '../proposals/repository.ts';
import { answerSchema } from './answer-schema.ts';
import { issueBrief, type Job } from './brief.ts';
import { acquire, inquire, type Outcome, renew, settle } from './leases.ts';
import type { ServerModel } from './model.ts';

export interface Caller {
  /** Aborts when the caller's connection closes. */
  gone: AbortSignal;
  /** Whether closing means "cancel". Otherwise the caller is expected to ask again. */
  goneCancels: boolean;
  onProgress?(message: string): void;
}

/** One run as this replica knows it, whether the model call is here or elsewhere. */
interface Flight {
  callers: Set<Caller>;
  stop: AbortController;
  /** Emits `run` once `runId` is known. */
  events: EventEmitter;
  runId?: string;
  owned?: boolean;
  characters: number;
  result: Promise<LoadedBatch>;
}

const RENEW_EVERY_MS = 1000;
const INQUIRE_EVERY_MS = 250;
const PROGRESS_EVERY_MS = 2000;

const cancelled = () => new Refusal('cancelled', 'The run was cancelled.');

/** Runs briefs on the server's model. Equal requests in flight, on any replica, share one call and one batch. */
export class Runner {
  readonly #flights = new Map<string, Flight>();
  readonly #renewals = pLimit(1);
  readonly #renewalTimer = setInterval(() => this.#renewSoon(), RENEW_EVERY_MS).unref();

  constructor(
    private readonly db: Database,
    private readonly model: ServerModel,
  ) {}

  run(workspace: Workspace, job: Job, caller: Caller): Promise<LoadedBatch> {
    if (caller.goneCancels && caller.gone.aborted) throw cancelled();
    const flight = this.#join(workspace, job, caller);

    const report = () =>
      caller.onProgress?.(
        flight.characters ? `The model has written ${flight.characters} characters` : 'Waiting for the model',
      );
    const ticker = setInterval(report, PROGRESS_EVERY_MS);
    report();
    const left = new Promise<never>((_resolve, reject) => {
      if (!caller.goneCancels) return;
      caller.gone.addEventListener('abort', () => {
        flight.callers.delete(caller);
        reject(cancelled());
        if (flight.callers.size === 0) this.#renewSoon();
      });
    });
    return Promise.race([flight.result, left]).finally(() => clearInterval(ticker));
  }

  /** Starts a run that goes on by itself, and returns the id by which any replica can tell how it stands. */
  async start(workspace: Workspace, job: Job, onFailure: (error: unknown) => void): Promise<string> {
    const flight = this.#join(workspace, job, { gone: new AbortController().signal, goneCancels: false });
    if (!flight.runId) await Promise.race([once(flight.events, 'run'), flight.result]);
    flight.result.catch(onFailure);
    return flight.runId as string;
  }

  #join(workspace: Workspace, job: Job, caller: Caller): Flight {
    requirePermission(workspace.principal, 'generate');
    const { action, subject } = job;
    const lease = [workspace.principal.id, action.slug, action.version, subject.id, subject.revision].join(' ');
    const joined = this.#flights.get(lease);
    const flight = joined && !joined.stop.signal.aborted ? joined : this.#launch(lease, workspace, job);
    flight.callers.add(caller);
    return flight;
  }

  /** Waits for the runs in flight. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#flights.values()].map((flight) => flight.result));
    clearInterval(this.#renewalTimer);
  }

  #launch(lease: string, workspace: Workspace, job: Job): Flight {
    const { timeoutMs } = this.model;
    const previous = this.#flights.get(lease)?.result.catch(() => {});
    const stop = new AbortController();
    const timedOut = `The run timed out: the model had not finished after ${timeoutMs / 1000} s.`;
    const deadline = setTimeout(() => stop.abort(new Refusal('model_timeout', timedOut)), timeoutMs);
    const flight: Flight = {
      callers: new Set(),
      stop,
      events: new EventEmitter(),
      characters: 0,
      result: Promise.resolve(previous)
        .then(() => this.#fly(lease, flight, workspace, job))
        .finally(() => {
          clearTimeout(deadline);
          if (this.#flights.get(lease) === flight) this.#flights.delete(lease);
        }),
    };
    this.#flights.set(lease, flight);
    return flight;
  }

  async #fly(lease: string, flight: Flight, workspace: Workspace, job: Job): Promise<LoadedBatch> {
    const { projectId } = workspace.principal;
    const heard = () => [...flight.callers].some((caller) => !caller.gone.aborted);
    for (;;) {
      const { runId, owned } = await acquire(this.db, projectId, lease);
      flight.runId = runId;
      flight.owned = owned;
      flight.events.emit('run');
      if (owned) {
        // The batch is saved by now, or the failure known: a lease that cannot be settled just expires.
        const finish = (outcome: Outcome) => settle(this.db, runId, outcome, heard()).catch(() => {});
        const batch = await this.#ask(flight, workspace, job).catch(async (error: unknown) => {
          const { code, message } = error instanceof Refusal ? error : new Refusal('internal', 'The run failed.');
          await finish({ code, message });
          throw error;
        });
        await finish({ batchId: batch.id });
        return batch;
      }
      const outcome = await this.#follow(projectId, runId, flight);
      if (outcome && 'batchId' in outcome) {
        await settle(this.db, runId, outcome, heard());
        return loadBatch(this.db, projectId, outcome.batchId);
      }
      if (outcome && outcome.code !== 'cancelled') throw new Refusal(outcome.code, outcome.message);
    }
  }

  async #ask(flight: Flight, workspace: Workspace, job: Job): Promise<LoadedBatch> {
    const brief = await issueBrief(workspace, job, { enforced: true });
    const schema = answerSchema(workspace.graph.project, job.action);
    const answer = await this.model.answer(brief, schema, flight.stop.signal, (length) => {
      flight.characters = length;
    });
    return propose(workspace, { ...answer, route: 'server', brief });
  }

  /** Waits for another replica's run. Returns nothing if that replica has died. */
  async #follow(projectId: string, runId: string, flight: Flight): Promise<Outcome | undefined> {
    for (;;) {
      if (flight.callers.size === 0) flight.stop.abort(cancelled());
      flight.stop.signal.throwIfAborted();
      const state = await inquire(this.db, projectId, runId);
      if (state !== 'running') return state === 'abandoned' ? undefined : state;
      await sleep(INQUIRE_EVERY_MS);
    }
  }

  /** Two renewals at once could lock the same rows in opposite orders, and deadlock. */
  #renewSoon(): void {
    if (this.#renewals.pendingCount === 0) void this.#renewals(() => this.#renew());
  }

  /** One statement renews every lease held here, and a run that nobody anywhere waits for is stopped. */
  async #renew(): Promise<void> {
    const owned = [...this.#flights.values()].flatMap((flight) =>
      flight.owned && flight.runId ? { flight, id: flight.runId } : [],
    );
    if (owned.length === 0) return;
    const wanted = await renew(
      this.db,
      owned.map(({ id }) => id),
    ).catch(() => undefined);
    for (const { flight, id } of owned) {
      if (flight.callers.size === 0 && !wanted?.has(id)) flight.stop.abort(cancelled());
    }
  }
}
