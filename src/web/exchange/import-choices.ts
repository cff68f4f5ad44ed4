// A person's choices for an import. They travel in the address, under the names of the command line's options.
import type { Choices } from '../../exchange/previews.ts';
import type { Values } from '../visit.ts';

/** Those that have a field of their own in the form. */
const SETTINGS = [
  'type',
  'sheet',
  'header-row',
  'continued-rows',
  'key',
  'prefix',
  'encoding',
  'delimiter',
  'overwrite',
];
/** Those that answers add to, and that are listed so that each can be taken back. */
const LISTS = ['map', 'ranks', 'settle', 'kept-mapping'];

/** An option and its value as one control's value. */
export const choiceOf = (option: string, value = 'yes'): string => `${option} ${value}`;

export const listedChoices = (query: Values): [option: string, value: string][] =>
  LISTS.flatMap((option) => query.all(option).map((value): [string, string] => [option, value]));

export function choicesIn(query: Values): Choices {
  const given = (name: string) => query.get(name).trim() || undefined;
  return {
    ...Object.fromEntries(
      ['type', 'sheet', 'key', 'prefix', 'encoding', 'delimiter'].map((name) => [name, given(name)]),
    ),
    headerRow: given('header-row'),
    continuedRows: given('continued-rows'),
    map: query.all('map'),
    ranks: query.all('ranks'),
    settle: query.all('settle'),
    keptMapping: query.has('kept-mapping'),
    overwrite: query.has('overwrite'),
  };
}

/** The address's query for what a posted form shows: its settings, the choices still ticked, then the new ones. */
export function queryFrom(form: Values): URLSearchParams {
  const query = new URLSearchParams(
    SETTINGS.flatMap((name) => (form.get(name).trim() ? [[name, form.get(name)]] : [])),
  );
  const added = [...Object.values(form.under('choice.')), ...form.lines('rules').map((rule) => choiceOf('map', rule))];
  for (const choice of [...form.all('said'), ...added]) {
    const [option = '', value = ''] = choice.split(/ (.*)/s);
    if (SETTINGS.includes(option)) query.set(option, value);
    if (!LISTS.includes(option)) continue;
    // A later answer about the same thing replaces the earlier.
    const subjectOf = (rule: string) => rule.replace(/=[^=]*$/, '');
    for (const earlier of query.getAll(option))
      if (subjectOf(earlier) === subjectOf(value)) query.delete(option, earlier);
    query.append(option, value);
  }
  return query;
}
