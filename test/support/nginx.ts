import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, fetch as fetchWith } from 'undici';
import { packageText } from '../../src/common/package.ts';
import { scratchDir } from './databases.ts';
import { freePort } from './processes.ts';

/** nginx with the shipped site file, on loopback with a certificate of its own. */
export async function startNginx(upstreamPort) {
  const [dir, port] = [scratchDir(), await freePort()];
  const [certificate, key] = [join(dir, 'fullchain.pem'), join(dir, 'privkey.pem')];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-out', certificate, '-keyout', key, ...subject],
    { stdio: 'ignore' },
  );
  const site = packageText('deploy/nginx.conf')
    .replace('443', `127.0.0.1:${port}`)
    .replace('3000', upstreamPort)
    .replaceAll('/etc/tls', dir);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((name) => `${name}_temp_path ${dir};`)
    .join(' ');
  // As in a distribution's nginx.conf, which logs whatever the site does not turn off.
  const log = join(dir, 'log');
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid ${dir}/pid; error_log ${log}; events {} http { access_log ${log}; ${temporary}\n${site} }`,
  );
  const nginx = spawn('nginx', ['-e', 'stderr', '-c', join(dir, 'nginx.conf')], { stdio: 'inherit' });
  const dispatcher = new Agent({ connect: { ca: readFileSync(certificate) } });
  async function fetch(url, init) {
    const { body, status, headers } = await fetchWith(String(url), {
      ...init,
      headers: [...new Headers(init?.headers)],
      body: init?.body?.toString(),
      dispatcher,
    });
    return new Response(body, { status, headers: [...headers] });
  }
  return { url: `https://localhost:${port}`, fetch, logged: () => readFileSync(log, 'utf8'), stop: () => nginx.kill() };
}
