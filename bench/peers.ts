import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../src/common/package.ts';
import { rpc } from '../test/support/mcp.ts';
import { freePort } from '../test/support/processes.ts';

async function start(args) {
  const port = await freePort();
  const child = spawn(process.execPath, args, { env: { PORT: String(port) }, stdio: 'ignore' });
  const url = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < 200; tries++) {
    if (await fetch(url).catch(() => sleep(100))) return { url, stop: () => child.kill() };
  }
  throw new Error(`${args.join(' ')} did not start`);
}

export const startSdkPattern = () => start(['--import', 'tsx', packagePath('bench/sdk-pattern.ts')]);

/** The reference server, which keeps sessions and has no authentication. It is installed for the run. */
export async function startEverything(scratch) {
  execFileSync('npm', ['install', '--silent', '--prefix', scratch, '@modelcontextprotocol/server-everything'], {
    stdio: 'ignore',
  });
  const server = await start([
    '--require',
    packagePath('bench/loopback-only.cjs'),
    join(scratch, 'node_modules/.bin/mcp-server-everything'),
    'streamableHttp',
  ]);
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  const { headers } = await rpc(server.url, undefined, { method: 'initialize', params });
  return { ...server, headers: { 'mcp-session-id': headers.get('mcp-session-id') } };
}
