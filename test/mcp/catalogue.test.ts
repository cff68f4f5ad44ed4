// The snapshots and docs/tools.md are generated here. After changing a tool, run: npm test -- --update
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/mcp/catalogue.ts';

const listings = TOOLS.map((tool) => tool.listing);

test.each(listings)('$name is listed as before', async (listing) => {
  await expect(`${JSON.stringify(listing, null, 2)}\n`).toMatchFileSnapshot(`snapshots/${listing.name}.json`);
});

test('the list is at most 20,000 characters without its output schemas', () => {
  expect(
    JSON.stringify({ tools: listings.map(({ outputSchema: _output, ...rest }) => rest) }).length,
  ).toBeLessThanOrEqual(20_000);
});

test('no input schema has what makes clients hide a tool: a union, or an array without items', () => {
  const schemas = JSON.stringify(
    listings.map(({ inputSchema }) => inputSchema),
    (_key, value) => {
      if (value?.type === 'array') expect(value.items.type).toBeDefined();
      return value;
    },
  );
  expect(schemas).not.toMatch(/oneOf|anyOf|allOf|\$ref/);
});

function shapeOf({ properties, required = [], items }) {
  if (items) return `[${shapeOf(items)}]`;
  if (!properties) return '';
  const parts = Object.entries(properties).map(
    ([name, schema]) => `${name}${required.includes(name) ? '' : '?'}${shapeOf(schema) && `: ${shapeOf(schema)}`}`,
  );
  return `{${parts.join(', ')}}`;
}

function entry({ scope, listing: { name, description, inputSchema, outputSchema } }) {
  const rows = Object.entries(inputSchema.properties).map(([argument, schema]) => {
    const type = schema.enum?.join(', ') ?? schema.type;
    return `| \`${argument}\` | ${type} | ${inputSchema.required?.includes(argument) ? 'yes' : ''} | ${schema.description} |`;
  });
  const prose = description.split('\n').map((line) => (line.startsWith('{') ? `    ${line}` : line));
  return [
    `## ${name}`,
    `Scope: \`${scope}\``,
    ...prose,
    ['| Argument | Type | Required | Meaning |', '|---|---|---|---|', ...rows].join('\n'),
    `Result: \`${shapeOf(outputSchema)}\``,
  ];
}

test('the tool reference is up to date', async () => {
  const preface = [
    '# Tools',
    'Generated from the declarations in `src/mcp/tools/` by `npm test -- --update`. The descriptions are the ones that a model reads. [Briefs and proposals](proposals.md) explains the results, errors and limits.',
  ];
  await expect(`${[...preface, ...TOOLS.flatMap(entry)].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});
