// A date or a time as a person types it. Without a zone it is in UTC, as all times are shown.
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;
const LATEST = Date.UTC(9999, 0);

export const looksLikeTime = (text: string): boolean => TIME.test(text);

/** Kept within the years that a database takes. */
const instant = (ms: number) => new Date(Math.min(Math.max(ms, 0), LATEST));

/** The day, minute, second or millisecond that is named. `end` is the first instant after it. */
export function spanOf(text: string): { start: Date; end: Date } | undefined {
  const [, day = '', minute, second = '', fraction = '', zone = 'Z'] = TIME.exec(text) ?? [];
  const start = Date.parse(`${day}T${minute ?? '00:00'}${second}${fraction}${zone.replace(/utc|z/i, 'Z')}`);
  // JavaScript reads 30 February as a day in March.
  if (Number.isNaN(start) || !new Date(`${day}T00:00Z`).toISOString().startsWith(day)) return undefined;
  const length = fraction ? 1 : second ? 1000 : minute ? 60_000 : 86_400_000;
  return { start: instant(start), end: instant(start + length) };
}
