import { createHash } from 'node:crypto';
import { distance } from 'fastest-levenshtein';

export const sha256 = (text: string | Uint8Array): string => createHash('sha256').update(text).digest('hex');

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** The form in which numbers, slugs and labels are compared. */
export const fold = (text: string): string => text.trim().toLowerCase();

/** A name without case, spacing or punctuation, so that "Acceptance criteria" meets `acceptanceCriteria`. */
export const squash = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

export const clip = (text: string, length: number): string =>
  text.length <= length
    ? text
    : `${text
        .slice(0, length - 1)
        .toWellFormed()
        .replace(/\uFFFD$/, '')}…`;

/** A caller's value, safe to repeat in a message. */
export const quote = (text: string): string => JSON.stringify(clip(text, 80));

/** JSON that stays on its lines for `readline`, which in newer Node also breaks at the Unicode separators. */
export const lineSafe = (json: string): string =>
  json.replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : many}`;

export function listed(values: readonly string[], most = 20): string {
  if (values.length === 0) return 'none';
  const more = values.length > most ? ` and ${values.length - most} more` : '';
  return values.slice(0, most).join(', ') + more;
}

export function nearest(wanted: string, choices: Iterable<string>, count = 3): string[] {
  const target = fold(wanted).slice(0, 80);
  return [...choices]
    .map((choice) => ({ choice, gap: distance(target, fold(choice)) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ choice }) => choice);
}

/** Counting bytes keeps the estimate cautious for scripts that take about a token a character. */
export const BYTES_PER_TOKEN = 3.5;
export const byteSize = (text: string): number => Buffer.byteLength(text);
export const estimateTokens = (text: string): number => Math.ceil(byteSize(text) / BYTES_PER_TOKEN);
