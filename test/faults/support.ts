import { afterAll, expect, vi } from 'vitest';
import { connect, newItem, newLink } from '../support/mcp.ts';
import { freePort, mustRun, serveProcess } from '../support/processes.ts';
import { visitor } from '../support/web.ts';

const started = [];
afterAll(() => Promise.all(started.map((server) => server.stop('SIGKILL'))));

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

export async function serve(env) {
  const server = await serveProcess({ TRACEGATE_RATE_LIMIT: '1000000', TRACEGATE_LOG_LEVEL: 'error', ...env });
  started.push(server);
  return server;
}

/** A server process that keeps its address across restarts, with a reviewer and a client. */
export async function installation(database) {
  const env = { PORT: String(await freePort()), ...database };
  const server = await serve(env);
  const reviewer = visitor(server.url);
  await reviewer.setUp(server);
  const token = await mustRun(env, 'token', 'create', '--project', 'demo', '--scopes', 'read,generate');
  return { env, server, reviewer, token, mcp: await connect(server.url, token) };
}

/** Proposes and accepts, keeping note of everything that the server acknowledged. */
export class Ledger {
  proposed = [];
  accepted = new Set();
  #serial = 0;

  constructor({ mcp, reviewer }) {
    Object.assign(this, { mcp, reviewer });
  }

  async write(padding = '') {
    const batch = await this.mcp.propose([
      newItem('a', 'design-output', `Output ${++this.#serial}.${padding}`),
      newLink('a', 'satisfies', 'DI-003'),
      newLink('a', 'satisfies', 'DI-012'),
    ]);
    this.proposed.push(batch.batchId);
    const { status, words } = await this.reviewer.accept(batch, [0, 1, 2]);
    if (status !== 303) throw new Error(words);
    this.accepted.add(batch.batchId);
  }

  /** Every acknowledged write is there, no batch is half saved or half accepted, and the record verifies. */
  async expectIntact(env) {
    const batches = [];
    for (let page = { nextCursor: '0' }; page.nextCursor; batches.push(...page.batches))
      page = await this.mcp.call('list_proposal_batches', { cursor: page.nextCursor });
    const counts = new Map(
      batches.map((batch) => [batch.batchId, `${batch.counts.pending} pending, ${batch.counts.accepted} accepted`]),
    );
    const [waiting, done] = ['3 pending, 0 accepted', '0 pending, 3 accepted'];
    expect([...counts.values()].filter((count) => count !== waiting && count !== done)).toEqual([]);
    expect(this.proposed.filter((id) => !counts.has(id))).toEqual([]);
    expect([...this.accepted].filter((id) => counts.get(id) !== done)).toEqual([]);
    const { linkCount } = await this.mcp.call('get_item', { item: 'DI-003' });
    expect(linkCount - 1).toBe([...counts.values()].filter((count) => count === done).length);
    await mustRun(env, 'audit', 'verify');
  }
}
