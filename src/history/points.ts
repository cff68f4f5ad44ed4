// A point in a project's history, as a person names it: a baseline, a date, a time or a change.
import { type Change, changeNumbered, lastChangeBefore, latestChange } from '../audit/changes.ts';
import { Refusal } from '../common/errors.ts';
import { quote } from '../common/text.ts';
import { looksLikeTime, spanOf } from '../common/times.ts';
import type { Database } from '../db/database.ts';
import { baselineNames, findBaseline } from './baselines.ts';

const NUMBERED = /^change (\d+)$/i;

/** Whether a name would be read as a point of another kind, and so cannot be a baseline's. */
export const isReserved = (name: string): boolean =>
  looksLikeTime(name) || NUMBERED.test(name) || /^(now|\.+)$/i.test(name);

/** The last change up to a point, or nothing before the project. `since` is at a day's or minute's start, `until` at its end. */
export async function changeAt(
  db: Database,
  projectId: string,
  point: string,
  role: 'since' | 'until',
): Promise<Change | undefined> {
  const text = point.trim();
  if (/^(now)?$/i.test(text)) return latestChange(db, projectId);
  const span = spanOf(text);
  if (span) return lastChangeBefore(db, projectId, role === 'since' ? span.start : span.end);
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
