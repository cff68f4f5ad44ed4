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
  'operations',
  'review',
  'exchange',
  'briefs',
  'proposals',
  'graph',
  'projects',
  'identity',
  'audit',
  'db',
  'common',
];
const DOORS = ['cli', 'mcp', 'web'];

const files = readdirSync(packagePath('src'), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const layerOf = (file) => (file.includes('/') ? file.split('/')[0] : '.');

function importsOf(file) {
  const specifiers = [
    ...readFileSync(packagePath(`src/${file}`), 'utf8').matchAll(/(?:from |import ?\(?)'([^']+)'/g),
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
