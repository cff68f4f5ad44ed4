import { readFileSync } from 'node:fs';
import autocannon from 'autocannon';
import { request } from 'undici';
import { launch } from '../test/support/processes.ts';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** A tool call as a client of either protocol revision sends it. */
export function callOf({ url, headers }, name, args = {}, modern = false) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const revision = modern
    ? { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name }
    : { 'mcp-protocol-version': '2025-11-25' };
  return {
    url: `${url}/mcp`,
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...revision,
      ...headers,
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: args, ...(modern && { _meta }) },
    }),
  };
}

const succeeded = (body) => body.includes('"result"') && !body.includes('"isError":true');

/** Sends one request, which must succeed, and says how long that took. */
export async function timed({ url, ...options }) {
  const start = performance.now();
  const response = await request(url, options);
  const body = await response.body.text();
  const ms = performance.now() - start;
  if (response.statusCode >= 400 || (url.endsWith('/mcp') && !succeeded(body)))
    throw new Error(`${url} answered ${response.statusCode}: ${body.slice(0, 400)}`);
  return { ms, result: () => JSON.parse(body.slice(body.indexOf('{'))).result.structuredContent };
}

/** The median time of each step, taken in turns so that all of them meet the same noise. */
export async function interleaved(steps, rounds) {
  const times = steps.map(() => []);
  for (let round = -Math.ceil(rounds / 2); round < rounds; round++) {
    for (const [index, step] of steps.entries()) {
      const { ms } = await step();
      if (round >= 0) times[index].push(ms);
    }
  }
  return times.map(median);
}

/** Calls a second over ten connections: the median of three turns each, after one to warm up. A call may list tokens to use in turn. */
export async function rates(calls) {
  const results = calls.map(() => []);
  let id = 1;
  for (let round = -1; round < 3; round++) {
    for (const [index, { tokens, ...call }] of calls.entries()) {
      const setupRequest = (sent) => ({
        ...sent,
        // A server with sessions needs each request's id to differ.
        body: call.body.replace('"id":1', `"id":${++id}`),
        headers: { ...sent.headers, ...(tokens && { authorization: `Bearer ${tokens[id % tokens.length]}` }) },
      });
      const requests = [{ setupRequest }];
      const run = await autocannon({ ...call, requests, connections: 10, duration: 2, verifyBody: succeeded });
      if (run.errors + run.non2xx + run.mismatches > 0) throw new Error(`${call.url} failed under load`);
      if (round >= 0) results[index].push(run.requests.total / run.duration);
    }
  }
  return results.map(median);
}

/** The resident memory of a process and its children, in MB. */
export function residentMb(pid) {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return children.reduce((sum, child) => sum + residentMb(child), own);
  } catch {
    return 0;
  }
}

/** Runs a command, and says how long it took and the most memory that it held. */
export async function timedCommand(env, ...args) {
  const [start, { child, ended }] = [performance.now(), launch(args, env)];
  let mb = 0;
  const watch = setInterval(() => {
    mb = Math.max(mb, residentMb(child.pid));
  }, 50);
  const { code, stderr } = await ended;
  clearInterval(watch);
  if (code !== 0) throw new Error(`tracegate ${args.join(' ')} failed: ${stderr}`);
  return `${((performance.now() - start) / 1000).toFixed(1)} s, ${Math.round(mb)} MB`;
}

export function table(title, headers, rows) {
  const cell = (value) => (typeof value === 'number' ? value.toFixed(value >= 100 ? 0 : 1) : value);
  const line = (cells) => `| ${cells.map(cell).join(' | ')} |`;
  console.log([`\n### ${title}\n`, line(headers), line(headers.map(() => '---')), ...rows.map(line)].join('\n'));
}
