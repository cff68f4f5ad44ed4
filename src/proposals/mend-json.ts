// Mends what chat windows and models do to JSON: curly quotes, raw line breaks, and commas too many or too few.
import { JSONRepairError, jsonrepair } from 'jsonrepair';

/** The library's time grows with the square of the length. */
export const MOST_MENDED = 50_000;

/** Passes over quotes, commas and white space, escaped or not, and captures everything else. */
const SUBSTANCE = /\\[nrtbf"'\u201c\u201d]|[\s"'`\u2018\u2019\u201c\u201d,]|(\\?.)/gs;

const substanceOf = (json: string) => [...json.matchAll(SUBSTANCE)].filter((match) => match[1]);

/** The library would also drop an ellipsis, a comment or a backslash, and invent a null. Those change the answer. */
export function mend(json: string): { value: unknown } | { brokenAt: number } {
  try {
    const repaired = jsonrepair(json);
    const kept = substanceOf(repaired);
    const changed = substanceOf(json).find(([text], at) => text !== kept[at]?.[0]);
    return changed ? { brokenAt: changed.index } : { value: JSON.parse(repaired) };
  } catch (error) {
    return { brokenAt: error instanceof JSONRepairError ? error.position : 0 };
  }
}
