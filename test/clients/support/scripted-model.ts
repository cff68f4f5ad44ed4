import { EventEmitter, on } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listening } from '../../support/processes.ts';

/**
 * A model's API on loopback, where each turn of the conversation waits for the test to answer it. `api` knows one
 * provider's format: `isTurn` picks out those requests, and `aside` may answer the others with JSON.
 */
export async function startScriptedModel(api) {
  const arrivals = new EventEmitter();
  const turns = on(arrivals, 'turn');
  const server = createServer(async (req, res) => {
    const body = JSON.parse((await text(req)) || '{}');
    if (api.isTurn(req.url, body)) return arrivals.emit('turn', { body, answer: (events) => stream(res, events) });
    const aside = api.aside?.(req.url);
    res.writeHead(aside ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(aside ?? {}));
  });
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${await listening(server)}`, nextTurn: async () => (await turns.next()).value[0] };
}

function stream(res, events) {
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events)
    res.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  res.end();
}
