import { Refusal } from '../../common/errors.ts';
import { fold, listed, oneLine, quote } from '../../common/text.ts';
import type { ReadOptions } from '../read/workbook.ts';

export interface ImportOptions extends ReadOptions {
  type?: string;
  sheet?: string;
  /** Each is "Column=target" or "Column:value=mapped". */
  map?: string[];
  key?: string;
  prefix?: string;
  overwrite?: boolean;
}

export const sameName = (a: string, b: string): boolean => fold(oneLine(a)) === fold(oneLine(b));

const RANGE = /^(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)$/;

/** The user's `--map` rules. One that matches nothing is a mistake, so their use is tracked. */
export class Mapping {
  readonly #rules: { rule: string; source: string; target: string; used: boolean }[];

  constructor(rules: string[] = []) {
    this.#rules = rules.map((rule) => {
      const at = rule.lastIndexOf('=');
      if (at > 0) return { rule, source: oneLine(rule.slice(0, at)), target: rule.slice(at + 1).trim(), used: false };
      throw new Refusal(
        'invalid_input',
        `--map ${quote(rule)} is not of the form 'Column=field' or 'Column:value=choice'.`,
      );
    });
  }

  /** What a column, an object type or a relation type is mapped to. */
  targetOf(name: string): string | undefined {
    const found = this.#rules.findLast(({ source }) => sameName(source, name));
    for (const rule of this.#rules) rule.used ||= sameName(rule.source, name);
    return found?.target;
  }

  /** What maps a column's values, singly or by ranges such as 0..10, if any rule does. */
  valuesOf(header: string): ((value: string) => string) | undefined {
    const prefix = `${fold(oneLine(header))}:`;
    const rules = this.#rules.filter(({ source }) => fold(source).startsWith(prefix));
    if (rules.length === 0) return undefined;
    const tests = rules.map((rule) => {
      rule.used = true;
      const wanted = rule.source.slice(prefix.length).trim();
      const [, low, high] = RANGE.exec(wanted) ?? [];
      const matches = (value: string) =>
        low && value ? Number(low) <= Number(value) && Number(value) <= Number(high) : sameName(wanted, value);
      return { matches, target: rule.target };
    });
    return (value) => tests.find(({ matches }) => matches(value))?.target ?? value;
  }

  refuseUnused(names: string[]): void {
    const unused = this.#rules.find((rule) => !rule.used);
    if (unused)
      throw new Refusal(
        'invalid_input',
        `--map ${quote(unused.rule)} matches nothing in the file, which has: ${listed([...new Set(names)].map(quote), 40)}.`,
      );
  }
}
