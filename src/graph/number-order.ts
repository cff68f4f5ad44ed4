import type { Item } from './item.ts';

const isDigit = (code: number) => code >= 48 && code <= 57;
const lower = (code: number) => (code >= 65 && code <= 90 ? code + 32 : code);

function digitsEnd(text: string, start: number): number {
  let end = start;
  while (isDigit(text.charCodeAt(end))) end++;
  return end;
}

/** DI-9 before DI-10. Intl.Collator does this too, but its order varies with the ICU version and it is slower. */
export function compareNumbers(a: string, b: string): number {
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    const [x, y] = [a.charCodeAt(i), b.charCodeAt(j)];
    if (isDigit(x) && isDigit(y)) {
      const [endA, endB] = [digitsEnd(a, i), digitsEnd(b, j)];
      const difference = Number(a.slice(i, endA)) - Number(b.slice(j, endB));
      if (difference) return difference;
      [i, j] = [endA, endB];
    } else if (lower(x) !== lower(y)) return lower(x) - lower(y);
    else [i, j] = [i + 1, j + 1];
  }
  return a.length - i - (b.length - j) || (a < b ? -1 : Number(a > b));
}

export const byNumber = (a: Item, b: Item): number => compareNumbers(a.number, b.number);

/** Where something stands, or would stand, in a sorted list. `compare` is negative for whatever comes before it. */
export function positionOf<T>(sorted: readonly T[], compare: (each: T) => number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(sorted[middle] as T) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The highest serial in use for each prefix. Items are never deleted, so one more is never a reuse. */
export class Serials {
  readonly #highest: Map<string, number>;

  constructor(base?: Serials) {
    this.#highest = new Map(base ? base.#highest : []);
  }

  note(number: string): void {
    const [, prefix, serial] = /^([a-z][a-z0-9]{0,9})-(\d{1,12})$/i.exec(number) ?? [];
    if (!prefix) return;
    const key = prefix.toUpperCase();
    this.#highest.set(key, Math.max(Number(serial), this.#highest.get(key) ?? 0));
  }

  next(prefix: string): string {
    const serial = (this.#highest.get(prefix) ?? 0) + 1;
    this.#highest.set(prefix, serial);
    return `${prefix}-${String(serial).padStart(3, '0')}`;
  }
}
