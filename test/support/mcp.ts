import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const info = { name: 'test-client', version: '1.0.0' };

/** The official clients: 1.x on protocol 2025-11-25, and 2.x on 2026-07-28. */
export const SDKS = {
  '1.x': {
    Transport: Transport1,
    client: () => new Client1(info),
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  '2.x': {
    Transport: Transport2,
    client: () => new Client2(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    call: (client, params, options) => client.callTool(params, options),
  },
};

export async function connect(url, token, version = '2.x') {
  const sdk = SDKS[version];
  const client = sdk.client();
  await client.connect(
    new sdk.Transport(new URL(`${url}/mcp`), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  // Listing makes the client check each result against the tool's output schema.
  await client.listTools();
  const raw = (name, args = {}, options = {}) => sdk.call(client, { name, arguments: args }, options);

  async function call(name, args, options) {
    const result = await raw(name, args, options);
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  }

  /** The text of the error that the call must end in. */
  async function failure(name, args) {
    const result = await raw(name, args);
    if (!result.isError) throw new Error(`${name} succeeded: ${result.content[0].text.slice(0, 300)}`);
    return result.content[0].text;
  }

  /** Fetches a brief and answers it. */
  async function answer(slug, item, descriptors, more = {}) {
    const { briefId } = await call('get_ai_action_brief', { slug, item });
    return call('propose_item_actions', { briefId, descriptors, ...more });
  }

  const propose = (descriptors, more = {}) => call('propose_item_actions', { descriptors, ...more });
  const statuses = async ({ batchId }) =>
    (await call('get_proposal_batch', { batchId })).proposals.map(({ status }) => status);
  return { client, raw, call, failure, answer, propose, statuses };
}

/** One request without an SDK, for looking at statuses and headers. */
export const rpc = (url, token, body, { headers = {}, ...init } = {}) =>
  fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }),
    ...init,
  });

export const toolCall = (name, args = {}) => ({ method: 'tools/call', params: { name, arguments: args } });

export const newItem = (ref, type, description, more = {}) => ({
  op: 'create_item',
  ref,
  type,
  description,
  rationale: 'It is needed.',
  ...more,
});
export const newLink = (from, linkType, to) => ({ op: 'create_link', from, linkType, to });
export const rewrite = (item, change) => ({ op: 'update_item', item, rationale: 'It reads better.', ...change });
