import { existsSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import pLimit from 'p-limit';
import { Refusal } from '../common/errors.ts';
import { packagePath } from '../common/package.ts';
import type { Driver } from './database.ts';
import { privateDir } from './directory-lock.ts';
import type { WorkerReply, WorkerRequest } from './embedded-worker.ts';

const TIDY_EVERY_MS = 60_000;

/** The database extends its log by this much at a time. */
const LEAST_FREE_BYTES = 16 * 1024 * 1024;

function isFull(directory: string): boolean {
  const disk = existsSync(directory) && statfsSync(directory);
  return disk && disk.bavail * disk.bsize < LEAST_FREE_BYTES;
}

/** The embedded database. The caller holds the data directory's lock. `onStopped` hears of a crash. */
export function openEmbedded(dataDir: string, onStopped: (reason: Refusal) => void): Driver {
  const worker = new Worker(packagePath('dist/db/embedded-worker.js'), {
    workerData: join(privateDir(dataDir), 'db'),
    execArgv: [],
  });
  const waiting: { resolve(result: { rows: unknown[] }): void; reject(error: Error): void }[] = [];
  let stopped: Refusal | undefined;
  let closing = false;
  let cause = '';
  function noteCause(message: string): void {
    cause = ` (${message})`;
  }

  worker.on('message', (reply: WorkerReply) => {
    if ('fatal' in reply) return noteCause(reply.fatal);
    const caller = waiting.shift();
    if ('error' in reply) caller?.reject(Object.assign(new Error(reply.error.message), reply.error));
    else caller?.resolve(reply);
  });
  worker.on('error', (error) => noteCause(error.message));
  worker.on('exit', () => {
    const advice = isFull(dataDir)
      ? 'The disk is full: free some space and start Tracegate again.'
      : `Start Tracegate again. If it stops again, check that it can write to ${dataDir}.`;
    stopped = new Refusal(
      'database_unavailable',
      `The embedded database stopped${cause}. ${advice} Everything saved before is kept.`,
    );
    for (const caller of waiting.splice(0)) caller.reject(stopped);
    if (!closing) onStopped(stopped);
  });

  const send = (request: WorkerRequest) =>
    new Promise<{ rows: unknown[] }>((resolve, reject) => {
      if (stopped) return reject(stopped);
      worker.postMessage(request);
      waiting.push({ resolve, reject });
    });
  const prepared = new Set<string>();
  const query = (text: string, params: unknown[] = [], options?: { rowMode?: 'array' | 'object' }) =>
    send({ text, params, rowMode: options?.rowMode, prepared: prepared.has(text) });

  // There is one connection, so a transaction has it alone and everything else waits its turn.
  const inTurn = pLimit(1);

  const client = {
    query: (...args: Parameters<typeof query>) => inTurn(() => query(...args)),
    transaction: <T>(work: (tx: { query: typeof query }) => Promise<T>) =>
      inTurn(async () => {
        await query('begin');
        try {
          const result = await work({ query });
          await query('commit');
          return result;
        } catch (error) {
          await query('rollback');
          throw error;
        }
      }),
  };

  // PGlite runs no autovacuum and no checkpointer. A table at a time, so that calls get in between.
  async function tidy(): Promise<void> {
    const { rows } = await client.query(
      `select relname from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace
       and (relpages < 200 or abs(pg_relation_size(oid) / 8192 - relpages) > relpages / 10)`,
    );
    for (const { relname } of rows as { relname: string }[]) await client.query(`vacuum analyze "${relname}"`);
    await client.query('checkpoint');
  }
  const timer = setInterval(() => tidy().catch(() => {}), TIDY_EVERY_MS).unref();

  return {
    orm: drizzle({ client: client as unknown as PGlite, casing: 'snake_case' }),
    query: async (text, params) => (await client.query(text, params)).rows,
    onPrepared: (text) => void prepared.add(text),
    tidy,
    async close() {
      closing = true;
      clearInterval(timer);
      if (!stopped) await inTurn(() => send('close'));
      await worker.terminate();
    },
  };
}
