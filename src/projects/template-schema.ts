// The shape of a template file. docs/templates.md explains each part.
import { z } from 'zod';
import { slug, textUpTo } from '../common/validation.ts';

const name = textUpTo(120).min(1);
const fieldKey = z.string().regex(/^[a-z][A-Za-z0-9]{0,39}$/, 'must be camelCase letters and digits');
const slugs = z.array(slug);

const field = z.strictObject({
  key: fieldKey,
  label: name,
  hint: textUpTo(300).optional(),
  choices: z.array(name).min(1).max(50).optional(),
  scale: z.enum(['severity', 'probability']).optional(),
  makesSuspect: z.boolean().default(true),
  /** Makes it a person's statement that the items it names, linked by this type, cover the item wholly. */
  coveredVia: slug.optional(),
});

const itemType = z.strictObject({
  slug,
  name,
  prefix: z.string().regex(/^[A-Z][A-Z0-9]{0,9}$/, 'must be 1 to 10 capital letters or digits'),
  checkWording: z.boolean().default(false),
  fields: z.array(field).max(30).default([]),
  /** The actions offered for findings that every template has. */
  fixes: z.strictObject({ suspect: slug, placeholder: slug, wording: slug }).partial().default({}),
});

const linkType = z.strictObject({
  slug,
  inverse: name,
  from: slugs.default([]),
  to: slugs.default([]),
  acyclic: z.boolean().default(false),
  /** Joins any two items and counts for nothing: coverage, suspicion or impact. */
  general: z.boolean().default(false),
});

const scale = z
  .array(z.strictObject({ value: name, meaning: textUpTo(300).default('') }))
  .min(2)
  .max(10);
const estimate = z.strictObject({ severity: fieldKey, probability: fieldKey });

const risk = z.strictObject({
  type: slug,
  initial: estimate,
  residual: estimate,
  severity: scale,
  probability: scale,
  /** For each severity, the probabilities at which it is acceptable. */
  acceptable: z.record(z.string(), z.array(z.string())),
});

export type Condition =
  | { filled: string[] }
  | { covered: string }
  | { incoming: string }
  | { outgoing: string }
  | { unacceptable: 'initial' | 'residual' }
  | { not: Condition }
  | { any: Condition[] }
  | { all: Condition[] };

const condition: z.ZodType<Condition> = z.lazy(() =>
  z.union(
    [
      z.strictObject({ filled: z.array(fieldKey).min(1) }),
      z.strictObject({ covered: fieldKey }),
      z.strictObject({ incoming: slug }),
      z.strictObject({ outgoing: slug }),
      z.strictObject({ unacceptable: z.enum(['initial', 'residual']) }),
      z.strictObject({ not: condition }),
      z.strictObject({ any: z.array(condition) }),
      z.strictObject({ all: z.array(condition) }),
    ],
    'must be one of filled, covered, incoming, outgoing, unacceptable, not, any or all',
  ),
);

const rule = z.strictObject({
  id: slug,
  name,
  type: slug,
  when: condition.optional(),
  require: condition,
  message: textUpTo(300).min(1),
  action: slug.optional(),
});

const step = z.strictObject({
  link: slug,
  direction: z.enum(['up', 'down']),
  depth: z.int().min(1).max(5).default(1),
});

export const actionSchema = z.strictObject({
  slug,
  name,
  description: textUpTo(400).min(1),
  category: name,
  sourceItemType: slug,
  active: z.boolean().default(true),
  instructions: textUpTo(12_000).min(1),
  context: z
    .strictObject({
      follow: z.array(z.array(step).min(1).max(4)).max(12).default([]),
      candidates: slugs.default([]),
      background: slugs.default([]),
      include: z.array(z.enum(['wording', 'suspect-links'])).default([]),
      budget: z.int().min(4000).max(15_000).default(12_000),
    })
    .prefault({}),
  proposes: z.strictObject({
    items: slugs.default([]),
    links: slugs.default([]),
    removeLinks: slugs.default([]),
    updates: z.enum(['subject', 'suspect-dependents']).optional(),
    updateFields: z.array(fieldKey).optional(),
    maxItems: z.int().min(1).max(40).default(8),
  }),
});

const structureSchema = z.strictObject({
  itemTypes: z.array(itemType).min(1).max(30),
  linkTypes: z.array(linkType).max(40),
  risk: risk.optional(),
  rules: z.array(rule).max(100).default([]),
  /** The columns of the trace matrix; a row is an item of the second type, under one of the first. */
  traceMatrix: slugs.default([]),
});

export const templateSchema = structureSchema.extend({ actions: z.array(actionSchema).max(100).default([]) });

export const contextSchema = z.strictObject({
  intendedUse: textUpTo(4000).default(''),
  users: textUpTo(2000).default(''),
  environment: textUpTo(2000).default(''),
  standards: z.array(textUpTo(300)).max(60).default([]),
  glossary: z
    .array(z.strictObject({ term: name, meaning: textUpTo(600) }))
    .max(1000)
    .default([]),
  matrixConfirmed: z.boolean().default(false),
});

export type Field = z.output<typeof field>;
export type ItemType = z.output<typeof itemType>;
export type LinkType = z.output<typeof linkType>;
export type RiskScheme = z.output<typeof risk>;
export type Rule = z.output<typeof rule>;
export type Step = z.output<typeof step>;
export type ActionDefinition = z.output<typeof actionSchema>;
export type Structure = z.output<typeof structureSchema>;
export type Template = z.output<typeof templateSchema>;
export type ProjectContext = z.output<typeof contextSchema>;
