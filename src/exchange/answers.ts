// What the importer asks, and what a person has said: in options, in `--map` rules and in an earlier mapping.
import { Refusal } from '../common/errors.ts';
import { fold, listed, oneLine, quote } from '../common/text.ts';
import type { Mapping, SheetMapping } from './import/mapping.ts';
import type { ReadOptions, Sheet } from './read/workbook.ts';

export interface ImportOptions extends ReadOptions {
  type?: string;
  sheet?: string;
  headerRow?: string;
  continuedRows?: string;
  key?: string;
  prefix?: string;
  /** Each is "Column=role", "Column:value=choice", "Sheet=type" or "Row 7=kind". */
  map?: string[];
  /** Each is "1..5" or "severity=1..5", from the least to the worst. */
  ranks?: string[];
  /** Each is "NUMBER=file", "NUMBER=tracegate" or "NUMBER=new", where "all" stands for every number. */
  settle?: string[];
  mapping?: Mapping;
  keptMapping?: boolean;
  overwrite?: boolean;
}

export interface Question {
  text: string;
  /** Each with the command-line option that gives it. */
  answers: { label: string; option: string; value?: string }[];
  /** Whether nothing can be imported until it is answered. */
  blocks: boolean;
  /** Whether the other questions depend on its answer, and so wait for it. */
  comesFirst?: boolean;
  /** What a conflict is between. */
  texts?: { label: string; here: string; inFile: string }[];
}

export const optionText = (option: string, value?: string): string =>
  `--${option}${value === undefined ? '' : ` '${value.replaceAll("'", "'\\''")}'`}`;

export function questionText({ text, texts = [], answers }: Question): string {
  const both = texts.map(({ label, here, inFile }) => `  ${label}\n    Tracegate: ${here}\n    the file:  ${inFile}`);
  const options = answers.map(({ label, option, value }) => `  ${optionText(option, value)}  ${label}`);
  return [text, ...both, ...options].join('\n');
}

/** A value that must be one of a few words. */
export function oneOf<Word extends string>(words: readonly Word[], given: string, option: string): Word {
  const word = words.find((each) => fold(each) === fold(given));
  if (word) return word;
  throw new Refusal('invalid_input', `${option} cannot be ${quote(given)}. The choices are: ${listed(words)}.`);
}

export const nameKey = (name: string): string => fold(oneLine(name));

/** Rules of the form "subject=answer". One that matches nothing is a mistake, so their use is tracked. */
export class Rules {
  readonly #rules = new Map<string, { rule: string; subject: string; answer: string; place: number }>();
  readonly #used = new Set<string>();

  constructor(
    private readonly option: string,
    rules: string[] = [],
  ) {
    for (const [place, rule] of rules.entries()) {
      const at = rule.lastIndexOf('=');
      if (at < 1) throw new Refusal('invalid_input', `${optionText(option, rule)} is not of the form 'name=answer'.`);
      const subject = oneLine(rule.slice(0, at));
      this.#rules.set(fold(subject), { rule, subject, answer: rule.slice(at + 1).trim(), place });
    }
  }

  /** The last answer that was given for any of these names of one thing. */
  peek(...names: string[]): string | undefined {
    const rules = this.#rules.size ? names.flatMap((name) => this.#rules.get(nameKey(name)) ?? []) : [];
    return rules.sort((a, b) => b.place - a.place)[0]?.answer;
  }

  about(...names: string[]): string | undefined {
    const answer = this.peek(...names);
    if (answer !== undefined) for (const name of names) this.#used.add(nameKey(name));
    return answer;
  }

  /** The answers to "name:value" for any of these names, by value. */
  valuesOf(names: string[]): Record<string, string> {
    const found = [...this.#rules].flatMap(([key, { subject, answer }]) => {
      const name = names.find((each) => key.startsWith(`${nameKey(each)}:`));
      if (name) this.#used.add(key);
      return name ? [[subject.slice(name.length + 1).trim(), answer]] : [];
    });
    return Object.fromEntries(found);
  }

  refuseUnused(known: string): void {
    const [, unused] = [...this.#rules].find(([key]) => !this.#used.has(key)) ?? [];
    if (unused)
      throw new Refusal(
        'invalid_input',
        `${optionText(this.option, unused.rule)} matches nothing in the file.\n${known}`,
      );
  }
}

/** A name as it may stand in a rule: alone, or after its sheet's, as in "Risks!Severity". */
export const namesIn = (sheet: Sheet, ...names: string[]): string[] =>
  names.flatMap((name) => [name, `${sheet.name}!${name}`]);

/** The part of an earlier mapping that is for a sheet. A lone table may have been renamed, or saved as CSV. */
export function savedFor(sheet: Sheet, sheets: Sheet[], mapping?: Mapping): SheetMapping | undefined {
  const named = (name: string) => (other: { name: string }) => nameKey(other.name) === nameKey(name);
  const lost = mapping?.sheets.filter(({ name, holds }) => holds !== 'nothing' && !sheets.some(named(name))) ?? [];
  const strangers = sheets.filter(({ name }) => !mapping?.sheets.some(named(name)));
  return mapping?.sheets.find(named(sheet.name)) ?? (lost.length === 1 && strangers.length === 1 ? lost[0] : undefined);
}
