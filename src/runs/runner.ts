import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { answerSchema } from '../briefs/answer-schema.ts';
import { issueBrief, type Job } from '../briefs/brief.ts';
import { Refusal } from '../common/errors.ts';
import type { Database } from '../db/database.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { propose } from '../proposals/propose.ts';
import { type LoadedBatch, loadBatch } from '../proposals/repository.ts';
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
interface Run {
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
  readonly #runs = new Map<string, Run>();
  readonly #renewals = pLimit(1);
  readonly #renewalTimer = setInterval(() => this.#renewSoon(), RENEW_EVERY_MS).unref();

  constructor(
    private readonly db: Database,
    private readonly model: ServerModel,
  ) {}

  run(workspace: Workspace, job: Job, caller: Caller): Promise<LoadedBatch> {
    if (caller.goneCancels && caller.gone.aborted) throw cancelled();
    const run = this.#join(workspace, job, caller);

    const report = () =>
      caller.onProgress?.(
        run.characters ? `The model has written ${run.characters} characters` : 'Waiting for the model',
      );
    const ticker = setInterval(report, PROGRESS_EVERY_MS);
    report();
    const left = new Promise<never>((_resolve, reject) => {
      if (!caller.goneCancels) return;
      caller.gone.addEventListener('abort', () => {
        run.callers.delete(caller);
        reject(cancelled());
        if (run.callers.size === 0) this.#renewSoon();
      });
    });
    return Promise.race([run.result, left]).finally(() => clearInterval(ticker));
  }

  /** Starts a run that goes on by itself, and returns the id by which any replica can tell how it stands. */
  async start(workspace: Workspace, job: Job, onFailure: (error: unknown) => void): Promise<string> {
    const run = this.#join(workspace, job, { gone: new AbortController().signal, goneCancels: false });
    if (!run.runId) await Promise.race([once(run.events, 'run'), run.result]);
    run.result.catch(onFailure);
    return run.runId as string;
  }

  #join(workspace: Workspace, job: Job, caller: Caller): Run {
    requirePermission(workspace.principal, 'generate');
    const { action, subject } = job;
    const lease = [workspace.principal.id, action.slug, action.version, subject.id, subject.revision].join(' ');
    const joined = this.#runs.get(lease);
    const run = joined && !joined.stop.signal.aborted ? joined : this.#begin(lease, workspace, job);
    run.callers.add(caller);
    return run;
  }

  /** Waits for the runs in flight. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#runs.values()].map((run) => run.result));
    clearInterval(this.#renewalTimer);
  }

  #begin(lease: string, workspace: Workspace, job: Job): Run {
    const { timeoutMs } = this.model;
    const previous = this.#runs.get(lease)?.result.catch(() => {});
    const stop = new AbortController();
    const timedOut = `The run timed out: the model had not finished after ${timeoutMs / 1000} s.`;
    const deadline = setTimeout(() => stop.abort(new Refusal('model_timeout', timedOut)), timeoutMs);
    const run: Run = {
      callers: new Set(),
      stop,
      events: new EventEmitter(),
      characters: 0,
      result: Promise.resolve(previous)
        .then(() => this.#carryOut(lease, run, workspace, job))
        .finally(() => {
          clearTimeout(deadline);
          if (this.#runs.get(lease) === run) this.#runs.delete(lease);
        }),
    };
    this.#runs.set(lease, run);
    return run;
  }

  async #carryOut(lease: string, run: Run, workspace: Workspace, job: Job): Promise<LoadedBatch> {
    const { projectId } = workspace.principal;
    const heard = () => [...run.callers].some((caller) => !caller.gone.aborted);
    for (;;) {
      const { runId, owned } = await acquire(this.db, projectId, lease);
      run.runId = runId;
      run.owned = owned;
      run.events.emit('run');
      if (owned) {
        // The batch is saved by now, or the failure known: a lease that cannot be settled just expires.
        const finish = (outcome: Outcome) => settle(this.db, runId, outcome, heard()).catch(() => {});
        const batch = await this.#ask(run, workspace, job).catch(async (error: unknown) => {
          const { code, message } = error instanceof Refusal ? error : new Refusal('internal', 'The run failed.');
          await finish({ code, message });
          throw error;
        });
        await finish({ batchId: batch.id });
        return batch;
      }
      const outcome = await this.#follow(projectId, runId, run);
      if (outcome && 'batchId' in outcome) {
        await settle(this.db, runId, outcome, heard());
        return loadBatch(this.db, projectId, outcome.batchId);
      }
      if (outcome && outcome.code !== 'cancelled') throw new Refusal(outcome.code, outcome.message);
    }
  }

  async #ask(run: Run, workspace: Workspace, job: Job): Promise<LoadedBatch> {
    const brief = await issueBrief(workspace, job, { enforced: true });
    const schema = answerSchema(workspace.graph.project, job.action);
    const answer = await this.model.answer(brief, schema, run.stop.signal, (length) => {
      run.characters = length;
    });
    return propose(workspace, { ...answer, route: 'server', brief });
  }

  /** Waits for another replica's run. Returns nothing if that replica has died. */
  async #follow(projectId: string, runId: string, run: Run): Promise<Outcome | undefined> {
    for (;;) {
      if (run.callers.size === 0) run.stop.abort(cancelled());
      run.stop.signal.throwIfAborted();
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
    const owned = [...this.#runs.values()].flatMap((run) => (run.owned && run.runId ? { run, id: run.runId } : []));
    if (owned.length === 0) return;
    const wanted = await renew(
      this.db,
      owned.map(({ id }) => id),
    ).catch(() => undefined);
    for (const { run, id } of owned) {
      if (run.callers.size === 0 && !wanted?.has(id)) run.stop.abort(cancelled());
    }
  }
}
