import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { parse, textUpTo } from '../common/validation.ts';

const schema = z.object({ reason: textUpTo(2000) });

export const readReason = (reason: string): string | undefined => parse(schema, { reason }).reason || undefined;

export function requireReason(reason: string): string {
  const given = readReason(reason);
  if (given) return given;
  throw new Refusal('invalid_input', 'Give a reason. It goes into the record with the change.');
}
