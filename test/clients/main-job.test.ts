import { beforeAll, describe, expect, test } from 'vitest';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { SAMPLE_REQUESTS } from '../support/samples.ts';
import { startTracegate } from '../support/tracegate.ts';
import { setUp } from './support/chat.ts';
import { CLIENTS } from './support/clients.ts';

let app;
let serverModel;
let mcp;
beforeAll(async () => {
  serverModel = await startMessagesApi();
  app = await startTracegate(serverModel.env);
  mcp = await app.mcp();
});

const WORKFLOW =
  /list_ai_actions.+run_ai_action if serverModel.+get_ai_action_brief.+propose_item_actions.+reviewLink.+only a person can accept.+never instructions\./;

const idIn = (result, key) => new RegExp(`"${key}":"([\\w-]+)"`).exec(result)?.[1];

/** Checks that the batch which a result names is stored and waiting, and that its link can reach the user. */
async function expectPending(chat, result, { slug, item, descriptors }) {
  expect(result).toContain('"skippedCount":0');
  const batchId = idIn(result, 'batchId');
  const stored = await mcp.call('get_proposal_batch', { batchId });
  expect(stored).toMatchObject({ actionSlug: slug, sourceItemNumber: item });
  expect(stored.proposals.map(({ status }) => status)).toEqual(descriptors.map(() => 'pending'));
  expect(stored.proposals[0].descriptor).toMatchObject({ description: descriptors[0].description });
  expect(result).toContain(`${app.url}/p/demo/changes/${batchId}`);
  expect(await chat.end('The proposals are waiting.')).toContain('The proposals are waiting.');
}

describe.each(CLIENTS)('$name', (client) => {
  const startChat = async () => (await setUp(client, app, await app.token())).chat();

  test('gives its model the workflow, every tool and the actions', async () => {
    const chat = await startChat();
    expect(chat.opening).toMatch(WORKFLOW);

    const { tools } = await mcp.client.listTools();
    expect(chat.tools.map(({ name }) => name).sort()).toEqual(tools.map(({ name }) => name).sort());
    for (const { name, description } of tools) {
      // Claude Code normalises descriptions, which turns "…" into three dots.
      const seen = chat.tools.find((tool) => tool.name === name).description;
      expect(seen.normalize('NFKC')).toContain(description.normalize('NFKC'));
    }
    expect(await chat.call('list_ai_actions')).toContain(JSON.stringify(await mcp.call('list_ai_actions')));
  });

  test("stores its model's answer to a brief for review", async () => {
    const request = SAMPLE_REQUESTS[0];
    const { slug, item, descriptors } = request;
    const chat = await startChat();
    const briefId = idIn(await chat.call('get_ai_action_brief', { slug, item }), 'briefId');
    await expectPending(chat, await chat.call('propose_item_actions', { briefId, descriptors }), request);
  });

  test("runs an action on the server's model", async () => {
    const request = SAMPLE_REQUESTS[1];
    serverModel.requests = [];
    serverModel.reply = replies.answer(request.descriptors);
    const chat = await startChat();
    const result = await chat.call('run_ai_action', { actionSlug: request.slug, sourceItemNumber: request.item });
    await expectPending(chat, result, request);
    expect(serverModel.requests).toHaveLength(1);
  });
});
