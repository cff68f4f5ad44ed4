import { z } from 'zod';
import { Refusal } from '../common/errors.ts';

/** What a model hands back. Its descriptors are checked one by one later, so that a bad one costs only itself. */
export interface Answer {
  summary: string;
  descriptors: unknown[];
}

const answer = z.union([
  z.object({ summary: z.string().nullish(), descriptors: z.array(z.unknown()) }),
  z.strictObject({ summary: z.string() }).transform(({ summary }) => ({ summary, descriptors: [] })),
  z
    .array(z.looseObject({ op: z.string() }))
    .min(1)
    .transform((descriptors) => ({ summary: '', descriptors })),
]);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const MOST_STARTS_TRIED = 20;

/** The stretch from `start` to the bracket that closes it, or nothing if the text ends first. */
function bracketed(text: string, start: number): string | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if ('{['.includes(character)) depth++;
    else if ('}]'.includes(character) && --depth === 0) return text.slice(start, at + 1);
  }
  return undefined;
}

/** Finds the answer in a model's reply, which may have prose and code fences around it. */
export function readAnswer(reply: string): Answer {
  const found = new Map<string, Answer>();
  const starts = /\{\s*"(?:summary|descriptors|briefId|model)"|\[\s*\{\s*"/g;
  let broken = false;
  for (
    let tries = 0, start = starts.exec(reply);
    start && tries < MOST_STARTS_TRIED;
    tries++, start = starts.exec(reply)
  ) {
    const json = bracketed(reply, start.index);
    const value = json === undefined ? undefined : parseJson(json);
    // Prose about the format may hold braces too, but no descriptor.
    broken ||= value === undefined && (json?.includes('"op"') ?? true);
    if (json === undefined) break;
    starts.lastIndex = start.index + json.length;
    const { data } = answer.safeParse(value);
    if (data) found.set(JSON.stringify(data), { summary: data.summary ?? '', descriptors: data.descriptors });
  }
  const [only, ...others] = found.values();
  if (only && others.length === 0 && !broken) return only;
  const cause = broken
    ? 'Its JSON is cut off or malformed'
    : only
      ? 'It holds more than one answer; keep only the one you want'
      : 'It holds no JSON object with "summary" and "descriptors"';
  throw new Refusal('model_malformed', `The answer could not be read. ${cause}.`);
}
