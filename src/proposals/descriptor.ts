import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { byteSize, listed, nearest, quote } from '../common/text.ts';
import { parse, textUpTo } from '../common/validation.ts';

export const MAX_DESCRIPTORS = 100;
const MAX_DESCRIPTOR_BYTES = 30_000;

const name = z.union([z.string(), z.number().transform(String)], 'is required, as text').pipe(textUpTo(200).min(1));
const prose = textUpTo(MAX_DESCRIPTOR_BYTES).optional();
const rationale = z.string('is required: say why, for the reviewer').pipe(textUpTo(4000));

const fieldValue = z.union(
  [z.null(), z.string(), z.number().transform(String), z.array(z.string()).transform((lines) => lines.join('\n'))],
  'must be text or null',
);

/** Some models write `fields` as a list of names and values. */
const fields = z
  .preprocess(
    (value) => (Array.isArray(value) ? Object.fromEntries(value.map((each) => [each?.name, each?.value])) : value),
    z.record(z.string(), fieldValue, 'must be an object of field names and values'),
  )
  .optional();

const link = { from: name, linkType: name, to: name, rationale: rationale.optional() };

const SHAPES = {
  create_item: z.object({
    op: z.literal('create_item'),
    ref: name.optional(),
    type: name,
    title: prose,
    description: prose,
    fields,
    rationale,
  }),
  create_link: z.object({ op: z.literal('create_link'), ...link }),
  update_item: z.object({
    op: z.literal('update_item'),
    item: name,
    title: prose,
    description: prose,
    fields,
    rationale,
  }),
  remove_link: z.object({ op: z.literal('remove_link'), ...link }),
};

export type Op = keyof typeof SHAPES;
const OPS = Object.keys(SHAPES) as [Op, ...Op[]];
export type Descriptor = z.output<(typeof SHAPES)[Op]>;
export type NewItem = Extract<Descriptor, { op: 'create_item' }>;
export type ItemDescriptor = Extract<Descriptor, { op: 'create_item' | 'update_item' }>;
export type LinkDescriptor = Exclude<Descriptor, ItemDescriptor>;

export const isLink = (descriptor: Descriptor): descriptor is LinkDescriptor => 'linkType' in descriptor;

/** What tools advertise: one flat object, since a union makes some clients drop the tool. */
export const flatDescriptor = z.object({
  op: z.enum(OPS),
  ref: z.string().optional().describe('create_item: a short name that links in this call use for the new item'),
  type: z.string().optional().describe('create_item: the item type'),
  item: z.string().optional().describe('update_item: the number of the item'),
  title: z.string().optional(),
  description: z.string().optional(),
  fields: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The type's fields, as text. In update_item, null clears one"),
  from: z.string().optional().describe('Links: the dependent item, by number or ref'),
  linkType: z.string().optional(),
  to: z.string().optional().describe('Links: the item depended on, by number or ref'),
  rationale: z.string().optional().describe('Why, for the reviewer. Required for items'),
});

const isEmpty = (value: unknown) =>
  value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

/** Reads one descriptor as a model wrote it. Keys left null or empty count as left out. */
export function readDescriptor(raw: unknown): Descriptor {
  if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) {
    throw new Refusal('invalid_descriptor', 'A descriptor is a JSON object with an "op".');
  }
  if (byteSize(JSON.stringify(raw)) > MAX_DESCRIPTOR_BYTES) {
    throw new Refusal('too_large', `A descriptor holds at most ${MAX_DESCRIPTOR_BYTES} bytes. Split the item.`);
  }
  const given = Object.fromEntries(Object.entries(raw).filter(([, value]) => !isEmpty(value)));
  if (!OPS.includes(given.op)) throw new Refusal('invalid_descriptor', `"op" must be one of: ${listed(OPS)}.`);
  const shape = SHAPES[given.op as Op];
  const keys = Object.keys(shape.shape);
  const stray = Object.keys(given).find((key) => !keys.includes(key));
  if (stray !== undefined) {
    const nested = keys.includes('fields') ? ` A type's own fields go inside "fields".` : '';
    throw new Refusal(
      'invalid_descriptor',
      `${given.op} has no key ${quote(stray)} (nearest: ${nearest(stray, keys, 1)}). Its keys are: ${listed(keys)}.${nested}`,
    );
  }
  const descriptor = parse(shape, given, 'invalid_descriptor');
  if (descriptor.rationale === '' && !isLink(descriptor)) {
    throw new Refusal('invalid_descriptor', 'rationale: is required: say why, for the reviewer.');
  }
  return descriptor;
}

/** The refs or numbers of the items that a descriptor builds on. */
export const referencesOf = (descriptor: Descriptor): string[] =>
  isLink(descriptor) ? [descriptor.from, descriptor.to] : descriptor.op === 'update_item' ? [descriptor.item] : [];

export function proposedContent({ title = '', description = '', fields = {} }: ItemDescriptor) {
  const filled = Object.entries(fields).filter((entry): entry is [string, string] => entry[1] !== null);
  return { title, description, fields: Object.fromEntries(filled), extra: {} };
}
