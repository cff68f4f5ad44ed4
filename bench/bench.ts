// Usage: npm run bench -- [--database embedded|postgres] [--only calls,sizes,runs,extremes,commands] [--soak MINUTES]
// Every guard stays on; the rate limits are raised. docs/figures.md has the method and the latest figures.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { newItem, newLink } from '../test/support/mcp.ts';
import { replies, startMessagesApi } from '../test/support/messages-api.ts';
import { startPostgres } from '../test/support/postgres-server.ts';
import { mustRun, serveProcess } from '../test/support/processes.ts';
import { visitor } from '../test/support/web.ts';
import { generateExtremes, generateProject } from './generator.ts';
import { callOf, interleaved, median, rates, residentMb, table, timed, timedCommand } from './measure.ts';
import { operationsOn } from './operations.ts';
import { startEverything, startSdkPattern } from './peers.ts';

const { values: options } = parseArgs({
  options: { database: { type: 'string' }, only: { type: 'string' }, soak: { type: 'string' } },
});
const wanted = (part) => !options.only || options.only.split(',').includes(part);
const SIZES = [10_000, 100_000];
const MANY_TOKENS = 500;
const ratio = (a, b) => `${(a / b).toFixed(1)}×`;

const scratch = mkdtempSync(join(tmpdir(), 'tracegate-bench-'));
const cleanups = [() => rmSync(scratch, { recursive: true })];
const keep = (resource, stop = resource.stop) => cleanups.push(stop) && resource;
const api = await startMessagesApi();

async function serve(env) {
  const server = keep(await serveProcess(env));
  // The request log stays on, but is not kept.
  server.child.stderr.removeAllListeners('data').resume();
  return server;
}

async function load(env, key, content) {
  const file = join(scratch, `${key}.csv`);
  writeFileSync(file, content);
  await mustRun(env, 'project', 'create', key);
  const cost = await timedCommand(env, 'import', file, '--project', key);
  const token = await mustRun(env, 'token', 'create', '--project', key, '--scopes', 'read,generate');
  return { key, cost, headers: { authorization: `Bearer ${token}` } };
}

async function calls({ site, root, projects, small, pattern }) {
  const everything = keep(await startEverything(join(scratch, 'everything')));
  const ours = { url: site.url, headers: projects[0].headers };
  const both = (server) => [false, true].map((modern) => callOf(server, 'list_ai_actions', {}, modern));
  const tokens = [];
  while (tokens.length < MANY_TOKENS) {
    const token = { name: 'Load', project: projects[0].key, scopes: 'read', expires: '1d' };
    tokens.push(await root.secretFrom('/account/tokens', token));
  }
  const [old, modern, manyOld, manyModern, theirOld, theirModern, echo] = await rates([
    ...both(ours),
    ...both(ours).map((call) => ({ ...call, tokens })),
    ...both(pattern),
    callOf(everything, 'echo', { message: 'hi' }),
  ]);
  table(
    'Calls a second',
    ['Protocol', 'One token', `${MANY_TOKENS} tokens`, 'SDK pattern', 'Ratio, many tokens', 'Reference echo'],
    [
      ['2025-11-25', old, manyOld, theirOld, ratio(manyOld, theirOld), echo],
      ['2026-07-28', modern, manyModern, theirModern, ratio(manyModern, theirModern), ''],
    ],
  );
  const briefs = ['brief: derive-design-input', 'brief: analyze-risks'];
  const [empty, ...times] = await interleaved(
    [() => timed(callOf(pattern, 'list_ai_actions')), ...briefs.map((name) => small.timings[name])],
    200,
  );
  table(
    'A brief at 10,000 items against the empty call, in ms',
    ['Call', 'Brief', 'Empty call', 'Ratio'],
    briefs.map((name, at) => [name, times[at], empty, ratio(times[at], empty)]),
  );
}

async function sizes({ small, large }) {
  const rows = [];
  for (const name of Object.keys(small.timings)) {
    const [a, b] = await interleaved([small.timings[name], large.timings[name]], 24);
    rows.push([name, a, b, ratio(b, a)]);
  }
  table('Median ms by project size', ['Operation', '10,000', '100,000', 'Ratio'], rows);
}

async function runs({ small }) {
  const run = (item) => small.tool('run_ai_action', { actionSlug: 'derive-design-input', sourceItemNumber: item });
  async function ownTime() {
    const item = small.need();
    api.reply = replies.answer(small.answer(item));
    api.requests = [];
    const { ms } = await run(item);
    return { ms: ms - api.requests[0].ms };
  }
  const [own, brief, proposal] = await interleaved(
    [ownTime, small.timings['brief: derive-design-input'], small.timings['propose, 8 descriptors']],
    60,
  );
  const [quiet] = await interleaved([small.timings.get_item], 1000);
  const release = api.hold();
  const flying = Array.from({ length: 200 }, (_, n) => run(`UN-${100 + n}`));
  while (api.requests.length < 200) await sleep(50);
  const [busy] = await interleaved([small.timings.get_item], 1000);
  release(replies.answer([]));
  await Promise.all(flying);
  table(
    'Model runs, in ms',
    ['Measure', 'Time', 'Against', 'Ratio'],
    [
      ["A run's own time, against a brief plus a proposal", own, brief + proposal, ratio(own, brief + proposal)],
      ['get_item with 200 runs in flight, against none', busy, quiet, ratio(busy, quiet)],
    ],
  );
}

async function extremes({ site, env }) {
  const { tool, page, timings } = operationsOn(site, {
    ...(await load(env, 'extremes', generateExtremes(3))),
    size: 1,
  });
  const propose = (item, n = Math.random()) =>
    tool('propose_item_actions', {
      descriptors: [newItem('a', 'design-output', `Part ${n} for 5 s.`), newLink('a', 'satisfies', item)],
    });
  const rows = [];
  for (const item of ['HUB', 'LONG', 'CHAIN-0']) {
    const steps = [
      () => tool('get_ai_action_brief', { slug: 'analyze-risks', item }),
      () => tool('get_item', { item }),
      () => tool('get_impact', { item }),
      () => propose(item),
      () => page(`/items/${item}`),
    ];
    rows.push([item, ...(await interleaved(steps, 10))]);
  }
  table(
    'A hub of 5,000 links, a text of 50,000 characters and a chain 5,000 deep, in ms',
    ['Item', 'Brief', 'get_item', 'get_impact', 'Propose', 'Page'],
    rows,
  );
  for (let n = 0; n < 10_000; n += 4)
    await Promise.all([0, 1, 2, 3].map((each) => propose(`SPOKE-${(n + each) % 5000}`, n + each)));
  const crowded = {
    ...Object.fromEntries(
      ['list_proposal_batches', 'page: inbox', 'page: overview', 'page: trace matrix'].map((name) => [
        name,
        timings[name],
      ]),
    ),
    propose: () => propose('SPOKE-7'),
    brief: () => tool('get_ai_action_brief', { slug: 'analyze-risks', item: 'SPOKE-7' }),
    'page: item': () => page('/items/SPOKE-7'),
  };
  table('The same project with 10,000 pending batches, in ms', Object.keys(crowded), [
    await interleaved(Object.values(crowded), 10),
  ]);
}

/** A server of its own, which holds only the large project. */
async function soak({ env, site, projects }, minutes) {
  const server = await serve(env);
  const large = operationsOn({ ...site, url: server.url }, projects[1]);
  const samples = [];
  for (let minute = 0; minute < minutes; minute++) {
    const seen = [];
    for (const end = Date.now() + 60_000; Date.now() < end; seen.push(residentMb(server.child.pid)))
      for (const step of Object.values(large.timings)) await step();
    samples.push(median(seen));
  }
  table(
    'Memory by minute of a soak at 100,000 items, in MB',
    samples.map((_, minute) => `${minute + 1}`),
    [samples],
  );
  await server.stop();
}

async function commands({ env, projects }) {
  const rows = [['import CSV', ...projects.map(({ cost }) => cost)]];
  const each = async (name, argsFor) => {
    const costs = [];
    for (const { key } of projects) costs.push(await timedCommand(env, ...argsFor(key)));
    rows.push([name, ...costs]);
  };
  await each('baseline create', (key) => ['baseline', 'create', 'Review', '--project', key]);
  for (const format of ['csv', 'xlsx', 'reqif']) {
    const file = (key) => join(scratch, `${key}-export.${format}`);
    await each(`export ${format}`, (key) => ['export', '--project', key, '--format', format, '--out', file(key)]);
    await each(`import that ${format} again`, (key) => ['import', file(key), '--project', key]);
  }
  const backup = join(scratch, 'backup');
  const restored = { TRACEGATE_DATA_DIR: mkdtempSync(join(scratch, 'restored-')) };
  for (const [where, ...args] of [
    [env, 'token', 'list'],
    [env, 'audit', 'verify'],
    [env, 'backup', backup],
    [restored, 'restore', backup],
  ]) {
    rows.push([`${args[0]}, all projects`, '', await timedCommand(where, ...args)]);
  }
  table('Commands, with the server stopped', ['Command', '10,000', '100,000'], rows);
}

async function benchmark(kind, pattern) {
  console.log(`\n## ${kind}`);
  const postgres = kind === 'postgres' ? await startPostgres() : undefined;
  if (postgres) keep(postgres, postgres.remove);
  const database = postgres ? { DATABASE_URL: postgres.url } : { TRACEGATE_DATA_DIR: join(scratch, 'data') };
  const env = { ...database, ...api.env, TRACEGATE_RATE_LIMIT: '1000000000' };
  const projects = [];
  for (const size of SIZES) projects.push({ ...(await load(env, `p${size}`, generateProject(size, size))), size });

  const server = await serve(env);
  const root = visitor(server.url);
  await root.setUp(server);
  const site = { url: server.url, cookie: [...root.cookies.values()].join('; ') };
  const [small, large] = projects.map((project) => operationsOn(site, project));
  const first = [await small.timings['brief: analyze-risks'](), await large.timings['brief: analyze-risks']()];
  table(
    'The first brief after a start, which loads the project, in ms',
    ['10,000', '100,000'],
    [first.map(({ ms }) => ms)],
  );

  const context = { env, site, root, projects, small, large, pattern };
  for (const part of [calls, sizes, runs]) if (wanted(part.name)) await part(context);
  table('Memory with both projects loaded, after all that', ['MB'], [[residentMb(server.child.pid)]]);
  if (wanted('extremes')) await extremes(context);
  await server.stop();
  if (options.soak) await soak(context, Number(options.soak));
  if (wanted('commands')) await commands(context);
}

try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  const pattern = keep(await startSdkPattern());
  for (const kind of options.database ? [options.database] : ['postgres', 'embedded']) await benchmark(kind, pattern);
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
