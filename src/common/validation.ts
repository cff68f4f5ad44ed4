import { z } from 'zod';
import { type ErrorCode, Refusal } from './errors.ts';
import { listed, plural, quote } from './text.ts';

/** What Word means by the control characters that it puts on the clipboard. */
const FROM_WORD: Record<string, string> = { '\v': '\n', '\f': '\n', '\x1e': '\u2011', '\x1f': '\u00ad' };
const CONTROL_PICTURES = 0x2400;

function printable(character: string): string {
  const code = character.charCodeAt(0);
  return FROM_WORD[character] ?? (code < 32 ? String.fromCharCode(CONTROL_PICTURES + code) : '\uFFFD');
}

/** Windows programs sometimes convert a line end twice, which leaves two returns before the feed. */
export const withPlainLineEnds = (text: string): string => text.replace(/\r{1,2}\n|\r/g, '\n');

/** Text that every database and export format can hold: one kind of line end, and controls as their symbols (␇). */
export const storable = (text: string): string =>
  withPlainLineEnds(text.toWellFormed())
    .replace(/[^\t\n -\uFFFD]/g, printable)
    .trim();

export const textUpTo = (length: number) =>
  z
    .string()
    .max(length)
    .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
    .overwrite(storable);

export const slug = z
  .string()
  .max(60)
  .regex(/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/, 'must be lower-case letters, digits and hyphens, starting with a letter');

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object of keys and values',
  record: 'an object of keys and values',
};

function bound(limit: 'at most' | 'at least', origin: string, size: number): string {
  if (origin === 'string') return `must have ${limit} ${plural(size, 'character')}`;
  return origin === 'array'
    ? `must have ${limit} ${plural(size, 'entry', 'entries')}`
    : `must be ${limit} ${size.toLocaleString('en')}`;
}

/** Our wording for the problems that a schema does not word itself. */
export const plainWording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined || (issue.input === '' && issue.code === 'too_small')) return 'is required';
  switch (issue.code) {
    case 'too_big':
      return bound('at most', issue.origin, Number(issue.maximum));
    case 'too_small':
      return bound('at least', issue.origin, Number(issue.minimum));
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of: ${listed(issue.values.map(String))}`;
    case 'unrecognized_keys':
      return `has no key ${listed(issue.keys.map(quote), 5)}`;
    default:
      return 'is not valid';
  }
};

export interface Problem {
  path: PropertyKey[];
  message: string;
}

export const describeIssue = ({ path, message }: Problem): string =>
  path.length ? `${path.map(String).join('.')}: ${message}` : message;

/** A value that does not fit its schema. It keeps the problems, so that a page can name them by its own labels. */
export class Misfit extends Refusal {
  constructor(
    code: ErrorCode,
    readonly problems: Problem[],
  ) {
    super(code, `${listed(problems.map(describeIssue), 8)}.`);
  }
}

export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: ErrorCode = 'invalid_input',
): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainWording });
  if (result.success) return result.data;
  throw new Misfit(code, result.error.issues);
}
