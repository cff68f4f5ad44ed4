import type { Action, Project } from '../projects/project.ts';
import type { Op } from '../proposals/descriptor.ts';
import { writableTypes } from './task-text.ts';

const text = { type: 'string' };
const oneOf = (values: string[]) => ({ type: 'string', enum: [...new Set(values)] });
const closed = (properties: Record<string, object>, required: string[]) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

/** The answer's JSON Schema for structured output, which allows no open maps: `fields` is a list here. */
export function answerSchema(project: Project, action: Action): Record<string, unknown> {
  const { items, links, removeLinks, updates } = action.proposes;
  const permitted: Record<Op, unknown> = {
    create_item: items.length,
    create_link: links.length,
    update_item: updates,
    remove_link: removeLinks.length,
  };
  const ops = Object.entries(permitted).flatMap(([op, allowed]) => (allowed ? op : []));
  const types = writableTypes(project, action);
  const keys = types.flatMap((type) => type.fields.map((field) => field.key));
  const linkTypes = [...links, ...removeLinks];
  const field = closed({ name: oneOf(keys), value: { anyOf: [text, { type: 'null' }] } }, ['name', 'value']);
  const descriptor = closed(
    {
      op: ops.length ? oneOf(ops) : text,
      ...(items.length > 0 && { ref: text, type: oneOf(items) }),
      ...(updates && { item: text }),
      ...(types.length > 0 && { title: text, description: text }),
      ...(keys.length > 0 && { fields: { type: 'array', items: field } }),
      ...(linkTypes.length > 0 && { from: text, linkType: oneOf(linkTypes), to: text }),
      rationale: text,
    },
    ['op'],
  );
  return closed({ summary: text, descriptors: { type: 'array', items: descriptor } }, ['summary', 'descriptors']);
}
