import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { packagePath } from '../../src/common/package.ts';

const BUILT = [process.execPath, packagePath('dist/main.js')];

/** Starts the command line with only the given settings. `wrapper` is a command to run it under. */
export function launch(args, env, { wrapper = [], program = BUILT } = {}) {
  const [command, ...rest] = [...wrapper, ...program, ...args];
  const child = spawn(command, rest, { env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const cli = (env, ...args) => launch(args, env).ended;

/** What a command prints, which must succeed. */
export async function mustRun(env, ...args) {
  const { code, stdout, stderr } = await cli(env, ...args);
  if (code !== 0) throw new Error(`tracegate ${args.join(' ')} failed: ${stderr}`);
  return stdout.trim();
}

/** `tracegate serve` as a process of its own, once it is ready. */
export async function serveProcess(env, { args = [], ...how } = {}) {
  const running = launch(['serve', ...args], { PORT: '0', ...env }, how);
  await new Promise((resolve, reject) => {
    running.child.stdout.on('data', () => running.output.stdout.includes('MCP URL') && resolve());
    running.ended.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
  });
  const stop = (signal = 'SIGTERM') => {
    running.child.kill(signal);
    return running.ended;
  };
  const { stdout } = running.output;
  return {
    ...running,
    url: /Web app: (\S+)/.exec(stdout)[1],
    setupLink: /http\S+\/setup\/\S+/.exec(stdout)?.[0],
    stop,
  };
}

export async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

let portsTried = 0;

/** A port for a process to take later. It lies below those that the system hands out, in this worker's own range. */
export async function freePort() {
  const port = 10_000 + (process.pid % 200) * 100 + (portsTried++ % 100);
  const server = createServer();
  const free = await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => false);
  return free ? once(server.close(), 'close').then(() => port) : freePort();
}
