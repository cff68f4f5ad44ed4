// Performs the Dockerfile's steps in a clean folder, then starts the result and runs its health check.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../test/support/processes.ts';

const [root] = process.argv.slice(2);
const inRoot = (text) => text.replace(/(?<=^|[ =])\/(?=app|build|data|usr)/g, `${root}/`);
const image = { env: {} };
let workdir = root;
mkdirSync(join(root, 'usr/local/bin'), { recursive: true });

for (const line of readFileSync('Dockerfile', 'utf8').split('\n')) {
  const [, verb, rest] = /^([A-Z]+) (.*)/.exec(inRoot(line)) ?? [];
  const words = rest?.split(' ').filter((word) => !word.startsWith('--'));
  if (verb === 'WORKDIR') {
    workdir = rest;
    mkdirSync(workdir);
  } else if (verb === 'ENV') image.env = Object.fromEntries(words.map((pair) => pair.split('=')));
  else if (verb === 'COPY') {
    const target = words.pop();
    for (const source of words)
      cpSync(source, join(workdir, target === './' ? basename(source) : target), { recursive: true });
  } else if (verb === 'RUN') {
    // There is no "node" user outside the image.
    execFileSync('sh', ['-c', rest.replace('-o node -g node ', '')], { cwd: workdir, stdio: 'inherit' });
  } else if (['HEALTHCHECK', 'ENTRYPOINT', 'CMD'].includes(verb))
    image[verb] = JSON.parse(rest.slice(rest.indexOf('[')));
}
if (existsSync(join(workdir, 'node_modules/vitest'))) throw new Error('Development packages are in the image');

const env = {
  ...image.env,
  HOST: '127.0.0.1',
  PORT: String(await freePort()),
  PATH: `${root}/usr/local/bin:${process.env.PATH}`,
};
const server = spawn(image.ENTRYPOINT[0], image.CMD, { env, stdio: ['ignore', 'ignore', 'inherit'] });
const ended = once(server, 'exit');
const healthy = async () =>
  (await once(spawn(image.HEALTHCHECK[0], image.HEALTHCHECK.slice(1), { env }), 'exit'))[0] === 0;
let ready = false;
for (let tries = 0; tries < 60 && !ready; tries++) ready = await sleep(500).then(healthy);
server.kill('SIGTERM');
const [code] = await ended;
if (!ready || code !== 0)
  throw new Error(`The image's server was ${ready ? '' : 'not '}healthy, and ended with ${code}`);
console.log('The image starts, becomes healthy and stops cleanly.');
