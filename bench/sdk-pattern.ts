// The SDK's documented stateless pattern, holding Tracegate's tools and doing no work: a new McpServer for each
// request, with the zod schemas built once. There is no authentication and no database.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import express from 'express';
import { z } from 'zod';
import { TOOLS } from '../dist/mcp/catalogue.js';

/** The zod source that someone would write for a JSON Schema. */
function source({ type, enum: choices, anyOf, items, properties, required = [], description }) {
  const entries = () =>
    Object.entries(properties).map(
      ([key, schema]) => `${key}: ${source(schema)}${required.includes(key) ? '' : '.optional()'}`,
    );
  const kinds = {
    array: () => `z.array(${source(items)})`,
    object: () => (properties ? `z.object({${entries()}})` : 'z.record(z.string(), z.unknown())'),
    integer: () => 'z.int()',
    boolean: () => 'z.boolean()',
    string: () => (choices ? `z.enum(${JSON.stringify(choices)})` : 'z.string()'),
  };
  const base = anyOf || Array.isArray(type) ? 'z.string().nullable()' : kinds[type]();
  return description ? `${base}.describe(${JSON.stringify(description)})` : base;
}

const built = (schema) => new Function('z', `return ${source(schema)}`)(z);

const tools = TOOLS.map(({ listing: { name, inputSchema, outputSchema, ...rest } }) => ({
  name,
  config: { ...rest, inputSchema: built(inputSchema), outputSchema: built(outputSchema) },
}));

const empty = { actions: [], serverModel: false, total: 0 };
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: 'pattern', version: '1' });
  for (const { name, config } of tools) {
    server.registerTool(name, config, () => ({
      content: [{ type: 'text', text: '{}' }],
      structuredContent: empty,
    }));
  }
  return server;
});

const serve = toNodeHandler(handler);
express()
  .post('/mcp', express.json(), (req, res) => serve(req, res, req.body))
  .listen(Number(process.env.PORT), '127.0.0.1');
