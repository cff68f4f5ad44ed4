// What each default action really sends to the server's model.
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { defaultTemplate } from '../../src/projects/default-template.ts';
import { replies, startMessagesApi } from '../support/messages-api.ts';
import { startTracegate } from '../support/tracegate.ts';

let api;
let mcp;
beforeAll(async () => {
  api = await startMessagesApi();
  mcp = await (await startTracegate(api.env)).mcp();
});

/** Runs an action, and gives what it sent and what it saved. */
async function run(actionSlug, sourceItemNumber, descriptors = []) {
  api.reply = replies.answer(descriptors);
  const batch = await mcp.call('run_ai_action', { actionSlug, sourceItemNumber });
  const { system, output_config } = api.requests.at(-1).body;
  return { batch, prompt: system[0].text, schema: output_config.format.schema };
}

test.each(defaultTemplate().actions)(
  '$slug is accepted, and its examples fit a schema that cannot end the list early',
  async ({ slug, sourceItemType }) => {
    const [{ number }] = (await mcp.call('search_items', { type: sourceItemType })).items;
    const { prompt, schema } = await run(slug, number);
    const example = JSON.parse(/```json\n(.*?)```/s.exec(prompt)[1]);
    expect(z.fromJSONSchema(schema).safeParse(example).error).toBeUndefined();
    expect(prompt).not.toMatch(/propose_item_actions|Leave out/);

    const { items } = schema.properties.descriptors;
    for (const { properties, required } of items.anyOf ?? [items]) {
      const keys = Object.keys(properties);
      expect(required).toEqual(keys);
      expect(['ref', 'to', 'clear']).toContain(keys.at(-1));
      expect(Object.keys(example.descriptors.find(({ op }) => op === properties.op.enum[0]))).toEqual(keys);
    }
  },
);

test("in the schema's form, an empty string changes nothing and `clear` empties a field", async () => {
  const { schema } = await run('improve-requirement', 'DI-014');
  const { items } = schema.properties.descriptors;
  const { fields } = items.anyOf.find(({ properties }) => properties.op.enum[0] === 'update_item').properties;
  const edit = {
    op: 'update_item',
    item: 'DI-014',
    title: 'Air alarm',
    description: '',
    fields: Object.fromEntries(fields.required.map((key) => [key, ''])),
    rationale: 'It is shorter.',
    clear: ['category'],
  };
  z.fromJSONSchema(schema).parse({ summary: '', descriptors: [edit] });
  const { batchId } = (await run('improve-requirement', 'DI-014', [edit])).batch;
  expect((await mcp.call('get_proposal_batch', { batchId })).proposals[0].descriptor).toEqual({
    op: 'update_item',
    item: 'DI-014',
    title: 'Air alarm',
    fields: { category: null },
    rationale: 'It is shorter.',
  });
});

const closed = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const many = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, schema]));
const text = { type: 'string' };

test.each([
  ['oneOf', closed({ a: { oneOf: [text] } })],
  ['not', closed({ a: { not: text } })],
  ['recursive', closed({ a: { type: 'array', items: { $ref: '#' } } })],
  ['minimum', closed({ a: { type: 'integer', minimum: 1 } })],
  ['maxLength', closed({ a: { anyOf: [{ ...text, maxLength: 9 }] } })],
  ['additionalProperties', closed({ a: { type: 'object' } })],
  ['minItems', closed({ a: { type: 'array', items: text, minItems: 2 } })],
  ['optional parameters (25)', closed(many(25, text), [])],
  ['union types (17)', closed(many(17, { type: ['string', 'null'] }))],
])('the loopback API is as strict as the documented one: %s', async (cause, schema) => {
  const response = await fetch(`${api.env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: 'POST',
    body: JSON.stringify({
      model: 'claude-sonnet-5-6',
      max_tokens: 100,
      messages: [{ role: 'user', content: 'Hello' }],
      output_config: { format: { type: 'json_schema', schema } },
    }),
  });
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(cause)]);
});
