import type { Tool as Listing } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { MAX_RESULT_LENGTH } from '../common/paging.ts';
import { listed, nearest, quote, squash } from '../common/text.ts';
import { describeIssue, plainWording } from '../common/validation.ts';
import type { Workspace } from '../graph/workspace.ts';
import type { Scope } from '../identity/principal.ts';
import type { Caller } from '../runs/runner.ts';
import type { Services } from '../server/services.ts';

export interface Call {
  services: Services;
  workspace: Workspace;
  caller: Caller;
}

/** No tool changes the graph; the most that one does is save proposals. */
type Effect = 'reads' | 'proposes' | 'runs-model';

interface Declaration<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  name: string;
  title: string;
  scope: Scope;
  effect: Effect;
  description: string;
  input: Input;
  output: Output;
  handler(
    input: z.output<z.ZodObject<Input>>,
    call: Call,
  ): z.input<z.ZodObject<Output>> | Promise<z.input<z.ZodObject<Output>>>;
  /** The result as text, where JSON would be hard to read. It must hold the same facts. */
  text?(output: z.input<z.ZodObject<Output>>): string;
}

export interface Tool {
  scope: Scope;
  effect: Effect;
  listing: Listing;
  run(args: Record<string, unknown>, call: Call): Promise<{ output: Record<string, unknown>; text: string }>;
}

export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      // zod states bounds and key types that hold of any JSON; they would only lengthen every tool list.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      delete jsonSchema.propertyNames;
    },
  });
  return rest;
}

/** Models send null or a blank for an argument that they mean to leave out, and numbers as text. */
function asMeant(args: Record<string, unknown>, { properties = {} }: Listing['inputSchema']): Record<string, unknown> {
  const entries = Object.entries(args).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(properties, key)) return [[key, value]];
    if (value === null || (typeof value === 'string' && !value.trim())) return [];
    const isNumber = (properties[key] as { type?: string }).type === 'integer' && /^\s*\d+\s*$/.test(String(value));
    return [[key, isNumber ? Number(value) : value]];
  });
  return Object.fromEntries(entries);
}

/** Each tool pages or shortens its own result, so only an outsize template comes to this. */
function refuseOversize(name: string, forms: string[]): void {
  if (forms.every((form) => form.length <= MAX_RESULT_LENGTH)) return;
  throw new Refusal(
    'too_large',
    `One entry in the result of ${name} is longer than the ${MAX_RESULT_LENGTH} characters that clients pass on whole. Ask the user to read it in the web app.`,
  );
}

/** A tool's one declaration, from which its listing, its checks and its error wording all follow. */
export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  declaration: Declaration<Input, Output>,
): Tool {
  const { name, title, scope, effect, description, handler, text } = declaration;
  const input = z.strictObject(declaration.input);
  const inputSchema = jsonSchemaOf(input) as Listing['inputSchema'];
  const names = Object.keys(declaration.input);

  function problem(issue: z.core.$ZodIssue, given: Record<string, unknown>): string {
    if (issue.code === 'unrecognized_keys') return issue.keys.slice(0, 5).map(unknownArgument).join('; ');
    const [key] = issue.path;
    return issue.path.length === 1 && !(String(key) in given) ? `${String(key)} is required` : describeIssue(issue);
  }
  function unknownArgument(key: string): string {
    const overlapping = names.find((each) => squash(each).includes(squash(key)) || squash(key).includes(squash(each)));
    const meant = overlapping ?? nearest(key, names, 1)[0];
    return `there is no argument ${quote(key)}${meant ? ` (did you mean ${quote(meant)}?)` : ''}`;
  }

  return {
    scope,
    effect,
    listing: {
      name,
      title,
      description,
      inputSchema,
      outputSchema: jsonSchemaOf(z.object(declaration.output)) as Listing['outputSchema'],
      annotations: {
        readOnlyHint: effect === 'reads',
        destructiveHint: false,
        idempotentHint: effect !== 'runs-model',
        openWorldHint: effect === 'runs-model',
      },
    },
    async run(args, call) {
      const given = asMeant(args, inputSchema);
      const parsed = input.safeParse(given, { error: plainWording });
      if (!parsed.success) {
        const problems = parsed.error.issues.toReversed().map((issue) => problem(issue, given));
        throw new Refusal(
          'invalid_input',
          `${name}: ${problems.slice(0, 6).join('; ')}. Its arguments are: ${listed(names)}.`,
        );
      }
      const output = await handler(parsed.data as z.output<z.ZodObject<Input>>, call);
      const json = JSON.stringify(output);
      const shown = text?.(output) ?? json;
      if (effect === 'reads') refuseOversize(name, [json, shown]);
      return { output: output as Record<string, unknown>, text: shown };
    },
  };
}
