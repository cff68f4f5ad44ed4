// Real clients report home and look for updates, so they start only where they can reach nothing and find nothing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchDir } from '../../support/databases.ts';

/** Unlike `os.networkInterfaces()`, this also lists an interface that is down or has no address yet. */
const INTERFACES = '/proc/self/net/dev';

function requireLoopbackOnly(table) {
  const names = [...readFileSync(table, 'utf8').matchAll(/^\s*([^\s:]+):/gm)].map(([, name]) => name);
  if (names.join() === 'lo') return;
  throw new Error(`No client starts unless loopback is the only interface, and here are: ${names.join(', ')}.`);
}

/** The path of a file in the clients' installation. */
export function installed(path) {
  if (!process.env.CLIENTS_DIR) throw new Error('CLIENTS_DIR is not set. Run npm run test:clients.');
  return join(process.env.CLIENTS_DIR, 'node_modules', path);
}

/** A throw-away home, in which programs start with closed input and no environment but `env`. */
export function sandbox(env = {}, interfaces = INTERFACES) {
  const [home, work, temp] = [scratchDir(), scratchDir(), scratchDir()];
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

  function start(command, ...args) {
    requireLoopbackOnly(interfaces);
    const child = spawn(command, args, {
      cwd: work,
      env: { PATH, HOME: home, TMPDIR: temp, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      // A group of its own, so that a failed test can end the client's children too.
      detached: true,
    });
    const running = { output: '' };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        running.output += text;
      });
    }
    /** Resolves to all that it printed, if it ends well. */
    running.ended = once(child, 'close').then(([code]) => {
      if (code !== 0) throw new Error(`${command} ended with ${code}: ${running.output}`);
      return running.output;
    });
    onTestFinished(async () => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await running.ended.catch(() => {});
    });
    return running;
  }

  function append(path, content) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    appendFileSync(join(home, path), content);
  }

  return { start, append };
}
