import { z } from 'zod';
import { type ErrorCode, Refusal } from './errors.ts';
import { listed } from './text.ts';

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

export const describeIssue = ({ path, message }: z.core.$ZodIssue): string =>
  path.length ? `${path.map(String).join('.')}: ${message}` : message;

export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: ErrorCode = 'invalid_input',
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal(code, `${listed(result.error.issues.map(describeIssue), 8)}.`);
}
