import type { Graph } from '../graph/graph.ts';
import { type Content, type Item, textsOf } from '../graph/item.ts';
import { byNumber } from '../graph/number-order.ts';
import { IntLists, withRoom } from './int-lists.ts';
import { Scoreboard } from './scoreboard.ts';
import { normalised, type Vector } from './vector.ts';
import { Vocabulary } from './vocabulary.ts';
import { formulasIn, isStopWord, stemOf, wordsOf } from './words.ts';

export interface Match {
  item: Item;
  score: number;
}

export const byScore = (a: Match, b: Match): number => b.score - a.score || byNumber(a.item, b.item);

// An entry packs a slot or a term with how often the word occurs. A count of 0 marks a word that is only there
// to be searched for (a stop word, or one from the number or an extra attribute) and says nothing about similarity.
const COUNT_BITS = 4;
const MAX_COUNT = 15;
const pack = (id: number, count: number) => (id << COUNT_BITS) | Math.min(count, MAX_COUNT);
const LOG_COUNT = Float64Array.from({ length: MAX_COUNT + 1 }, (_, count) => (count ? 1 + Math.log(count) : 0));
const weightOf = (entry: number) => LOG_COUNT[entry & MAX_COUNT] as number;

const USUAL_TERMS = 32;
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
  readonly #board = new Scoreboard();
  /** For each item type, the slots that hold each term. */
  readonly #postings = new Map<string, IntLists>();

  // By slot.
  readonly #items: Item[] = [];
  readonly #terms: IntLists;
  /** One over the length of the item's vector, or zero once the slot is retired. */
  #scale = new Float64Array(0);

  // By term.
  /** How many items use the term, and the logarithm of one more than that. */
  #frequency = new Int32Array(0);
  #commonness = new Float64Array(0);
  /** The vector that items are being compared with. All zero between uses. */
  #query = new Float64Array(0);

  constructor(items: Item[]) {
    this.#terms = new IntLists(items.length, items.length * USUAL_TERMS);
    this.#scale = withRoom(this.#scale, items.length);
    for (const item of items) this.#enter(item);
    // Counting first gives every list of postings just the room that it needs.
    const sizes = new Map<string, Int32Array>();
    this.#items.forEach(({ type }, slot) => {
      const size = sizes.get(type) ?? new Int32Array(this.#vocabulary.size);
      sizes.set(type, size);
      for (const entry of this.#entriesOf(slot)) (size[entry >> COUNT_BITS] as number)++;
    });
    for (const [type, size] of sizes) {
      const postings = new IntLists(
        size.length,
        size.reduce((sum, count) => sum + count, 0),
      );
      size.forEach((count, term) => void postings.reserve(term, count));
      this.#postings.set(type, postings);
    }
    for (const slot of this.#items.keys()) this.#post(slot);
  }

  get mostlyStale(): boolean {
    return this.#items.length > 2 * this.#slots.size + 5000;
  }

  put(item: Item): void {
    const former = this.#slots.get(item.id);
    if (former !== undefined) {
      this.#countUses(former, -1);
      this.#scale[former] = 0;
      this.#slots.delete(item.id);
    }
    const slot = this.#enter(item);
    if (slot !== undefined) this.#post(slot);
  }

  /** Reads an item's words into a new slot. */
  #enter(item: Item): number | undefined {
    if (item.archived) return undefined;
    const counts = new Map<number, number>();
    const count = (word: string, times: number) => {
      const term = this.#vocabulary.add(word);
      counts.set(term, (counts.get(term) ?? 0) + times);
    };
    const words = wordsOf(weighedText(item));
    const searchOnly = wordsOf([item.number, ...Object.values(item.extra)].join('\n'));
    for (const word of words) count(word, isStopWord(word) ? 0 : 1);
    for (const word of [...searchOnly, ...formulasIn(words), ...formulasIn(searchOnly)]) count(word, 0);

    const slot = this.#items.push(item) - 1;
    this.#slots.set(item.id, slot);
    this.#terms.reserve(slot, counts.size);
    let squares = 0;
    counts.forEach((times, term) => {
      const entry = pack(term, times);
      this.#terms.push(slot, entry);
      squares += weightOf(entry) ** 2;
    });
    this.#scale = withRoom(this.#scale, slot + 1);
    this.#scale[slot] = 1 / (Math.sqrt(squares) || 1);
    const { size } = this.#vocabulary;
    this.#frequency = withRoom(this.#frequency, size);
    this.#commonness = withRoom(this.#commonness, size);
    this.#query = withRoom(this.#query, size);
    return slot;
  }

  /** Makes an entered slot findable. */
  #post(slot: number): void {
    const postings = this.#postingsOf((this.#items[slot] as Item).type);
    for (const entry of this.#entriesOf(slot)) postings.push(entry >> COUNT_BITS, pack(slot, entry & MAX_COUNT));
    this.#countUses(slot, 1);
  }

  #countUses(slot: number, change: 1 | -1): void {
    for (const entry of this.#entriesOf(slot)) {
      if (!weightOf(entry)) continue;
      const term = entry >> COUNT_BITS;
      (this.#frequency[term] as number) += change;
      this.#commonness[term] = Math.log((this.#frequency[term] as number) + 1);
    }
  }

  #postingsOf(type: string): IntLists {
    if (!this.#postings.has(type)) this.#postings.set(type, new IntLists());
    return this.#postings.get(type) as IntLists;
  }

  #entriesOf(slot: number): Int32Array {
    return this.#terms.values.subarray(this.#terms.start(slot), this.#terms.end(slot));
  }

  /** The rarity of a word that no item holds. A term's rarity is this less its commonness. */
  get #rarest(): number {
    return Math.log(this.#slots.size + 2);
  }

  /** As `vectorOf`, without reading the item's text again. */
  storedVector(item: Item): Vector {
    const slot = this.#slots.get(item.id);
    if (slot === undefined) return this.vectorOf(item);
    const [vector, rarest, entries] = [new Map() as Vector, this.#rarest, this.#entriesOf(slot)];
    const weigh = (entry: number) => weightOf(entry) * (rarest - (this.#commonness[entry >> COUNT_BITS] as number));
    const length = Math.sqrt(entries.reduce((squares, entry) => squares + weigh(entry) ** 2, 0));
    for (const entry of entries) if (weightOf(entry)) vector.set(entry >> COUNT_BITS, weigh(entry) / length);
    return vector;
  }

  vectorOf(content: Text): Vector {
    const [vector, rarest] = [new Map() as Vector, this.#rarest];
    for (const word of wordsOf(weighedText(content))) {
      if (isStopWord(word)) continue;
      const term = this.#vocabulary.find(word) ?? stemOf(word);
      vector.set(term, Math.min((vector.get(term) ?? 0) + 1, MAX_COUNT));
    }
    for (const [term, count] of vector) {
      const commonness = typeof term === 'number' ? (this.#commonness[term] as number) : 0;
      vector.set(term, weightOf(count) * (rarest - commonness));
    }
    return normalised(vector);
  }

  /** Runs `work` with `vector` as the query, giving it those of its terms that some item uses. */
  #against<T>(vector: Vector, work: (terms: number[]) => T): T {
    const terms: number[] = [];
    vector.forEach((weight, term) => {
      if (typeof term === 'number' && this.#frequency[term] && terms.push(term)) this.#query[term] = weight;
    });
    try {
      return work(terms);
    } finally {
      for (const term of terms) this.#query[term] = 0;
    }
  }

  /** The item in `slot`, scored by its cosine with the query. */
  #matched(slot: number, rarest: number): Match {
    const [{ values }, commonness, query] = [this.#terms, this.#commonness, this.#query];
    let [product, squares] = [0, 0];
    for (let at = this.#terms.start(slot), end = this.#terms.end(slot); at < end; at++) {
      const entry = values[at] as number;
      const weight = weightOf(entry) * (rarest - (commonness[entry >> COUNT_BITS] as number));
      product += weight * (query[entry >> COUNT_BITS] as number);
      squares += weight * weight;
    }
    return { item: this.#items[slot] as Item, score: product && product / Math.sqrt(squares) };
  }

  /** Items that are not archived, each scored by its cosine with `vector`. */
  compared(vector: Vector, items: Item[]): Match[] {
    const rarest = this.#rarest;
    return this.#against(vector, () => items.map(({ id }) => this.#matched(this.#slots.get(id) as number, rarest)));
  }

  /**
   * The items of `types` most like `vector`. The rarest words nominate items until `effort` postings have been
   * read, which keeps the cost flat as a project grows; the nominees are then scored on all their words.
   */
  nearest(vector: Vector, types: readonly string[], limit: number, effort = 20_000): Match[] {
    const [board, frequency, rarest] = [this.#board, this.#frequency, this.#rarest];
    const postings = types.map((type) => this.#postingsOf(type));
    return this.#against(vector, (terms) => {
      board.reset(this.#items.length);
      let spent = 0;
      for (const term of terms.sort((a, b) => (frequency[a] as number) - (frequency[b] as number))) {
        spent += frequency[term] as number;
        if (spent > effort && board.size >= limit) break;
        const weight = (this.#query[term] as number) * (rarest - (this.#commonness[term] as number));
        for (const lists of postings) this.#nominate(lists, term, weight);
      }
      return this.#leaders(Math.ceil(limit * 1.5) + 4)
        .slots.map((slot) => this.#matched(slot, rarest))
        .sort(byScore)
        .slice(0, limit);
    });
  }

  #nominate(postings: IntLists, term: number, weight: number): void {
    const [board, { values }] = [this.#board, postings];
    for (let at = postings.start(term), end = postings.end(term); at < end; at++) {
      const entry = values[at] as number;
      const slot = entry >> COUNT_BITS;
      if (weightOf(entry)) board.set(slot, board.scoreOf(slot) + weight * weightOf(entry));
    }
  }

  /** The items that hold every word of `query`, whole or as the beginning of a word. */
  search(query: string, types: readonly string[], limit: number): { rows: Match[]; total: number } {
    const words = [...new Set(wordsOf(query, { pieces: false }))].slice(0, MAX_QUERY_WORDS);
    const meaningful = words.filter((word) => !isStopWord(word));
    const postings = types.map((type) => this.#postingsOf(type));
    const [first, ...others] = (meaningful.length ? meaningful : words)
      .map((word) => {
        const weights = new Map([...this.#vocabulary.beginningWith(word)].map((term) => [term, PREFIX_WEIGHT]));
        const exact = this.#vocabulary.find(word);
        if (exact !== undefined) weights.set(exact, 1);
        let size = 0;
        for (const term of weights.keys()) for (const lists of postings) size += lists.end(term) - lists.start(term);
        return { weights, size };
      })
      .sort((a, b) => a.size - b.size);

    const board = this.#board;
    board.reset(this.#items.length);
    for (const [term, weight] of first?.weights ?? []) for (const lists of postings) this.#find(lists, term, weight);
    for (const { weights } of others) {
      board.rescore((slot, score) => {
        let best = 0;
        for (let at = this.#terms.start(slot), end = this.#terms.end(slot); at < end; at++) {
          const entry = this.#terms.values[at] as number;
          const weight = weights.get(entry >> COUNT_BITS);
          if (weight) best = Math.max(best, weight * (weightOf(entry) || SEARCH_ONLY_WEIGHT));
        }
        return best && score + best;
      });
    }
    const { slots, total } = this.#leaders(limit);
    const rows = slots.map((slot) => ({ item: this.#items[slot] as Item, score: board.scoreOf(slot) }));
    return { rows: rows.sort(byScore), total };
  }

  #find(postings: IntLists, term: number, weight: number): void {
    const [board, { values }] = [this.#board, postings];
    for (let at = postings.start(term), end = postings.end(term); at < end; at++) {
      const entry = values[at] as number;
      const [slot, score] = [entry >> COUNT_BITS, weight * (weightOf(entry) || SEARCH_ONLY_WEIGHT)];
      if (score > board.scoreOf(slot)) board.set(slot, score);
    }
  }

  /** The `limit` best slots on the board for their length, in no order. Numbers settle a tie for the last place. */
  #leaders(limit: number): { slots: number[]; total: number } {
    const [board, items] = [this.#board, this.#items];
    const { slots, total } = board.leaders(this.#scale, limit);
    if (slots.length > limit)
      slots.sort((a, b) => board.scoreOf(b) - board.scoreOf(a) || byNumber(items[a] as Item, items[b] as Item));
    return { slots: slots.slice(0, limit), total };
  }
}

export const relevanceIn = (graph: Graph): RelevanceIndex => graph.follower(RelevanceIndex);
