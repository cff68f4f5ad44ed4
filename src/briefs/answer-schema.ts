// The answer's form on the server's model, after Anthropic's guide to structured outputs. A model may skip an optional
// property, and may end a list after an entry that ends in long text. So every property is required, and each
// descriptor ends on a short one. An empty string stands for "none", since only 16 properties could allow null.

import type { Action, Project } from '../projects/project.ts';
import type { Field } from '../projects/template-schema.ts';
import { exampleDescriptors } from './examples.ts';
import { creatableTypes, editableTypes } from './writable.ts';

interface Schema {
  type?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  [keyword: string]: unknown;
}

const text: Schema = { type: 'string' };
const oneOf = (values: string[]): Schema => ({ type: 'string', enum: [...new Set(values)] });
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const closed = (properties: Record<string, Schema>): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

function fieldsSchema(project: Project, fields: Field[]): Schema {
  const schemaOf = ({ key }: Field) => {
    // Two types may give one key different choices, or none.
    const choices = fields.filter((field) => field.key === key).map((field) => project.choicesOf(field));
    return choices.every(Boolean) ? oneOf(['', ...(choices.flat() as string[])]) : text;
  };
  return closed(Object.fromEntries(fields.map((field) => [field.key, schemaOf(field)])));
}

function descriptorSchemas(project: Project, action: Action): Schema[] {
  const { links, removeLinks, updates, updateFields } = action.proposes;
  const schemas = creatableTypes(project, action).map(({ slug, fields }) =>
    closed({
      op: oneOf(['create_item']),
      type: oneOf([slug]),
      title: text,
      description: text,
      fields: fieldsSchema(project, fields),
      rationale: text,
      ref: text,
    }),
  );
  if (updates) {
    const fields = editableTypes(project, action).flatMap((type) => type.fields);
    const texts = ['title', 'description'].filter((key) => updateFields?.includes(key) ?? true);
    schemas.push(
      closed({
        op: oneOf(['update_item']),
        item: text,
        ...Object.fromEntries(texts.map((key) => [key, text])),
        fields: fieldsSchema(project, fields),
        rationale: text,
        clear: listOf(fields.length ? oneOf(fields.map(({ key }) => key)) : text),
      }),
    );
  }
  for (const [op, linkTypes] of [
    ['create_link', links],
    ['remove_link', removeLinks],
  ] as const) {
    if (linkTypes.length)
      schemas.push(closed({ op: oneOf([op]), rationale: text, from: text, linkType: oneOf(linkTypes), to: text }));
  }
  return schemas;
}

export function answerSchema(project: Project, action: Action): Record<string, unknown> {
  const schemas = descriptorSchemas(project, action);
  return closed({ summary: text, descriptors: listOf(schemas.length > 1 ? { anyOf: schemas } : (schemas[0] ?? text)) });
}

/** `sketch` with exactly the schema's keys, in its order, and nothing where it has no value that fits. */
function completed({ type, properties, enum: choices }: Schema, sketch: unknown): unknown {
  if (type === 'array') return [];
  if (!properties) return choices && !choices.includes(sketch as string) ? choices[0] : (sketch ?? '');
  const given = (sketch ?? {}) as Record<string, unknown>;
  return Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, completed(schema, given[key])]));
}

/** The brief's examples, made from the schema so that the two cannot disagree. */
export function enforcedExamples(project: Project, action: Action): object[] {
  const sketches = exampleDescriptors(project, action) as Record<string, unknown>[];
  return descriptorSchemas(project, action).flatMap((schema) => {
    const op = schema.properties?.op?.enum?.[0];
    const ofItsKind = sketches.filter((sketch) => sketch.op === op);
    const link = { from: '<item number>', to: '<item number>', rationale: '…' };
    return (ofItsKind.length ? ofItsKind : [link]).map((sketch) => completed(schema, sketch) as object);
  });
}

/** A descriptor in this form, as a client's model would have written it. */
export function asFreeForm(descriptor: unknown): unknown {
  const { clear, fields, ...rest } = Object(descriptor);
  if (fields?.constructor !== Object) return descriptor;
  const given = Object.entries(fields).filter(([, value]) => value !== '' && value !== null);
  const cleared = Array.isArray(clear) ? clear.map((key) => [key, null]) : [];
  return { ...rest, fields: Object.fromEntries([...cleared, ...given]) };
}
