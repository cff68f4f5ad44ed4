import { createServer, request } from 'node:http';
import { listening } from './processes.ts';

/** A round-robin proxy on loopback. `meddle` may change a request, or answer it and return something truthy. */
export async function startProxy(targets, meddle = () => false) {
  let turn = 0;
  const server = createServer((req, res) => {
    if (meddle(req, res)) return;
    const upstream = request(
      targets[turn++ % targets.length] + req.url,
      { method: req.method, headers: req.headers },
      (answer) => {
        res.writeHead(answer.statusCode, answer.headers);
        answer.on('error', () => res.destroy()).pipe(res);
      },
    );
    upstream.on('error', () => res.destroy());
    res.on('close', () => upstream.destroy());
    req.pipe(upstream);
  }).unref();
  return `http://127.0.0.1:${await listening(server)}`;
}
