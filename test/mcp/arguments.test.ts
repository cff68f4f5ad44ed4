// What a model is told first, and the loose ways in which it then calls.
import { beforeAll, expect, test } from 'vitest';
import { TOOLS } from '../../src/mcp/catalogue.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let required;
beforeAll(async () => {
  app = await startTracegate();
  mcp = await app.mcp();
  const { batchId } = await mcp.propose([]);
  required = { slug: 'analyze-risks', item: 'DI-014', descriptors: [], batchId, since: 'change 1' };
});

test.each(['1.x', '2.x'])(
  'the first 250 characters of the instructions teach the %s client the workflow',
  async (sdk) => {
    expect((await app.mcp('demo', sdk)).client.getInstructions().slice(0, 250)).toMatch(
      /list_ai_actions.*run_ai_action.*serverModel.*get_ai_action_brief.*propose_item_actions.*reviewLink.*person can accept/,
    );
  },
);

const withOptions = TOOLS.map(({ listing: { name, inputSchema } }) => ({
  name,
  needed: inputSchema.required ?? [],
  optional: Object.keys(inputSchema.properties).filter((key) => !inputSchema.required?.includes(key)),
})).filter(({ optional }) => optional.length > 0);

test.each(withOptions)('$name takes a blank optional argument as absent', async ({ name, needed, optional }) => {
  async function resultWith(more) {
    const result = await mcp.call(name, { ...Object.fromEntries(needed.map((key) => [key, required[key]])), ...more });
    return JSON.stringify(result).replaceAll(result.briefId, '');
  }
  const plain = await resultWith({});
  for (const blank of ['', ' \n', null])
    expect(await resultWith(Object.fromEntries(optional.map((key) => [key, blank])))).toBe(plain);
});

test('a blank required argument is missing, and a number may come as text', async () => {
  expect(await mcp.failure('get_item', { item: ' ' })).toContain('item is required');
  expect((await mcp.call('search_items', { limit: '5' })).items).toHaveLength(5);
});
