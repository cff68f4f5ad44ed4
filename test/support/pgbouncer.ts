import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { vi } from 'vitest';
import { scratchFile } from './databases.ts';
import { freePort } from './processes.ts';

/** Debian's PgBouncer in transaction mode, with fewer server connections than Tracegate opens. */
export async function startPgBouncer(serverUrl) {
  const [{ hostname, port: serverPort, username }, port] = [new URL(serverUrl), await freePort()];
  const settings = `[databases]
* = host=${hostname} port=${serverPort} user=${username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
`;
  // It refuses to run as root.
  const user = process.getuid() === 0 ? ['--user', 'postgres'] : [];
  const child = spawn('/usr/sbin/pgbouncer', ['--quiet', ...user, scratchFile('pgbouncer.ini', settings)]);
  async function answers() {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  }
  await vi.waitFor(answers, { timeout: 20_000 });
  return { before: (url) => Object.assign(new URL(url), { port }).href, stop: () => child.kill() };
}
