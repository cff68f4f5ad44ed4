// Each field is sent with its label and a digest of its base: the value that it was typed over. From those follow
// what the person changed, whether that overlaps someone else's change, and what to call the field in a message.
import { Refusal } from '../../common/errors.ts';
import { listed, sha256 } from '../../common/text.ts';
import { Misfit, withPlainLineEnds } from '../../common/validation.ts';
import { Values } from '../visit.ts';

export type FieldValue = string | readonly string[];
/** What a form's fields would hold if it were opened now, by name. */
export type Present = Record<string, FieldValue>;

const BASE = '_was.';

function digestOf(value: FieldValue): string {
  const parts = [value].flat().map((part) => withPlainLineEnds(part).trim());
  return sha256(JSON.stringify(parts.filter(Boolean).sort())).slice(0, 16);
}

/** The hidden input that goes with a field. */
export const baseInput = (name: string, label: string, value: FieldValue) => ({
  name: BASE + name,
  value: `${digestOf(value)} ${label}`,
});

function baseOf(form: Values, name: string): { digest: string; label: string } | undefined {
  const [digest, ...label] = form.get(BASE + name).split(' ');
  return digest ? { digest, label: label.join(' ') } : undefined;
}

export const labelIn = (form: Values, name: string): string | undefined => baseOf(form, name)?.label;

export function isChanged(form: Values, name: string): boolean {
  const base = baseOf(form, name);
  return base ? base.digest !== digestOf(form.all(name)) : form.has(name);
}

/** The names of the fields in which something was typed or chosen. */
export const typedNames = (form: Values): string[] =>
  Object.keys(form.under(BASE)).filter((name) => isChanged(form, name));

/** Whether the person and someone else have both changed a field, and not to the same. */
export function overlaps(form: Values, name: string, present: FieldValue): boolean {
  const [base, now] = [baseOf(form, name), digestOf(present)];
  return base !== undefined && isChanged(form, name) && now !== base.digest && now !== digestOf(form.all(name));
}

/** The fields that the person changed, and no others. Refuses if any overlaps a change made meanwhile. */
export function changesIn(form: Values, present: Present, prefix = ''): Values {
  const names = [...new Set([...form.names(), ...typedNames(form)])].filter(
    (name) => name.startsWith(prefix) && isChanged(form, name),
  );
  const presentOf = new Map(Object.entries(present).map(([name, value]) => [prefix + name, value]));
  const contested = names.filter((name) => overlaps(form, name, presentOf.get(name) ?? ''));
  if (contested.length) {
    const labels = listed(contested.map((name) => labelIn(form, name) ?? name));
    throw new Refusal(
      'outdated',
      `While you were editing, someone else also changed: ${labels}. Nothing was saved. Both texts are shown; saving again keeps yours.`,
    );
  }
  return Values.of(Object.fromEntries(names.map((name) => [name.slice(prefix.length), form.all(name)])));
}

/** The present values, with the person's changes laid over them. */
export function mergedInto(form: Values, present: Present): Values {
  const changes = changesIn(form, present);
  return Values.of({ ...present, ...Object.fromEntries(changes.names().map((name) => [name, changes.all(name)])) });
}

/** A refusal that names fields as the form did. */
export function inFormsWords(refusal: Refusal, form: Values): Refusal {
  if (!(refusal instanceof Misfit)) return refusal;
  const problems = refusal.problems.map(({ path, message }) => {
    const label = path.map((key) => labelIn(form, String(key))).find(Boolean);
    const line = path.find((key) => typeof key === 'number');
    return { path: label ? [line === undefined ? label : `${label}, entry ${line + 1}`] : path, message };
  });
  return new Misfit(refusal.code, problems);
}
