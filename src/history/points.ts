// A point in a project's history, as a person names it: a baseline, a date, a time or a change.
import { type Change, changeNumbered, lastChangeBefore, latestChange } from '../audit/changes.ts';
import { Refusal } from '../common/errors.ts';
import { quote } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { baselineNames, findBaseline } from './baselines.ts';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;
const NUMBERED = /^change (\d+)$/i;
const DAY_MS = 86_400_000;

/** Whether a name would be read as a point of another kind, and so cannot be a baseline's. */
export const isReserved = (name: string): boolean =>
  TIME.test(name) || NUMBERED.test(name) || /^(now|\.+)$/i.test(name);

/** The first instant that is no longer part of the point. A time without a zone is in UTC, as all times are shown. */
function endOf(text: string, dayCounts: boolean): Date | undefined {
  const [, day, time, zone = 'Z'] = TIME.exec(text) ?? [];
  const start = Date.parse(`${day}T${time ?? '00:00'}${zone.replace(/utc|z/i, 'Z')}`);
  // JavaScript reads 30 February as a day in March.
  if (Number.isNaN(start) || !new Date(`${day}T00:00Z`).toISOString().startsWith(day as string)) return undefined;
  return new Date(start + (time ? 1 : dayCounts ? DAY_MS : 0));
}

/**
 * The last change up to a point, or nothing if that is before the project. A bare date means the start of that day
 * for `since`, and otherwise its end.
 */
export async function changeAt(
  db: Database,
  projectId: string,
  point: string,
  role: 'since' | 'until',
): Promise<Change | undefined> {
  const text = point.trim();
  if (/^(now)?$/i.test(text)) return latestChange(db, projectId);
  const end = endOf(text, role === 'until');
  if (end) return lastChangeBefore(db, projectId, end);
  const number = NUMBERED.exec(text)?.[1] ?? (await findBaseline(db, projectId, text))?.change;
  if (number !== undefined) return changeNumbered(db, projectId, Number(number));
  const forms = 'Give a baseline, a date such as 2027-03-01, a time such as 2027-03-01T14:30Z, or "change 12".';
  throw new Refusal(
    'not_found',
    `${quote(text)} is no point in this project's history. ${forms} The baselines are: ${await baselineNames(db, projectId)}.`,
  );
}

export async function requireChangeAt(db: Database, projectId: string, point: string): Promise<Change> {
  const change = await changeAt(db, projectId, point, 'until');
  if (change) return change;
  throw new Refusal('not_found', `The project did not exist yet at ${quote(point)}.`);
}
