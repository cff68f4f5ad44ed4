// What Anthropic documents that the Messages API refuses with a 400, as far as Tracegate's requests could meet it.

const WITHOUT_EFFORT = /^claude-(3|haiku-4|sonnet-4-[025]|opus-4-[012])/;
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const UNSUPPORTED = `oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems
  uniqueItems contains`.split(/\s+/);
const FORMATS = 'date-time time date duration email hostname uri ipv4 ipv6 uuid'.split(' ');
const MOST_OPTIONAL = 24;
const MOST_UNIONS = 16;

const childrenOf = (schema) => [
  ...Object.values(schema.properties ?? {}),
  ...(schema.items ? [schema.items] : []),
  ...(schema.anyOf ?? []),
  ...(schema.allOf ?? []),
];

function ownProblem(schema) {
  const keyword = UNSUPPORTED.find((each) => each in schema);
  if (keyword) return `'${keyword}' is not supported`;
  if (schema.minItems > 1) return "'minItems' values other than 0 or 1 are not supported";
  if ([schema.type].flat().includes('object') && schema.additionalProperties !== false)
    return "'additionalProperties' must be set to false for objects";
  if (schema.anyOf && (schema.type || schema.properties)) return "'anyOf' cannot stand beside 'type' or 'properties'";
  if (schema.enum?.length === 0 || schema.enum?.some((value) => value && typeof value === 'object'))
    return "'enum' must list strings, numbers, booleans or nulls";
  if (schema.format && !FORMATS.includes(schema.format)) return `format '${schema.format}' is not supported`;
  if (/\\[1-9bB]|\(\?<?[=!]/.test(schema.pattern ?? '')) return "'pattern' uses an unsupported feature";
  if (schema.$ref && !schema.$ref.startsWith('#')) return "an external '$ref' is not supported";
}

export function schemaProblem(root) {
  const counts = { optional: 0, unions: 0 };
  function walk(schema, above) {
    if (above.includes(schema)) return 'recursive schemas are not supported';
    const problem = ownProblem(schema);
    if (problem) return problem;
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      if (!schema.required?.includes(name)) counts.optional++;
      if (property.anyOf || Array.isArray(property.type)) counts.unions++;
    }
    const path = schema.$ref?.split('/').slice(1);
    const children = path ? [path.reduce((node, key) => node[key], root)] : childrenOf(schema);
    return children.map((child) => walk(child, [...above, schema])).find(Boolean);
  }
  const problem = walk(root, []);
  if (problem) return problem;
  if (counts.optional > MOST_OPTIONAL) return `too many optional parameters (${counts.optional})`;
  if (counts.unions > MOST_UNIONS) return `too many parameters with union types (${counts.unions})`;
}

/** The message of the 400 that this request would get, if any. */
export function requestProblem({ model, max_tokens, messages, temperature, tool_choice, output_config = {} }) {
  const { effort, format } = output_config;
  if (!model || !(max_tokens > 0) || !messages?.length) return 'model, max_tokens and messages are required.';
  if (messages.some(({ content }) => content.length === 0)) return 'messages: content must not be empty.';
  if (messages.at(-1).role === 'assistant') return 'This model does not support assistant message prefill.';
  if (temperature !== undefined && temperature !== 1) return 'This model does not support setting temperature.';
  if (['any', 'tool'].includes(tool_choice?.type)) return 'This model does not support forced tool choice.';
  if (effort && WITHOUT_EFFORT.test(model)) return 'This model does not support the effort parameter.';
  if (effort && !EFFORTS.includes(effort)) return `output_config.effort: must be one of ${EFFORTS.join(', ')}.`;
  const problem = format && schemaProblem(format.schema);
  return problem && `output_config.format.schema: ${problem}.`;
}
