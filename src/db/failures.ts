import { DrizzleQueryError } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';

const CONNECTION_LOST = /^(08...|25P03|57P0.|53300|CONNECT(ION)?_\w+|ECONN\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN)$/;

/** The database's own error, however deep a library has wrapped it. */
function driverError(error: unknown): unknown {
  if (error instanceof DrizzleQueryError) return error.cause;
  return error instanceof Error ? driverError(error.cause) : undefined;
}

/** Drizzle's wrapper repeats the statement's parameters, which may be secrets, so only its cause is kept. */
export const withoutParameters = (error: unknown): unknown => driverError(error) ?? error;

/** What to tell the caller about an error, or nothing if it is a bug of ours. */
export function refusalFor(error: unknown): Refusal | undefined {
  const cause = withoutParameters(error);
  if (cause instanceof Refusal) return cause;
  const code = String((cause as { code?: unknown } | undefined)?.code);
  if (code === '53100' || code === 'ENOSPC') {
    return new Refusal('database_unavailable', 'The disk is full. Free some space, then try again.');
  }
  if (code === '22021' || code === '22P05') {
    return new Refusal('invalid_input', 'The text contains a NUL character, which cannot be stored. Remove it.');
  }
  if (CONNECTION_LOST.test(code)) {
    return new Refusal('database_unavailable', `The database cannot be reached (${code}). Try again shortly.`, 2);
  }
  return undefined;
}
