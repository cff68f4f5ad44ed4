import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { MOST_MENDED, mend } from './mend-json.ts';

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

function placeOf(text: string, at: number): string {
  const lines = text.slice(0, at).split('\n');
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

function parsed(json: string, mendable: boolean): ReturnType<typeof mend> {
  try {
    return { value: JSON.parse(json) };
  } catch (error) {
    return mendable ? mend(json) : { brokenAt: Number(/position (\d+)/.exec(String(error))?.[1] ?? 0) };
  }
}

const STARTS = /\{\s*["“”']?(?:summary|descriptors|briefId|model)["“”']?\s*:|\[\s*\{\s*["“”']/g;
const HOLDS_A_DESCRIPTOR = /\bop["“”']?\s*:/;

const unreadable = (cause: string) => new Refusal('model_malformed', `The answer could not be read. ${cause}.`);

/** Finds the answer in a model's reply, which may have prose and code fences around it. */
export function readAnswer(reply: string): Answer {
  const found = new Map<string, Answer>();
  const starts = new RegExp(STARTS);
  let mendable = MOST_MENDED;
  for (let tries = 0; tries < MOST_STARTS_TRIED; tries++) {
    const start = starts.exec(reply)?.index;
    if (start === undefined) break;
    const json = bracketed(reply, start);
    // This is never mended, since closing the brackets would pass off part of an answer as all of it.
    if (json === undefined) {
      throw unreadable(
        `Its JSON is cut off or malformed: it opens at ${placeOf(reply, start)} and has not closed by the end, at ${placeOf(reply, reply.length)}. Copy the whole reply, or ask the model to send it again as valid JSON`,
      );
    }
    starts.lastIndex = start + json.length;
    // Prose about the format may hold braces too, but no descriptor.
    const isMeant = HOLDS_A_DESCRIPTOR.test(json);
    mendable -= json.length;
    const read = parsed(json, mendable >= 0 && (isMeant || json === reply.trim()));
    const { data } = answer.safeParse('value' in read ? read.value : undefined);
    if (data) found.set(JSON.stringify(data), { summary: data.summary ?? '', descriptors: data.descriptors });
    else if (isMeant) {
      throw unreadable(
        `Its JSON is malformed at ${placeOf(reply, start + ('brokenAt' in read ? read.brokenAt : 0))}. Correct it there, or ask the model to send it again as valid JSON`,
      );
    }
  }
  const [only, ...others] = found.values();
  if (others.length > 0) throw unreadable('It holds more than one answer; keep only the one you want');
  if (!only)
    throw unreadable(
      'It holds no JSON object with "summary" and "descriptors". Ask the model for the answer in the brief\'s format',
    );
  return only;
}
