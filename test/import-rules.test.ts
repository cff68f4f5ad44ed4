import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/common/package.ts';

/** From the top down. A folder may import only from itself and from those after it. */
const LAYERS = [
  '.',
  'cli',
  'mcp',
  'web',
  'server',
  'views',
  'review',
  'records',
  'exchange',
  'runs',
  'briefs',
  'proposals',
  'history',
  'coverage',
  'search',
  'graph',
  'projects',
  'identity',
  'audit',
  'db',
  'common',
];
/** Where each dependency may be imported, so that replacing one is a matter of a folder or two. */
const PACKAGES = {
  '.': 'express cors pino drizzle-orm @modelcontextprotocol/server',
  cli: 'commander',
  mcp: 'express @hono/node-server @modelcontextprotocol/server',
  web: 'express busboy cookie cors diff helmet preact preact-render-to-string uqr',
  server: 'drizzle-orm pino prom-client @modelcontextprotocol/sdk',
  records: 'drizzle-orm',
  history: 'diff drizzle-orm lru-cache',
  exchange: 'drizzle-orm fflate htmlparser2 lru-cache numfmt p-limit papaparse saxes write-excel-file yaml',
  runs: 'drizzle-orm p-limit @anthropic-ai/sdk',
  briefs: 'diff',
  proposals: 'drizzle-orm jsonrepair',
  search: 'flatqueue stemmer',
  graph: 'drizzle-orm',
  projects: 'drizzle-orm yaml',
  identity: `drizzle-orm better-auth @better-auth/cimd @better-auth/mcp @better-auth/oauth-provider dataloader jose
    lru-cache openid-client pino rate-limiter-flexible`,
  audit: 'drizzle-orm canonicalize',
  db: 'drizzle-orm fs-native-extensions p-limit postgres @electric-sql/pglite',
  common: 'encoding-sniffer fastest-levenshtein',
};
const EVERYWHERE = /^(node:|zod$)/;
const DOORS = ['cli', 'mcp', 'web'];

const files = readdirSync(packagePath('src'), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const layerOf = (file) => (file.includes('/') ? file.split('/')[0] : '.');

function importsOf(file) {
  const specifiers = [
    ...readFileSync(packagePath(`src/${file}`), 'utf8').matchAll(
      /(?:from |^import |import\(|import\.meta\.url\)\()'([\w@.][\w@./:-]*)'[;)]/gm,
    ),
  ].map((match) => match[1]);
  return specifiers.map((specifier) =>
    specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
  );
}

const edges = files.flatMap((file) => importsOf(file).map((target) => ({ file, target })));
const ownEdges = edges.filter(({ target }) => files.includes(target));

function reachableFrom(layer) {
  const reached = new Set(files.filter((file) => layerOf(file) === layer));
  for (const file of reached) for (const edge of ownEdges) if (edge.file === file) reached.add(edge.target);
  return [...reached];
}

test('imports point down the layers, never up', () => {
  expect([...new Set(files.map(layerOf))].sort()).toEqual(LAYERS.toSorted());
  expect(
    ownEdges.filter(({ file, target }) => LAYERS.indexOf(layerOf(target)) < LAYERS.indexOf(layerOf(file))),
  ).toEqual([]);
});

test('nothing reachable from mcp can decide or write to the graph', () => {
  const writers = (layer) =>
    reachableFrom(layer).filter((file) => layerOf(file) === 'review' || file === 'graph/apply.ts');
  expect(writers('web')).toContain('graph/apply.ts');
  expect(writers('mcp')).toEqual([]);
});

test('each folder imports just the packages that are listed for it', () => {
  const packageOf = (target) => /^(@[^/]+\/)?[^/]+/.exec(target)[0];
  const used = edges
    .filter(({ target }) => !files.includes(target) && !EVERYWHERE.test(target))
    .map(({ file, target }) => `${layerOf(file)} ${packageOf(target)}`);
  const listed = Object.entries(PACKAGES).flatMap(([layer, names]) =>
    names.split(/\s+/).map((name) => `${layer} ${name}`),
  );
  expect(new Set(used)).toEqual(new Set(listed));
});

test('the doors hold no SQL', () => {
  expect(
    edges.filter(({ file, target }) => DOORS.includes(layerOf(file)) && /^(drizzle-orm|db\/schema)/.test(target)),
  ).toEqual([]);
});

test('only config.ts reads the environment', () => {
  expect(files.filter((file) => readFileSync(packagePath(`src/${file}`), 'utf8').includes('process.env'))).toEqual([
    'config.ts',
  ]);
});
