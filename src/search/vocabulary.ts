import { isStopWord, stemOf } from './words.ts';

/** Gives every stem a number, and remembers the words seen so that their beginnings can be searched. */
export class Vocabulary {
  readonly #byWord = new Map<string, number>();
  readonly #byStem = new Map<string, number>();
  readonly #byInitials = new Map<string, string[]>();

  /** Terms count from zero, so each is less than this. */
  get size(): number {
    return this.#byStem.size;
  }

  /** The word's term, added if new. */
  add(word: string): number {
    const known = this.#byWord.get(word);
    if (known !== undefined) return known;
    // Or a search for "willing" would find every "will".
    const stem = isStopWord(word) ? ` ${word}` : stemOf(word);
    const term = this.#byStem.get(stem) ?? this.#byStem.size;
    this.#byStem.set(stem, term);
    this.#byWord.set(word, term);
    const alike = this.#byInitials.get(word.slice(0, 2));
    if (alike) alike.push(word);
    else this.#byInitials.set(word.slice(0, 2), [word]);
    return term;
  }

  find(word: string): number | undefined {
    return this.#byWord.get(word) ?? (isStopWord(word) ? undefined : this.#byStem.get(stemOf(word)));
  }

  /** The terms of the words that begin with `prefix`. One Latin letter or digit is too little to go on. */
  beginningWith(prefix: string): Set<number> {
    if (/^\w$/.test(prefix)) return new Set();
    const words = prefix.length > 1 ? (this.#byInitials.get(prefix.slice(0, 2)) ?? []) : [...this.#byWord.keys()];
    return new Set(
      words
        .filter((word) => word.startsWith(prefix) && !isStopWord(word))
        .map((word) => this.#byWord.get(word) as number),
    );
  }
}
