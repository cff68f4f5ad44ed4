// Runs PGlite off the main thread, which it would otherwise block, and makes its commits durable.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { type Extension, PGlite, types } from '@electric-sql/pglite';
import { flushHandle, flushPath } from './durable.ts';
import { preparedQueries } from './embedded-statements.ts';

export type WorkerRequest =
  { text: string; params: unknown[]; rowMode?: 'array' | 'object'; prepared: boolean } | 'close';
export type WorkerReply =
  { rows: unknown[] } | { error: { message: string; code?: string; constraint?: string } } | { fatal: string };

interface Emscripten {
  NODEFS: {
    realPath(node: unknown): string;
    stream_ops: { fsync(stream: { nfd?: number; node: unknown }): number };
  };
}

/** PGlite's file system ignores fsync, and after a PostgreSQL panic it spins instead of stopping. */
const durability: Extension = {
  name: 'durability',
  setup: async (_pg, options) => ({
    emscriptenOpts: {
      ...options,
      onAbort: () => process.exit(1),
      preRun: [
        ...(options.preRun ?? []),
        ({ NODEFS }: Emscripten) => {
          NODEFS.stream_ops.fsync = (stream) => {
            const pathOf = () => NODEFS.realPath(stream.node);
            try {
              if (stream.nfd === undefined) flushPath(pathOf());
              else flushHandle(stream.nfd, pathOf);
            } catch (error) {
              // Nobody knows what reached the disk, so only recovery is safe. Thrown into PGlite, this would hang it.
              parentPort?.postMessage({ fatal: (error as Error).message } satisfies WorkerReply);
              process.exit(1);
            }
            return 0;
          };
        },
      ],
    },
  }),
};

/** A directory left half initialised never opens again, so it gets its real name only when complete. */
async function initialise(directory: string): Promise<void> {
  const side = `${directory}.new`;
  fs.rmSync(side, { recursive: true, force: true });
  await (await PGlite.create(side)).close();
  for (const entry of fs.readdirSync(side, { recursive: true, encoding: 'utf8' })) flushPath(join(side, entry));
  flushPath(side);
  fs.renameSync(side, directory);
  flushPath(dirname(directory));
}

const directory: string = workerData;
if (!fs.existsSync(directory)) await initialise(directory);

const settings = ['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC', 'shared_buffers=32MB'];
const pg = await PGlite.create(directory, {
  extensions: { durability },
  startParams: [...PGlite.defaultStartParams.filter((p) => p !== '-F'), ...settings.flatMap((s) => ['-c', s])],
});

// Drizzle parses dates itself.
const asText = (value: string) => value;
const parsers = { [types.TIMESTAMP]: asText, [types.TIMESTAMPTZ]: asText, [types.DATE]: asText };

const queries = { prepared: preparedQueries(pg), once: pg.query.bind(pg) };

async function answer(request: WorkerRequest): Promise<WorkerReply> {
  try {
    if (request === 'close') return await pg.close().then(() => ({ rows: [] }));
    const { text, params, rowMode, prepared } = request;
    const { rows } = await queries[prepared ? 'prepared' : 'once'](text, params, { rowMode, parsers });
    return { rows };
  } catch (error) {
    const { message, code, constraint } = error as Error & { code?: string; constraint?: string };
    return { error: { message, code, constraint } };
  }
}

// Replies carry no id, so they leave in the order that requests came.
let previous = Promise.resolve();
parentPort?.on('message', (request: WorkerRequest) => {
  previous = previous.then(async () => parentPort?.postMessage(await answer(request)));
});
