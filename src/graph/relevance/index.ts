import { appended } from '../../common/lists.ts';
import { type Content, type Item, textsOf } from '../item.ts';
import { byNumber } from '../number-order.ts';
import { Vocabulary } from './vocabulary.ts';
import { isStopWord, stemOf, wordsOf } from './words.ts';

/** Weights by term, of length one. Words that no item holds are keyed by their stem. */
export type Vector = Map<number | string, number>;

export interface Match {
  item: Item;
  score: number;
}

// An entry packs a slot or a term with how often the word occurs. A count of 0 marks a word that is only there
// to be searched for (from the number or an extra attribute) and says nothing about similarity.
const COUNT_BITS = 4;
const MAX_COUNT = 15;
const pack = (id: number, count: number) => (id << COUNT_BITS) | Math.min(count, MAX_COUNT);
const LOG_COUNT = Array.from({ length: MAX_COUNT + 1 }, (_, count) => (count ? 1 + Math.log(count) : 0));
const weightOf = (entry: number) => LOG_COUNT[entry & MAX_COUNT] as number;

/** Ranking takes tens of thousands of logarithms of small whole numbers. */
const logarithms = [Number.NEGATIVE_INFINITY];
function logOf(count: number): number {
  while (logarithms.length <= count) logarithms.push(Math.log(logarithms.length));
  return logarithms[count] as number;
}

const PREFIX_WEIGHT = 0.5;
const SEARCH_ONLY_WEIGHT = 0.5;
const MAX_QUERY_WORDS = 30;

type Text = Pick<Content, 'title' | 'description' | 'fields'>;

/** A title says most about an item, so it counts twice. */
const weighedText = (content: Text) => [content.title, ...textsOf(content)].join('\n');

/** An inverted index of the items that are not archived. An edit retires the item's slot and takes a new one. */
export class RelevanceIndex {
  readonly #vocabulary = new Vocabulary();
  readonly #slots = new Map<string, number>();
  readonly #items: (Item | undefined)[] = [];
  readonly #lengths: number[] = [];
  /** Slot `s` has the entries from `starts[s]` up to `starts[s + 1]`. */
  readonly #starts = [0];
  #entries = new Int32Array(1024);
  /** By item type, then term. */
  readonly #postings = new Map<string, Map<number, number[]>>();
  /** How many items use each term. */
  readonly #frequency: number[] = [];
  #scores = new Float64Array(0);

  get mostlyStale(): boolean {
    return this.#items.length > 2 * this.#slots.size + 5000;
  }

  put(item: Item): void {
    this.#retire(item.id);
    if (item.archived) return;
    const counts = new Map<number, number>();
    const count = (text: string, each: number) => {
      for (const word of wordsOf(text)) {
        const term = this.#vocabulary.add(word);
        if (term !== undefined) counts.set(term, (counts.get(term) ?? 0) + each);
      }
    };
    count(weighedText(item), 1);
    count([item.number, ...Object.values(item.extra)].join('\n'), 0);

    const slot = this.#items.push(item) - 1;
    this.#slots.set(item.id, slot);
    let end = this.#starts[slot] as number;
    if (end + counts.size > this.#entries.length) {
      const larger = new Int32Array(Math.ceil((end + counts.size) * 1.5));
      larger.set(this.#entries);
      this.#entries = larger;
    }
    const postings = this.#postings.get(item.type) ?? new Map<number, number[]>();
    this.#postings.set(item.type, postings);
    let squares = 0;
    for (const [term, times] of counts) {
      const entry = pack(slot, times);
      this.#entries[end++] = pack(term, times);
      postings.set(term, appended(postings.get(term) ?? [], entry));
      this.#frequency[term] = (this.#frequency[term] ?? 0) + Number(times > 0);
      squares += weightOf(entry) ** 2;
    }
    this.#starts.push(end);
    this.#lengths.push(Math.sqrt(squares) || 1);
  }

  #retire(id: string): void {
    const slot = this.#slots.get(id);
    if (slot === undefined) return;
    for (const entry of this.#entriesOf(slot)) {
      if (weightOf(entry)) (this.#frequency[entry >> COUNT_BITS] as number)--;
    }
    this.#items[slot] = undefined;
    this.#slots.delete(id);
  }

  #entriesOf(slot: number): Int32Array {
    return this.#entries.subarray(this.#starts[slot], this.#starts[slot + 1]);
  }

  #frequencyOf(term: number | string): number {
    return typeof term === 'number' ? (this.#frequency[term] ?? 0) : 0;
  }

  #rarity(term: number | string): number {
    return logOf(this.#slots.size + 2) - logOf(this.#frequencyOf(term) + 1);
  }

  /** As `vectorOf`, without reading the item's text again. */
  storedVector(item: Item): Vector {
    const slot = this.#slots.get(item.id);
    if (slot === undefined) return this.vectorOf(item);
    const vector: Vector = new Map();
    for (const entry of this.#entriesOf(slot)) {
      if (weightOf(entry)) vector.set(entry >> COUNT_BITS, weightOf(entry) * this.#rarity(entry >> COUNT_BITS));
    }
    return normalised(vector);
  }

  vectorOf(content: Text): Vector {
    const vector: Vector = new Map();
    for (const word of wordsOf(weighedText(content))) {
      if (isStopWord(word)) continue;
      const term = this.#vocabulary.find(word) ?? stemOf(word);
      vector.set(term, Math.min((vector.get(term) ?? 0) + 1, MAX_COUNT));
    }
    for (const [term, count] of vector) vector.set(term, weightOf(count) * this.#rarity(term));
    return normalised(vector);
  }

  /** The cosine between a vector and an indexed item. */
  similarity(vector: Vector, item: Item): number {
    const slot = this.#slots.get(item.id);
    if (slot === undefined) return 0;
    let [product, squares] = [0, 0];
    const all = logOf(this.#slots.size + 2);
    for (let at = this.#starts[slot] as number, end = this.#starts[slot + 1] as number; at < end; at++) {
      const entry = this.#entries[at] as number;
      const term = entry >> COUNT_BITS;
      const weight = weightOf(entry) * (all - logOf((this.#frequency[term] as number) + 1));
      product += weight * (vector.get(term) ?? 0);
      squares += weight * weight;
    }
    return product && product / Math.sqrt(squares);
  }

  /**
   * The items of `types` most like `vector`. The rarest words nominate items until `effort` postings have been
   * read, which keeps the cost flat as a project grows; the nominees are then scored on all their words.
   */
  nearest(vector: Vector, types: readonly string[], limit: number, effort = 20_000): Match[] {
    const terms = [...vector.keys()].filter((term) => this.#frequencyOf(term) > 0) as number[];
    terms.sort((a, b) => this.#frequencyOf(a) - this.#frequencyOf(b));
    const scores = this.#scratch();
    const touched: number[] = [];
    let spent = 0;
    for (const term of terms) {
      spent += this.#frequencyOf(term);
      if (spent > effort && touched.length >= limit) break;
      const weight = (vector.get(term) as number) * this.#rarity(term);
      for (const type of types) {
        for (const entry of this.#postings.get(type)?.get(term) ?? []) {
          const slot = entry >> COUNT_BITS;
          if (!weightOf(entry)) continue;
          if (scores[slot] === 0) touched.push(slot);
          (scores[slot] as number) += weight * weightOf(entry);
        }
      }
    }
    return this.#best(touched, Math.ceil(limit * 1.5) + 4)
      .rows.map(({ item }) => ({ item, score: this.similarity(vector, item) }))
      .sort(byScore)
      .slice(0, limit);
  }

  /** The items that hold every word of `query`, whole or as the beginning of a word. */
  search(query: string, types: readonly string[], limit: number): { rows: Match[]; total: number } {
    const words = [...new Set(wordsOf(query, { pieces: false }))].slice(0, MAX_QUERY_WORDS);
    const meaningful = words.filter((word) => !isStopWord(word));
    const lists = (term: number) => types.map((type) => this.#postings.get(type)?.get(term) ?? []);
    const [first, ...others] = (meaningful.length ? meaningful : words)
      .map((word) => {
        const weights = new Map([...this.#vocabulary.beginningWith(word)].map((term) => [term, PREFIX_WEIGHT]));
        const exact = this.#vocabulary.find(word);
        if (exact !== undefined) weights.set(exact, 1);
        return { weights, size: [...weights.keys()].flatMap(lists).reduce((sum, list) => sum + list.length, 0) };
      })
      .sort((a, b) => a.size - b.size);

    const scores = this.#scratch();
    let found: number[] = [];
    for (const [term, weight] of first?.weights ?? []) {
      for (const list of lists(term)) {
        for (const entry of list) {
          const slot = entry >> COUNT_BITS;
          if (scores[slot] === 0) found.push(slot);
          scores[slot] = Math.max(scores[slot] as number, weight * (weightOf(entry) || SEARCH_ONLY_WEIGHT));
        }
      }
    }
    for (const { weights } of others) {
      found = found.filter((slot) => {
        let best = 0;
        for (let at = this.#starts[slot] as number; at < (this.#starts[slot + 1] as number); at++) {
          const entry = this.#entries[at] as number;
          const weight = weights.get(entry >> COUNT_BITS);
          if (weight) best = Math.max(best, weight * (weightOf(entry) || SEARCH_ONLY_WEIGHT));
        }
        scores[slot] = best && (scores[slot] as number) + best;
        return best > 0;
      });
    }
    return this.#best(found, limit);
  }

  /** A score for every slot, all zero between uses. */
  #scratch(): Float64Array {
    if (this.#scores.length < this.#items.length) this.#scores = new Float64Array(Math.ceil(this.#items.length * 1.2));
    return this.#scores;
  }

  /** The `limit` best of the scored slots, without sorting them all. Leaves the scratch scores at zero. */
  #best(slots: number[], limit: number): { rows: Match[]; total: number } {
    let rows: Match[] = [];
    let [floor, total] = [0, 0];
    for (const slot of slots) {
      const score = (this.#scores[slot] as number) / (this.#lengths[slot] as number);
      this.#scores[slot] = 0;
      const item = this.#items[slot];
      if (!item) continue;
      total++;
      if (score < floor || rows.push({ item, score }) < 2 * limit + 20) continue;
      rows = rows.sort(byScore).slice(0, limit);
      floor = rows.at(-1)?.score ?? 0;
    }
    return { rows: rows.sort(byScore).slice(0, limit), total };
  }
}

export const byScore = (a: Match, b: Match): number => b.score - a.score || byNumber(a.item, b.item);

export function normalised(vector: Vector): Vector {
  let squares = 0;
  for (const weight of vector.values()) squares += weight * weight;
  for (const [term, weight] of vector) vector.set(term, weight / Math.sqrt(squares));
  return vector;
}

export function cosine(a: Vector, b: Vector): number {
  let product = 0;
  for (const [term, weight] of a) product += weight * (b.get(term) ?? 0);
  return product;
}
