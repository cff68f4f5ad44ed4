import FlatQueue from 'flatqueue';
import { withRoom } from './int-lists.ts';

/** The running scores of one query, by slot. It is reused, so that a query allocates nothing for each item it meets. */
export class Scoreboard {
  /** How many slots have a score. */
  size = 0;
  #slots = new Int32Array(0);
  #scores = new Float64Array(0);
  readonly #highest = new FlatQueue();

  reset(slotCount: number): void {
    for (let at = 0; at < this.size; at++) this.#scores[this.#slots[at] as number] = 0;
    this.size = 0;
    this.#slots = withRoom(this.#slots, slotCount);
    this.#scores = withRoom(this.#scores, slotCount);
  }

  scoreOf(slot: number): number {
    return this.#scores[slot] as number;
  }

  /** `score` must be above zero. */
  set(slot: number, score: number): void {
    if (this.#scores[slot] === 0) this.#slots[this.size++] = slot;
    this.#scores[slot] = score;
  }

  /** Gives every slot a new score. Zero takes it off the board. */
  rescore(scoreFor: (slot: number, score: number) => number): void {
    const [slots, scores, size] = [this.#slots, this.#scores, this.size];
    this.size = 0;
    for (let at = 0; at < size; at++) {
      const slot = slots[at] as number;
      scores[slot] = scoreFor(slot, scores[slot] as number);
      if (scores[slot] !== 0) slots[this.size++] = slot;
    }
  }

  /**
   * The slots with the `limit` highest scores and any that tie with them, in no order, and how many score at all. Each
   * score is first multiplied by its slot's factor, and the leaders keep that product.
   */
  leaders(factors: Float64Array, limit: number): { slots: number[]; total: number } {
    const [slots, scores, highest] = [this.#slots, this.#scores, this.#highest];
    const contenders: number[] = [];
    let [floor, total] = [Number.MIN_VALUE, 0];
    highest.clear();
    for (let at = 0; at < this.size; at++) {
      const slot = slots[at] as number;
      const score = (scores[slot] as number) * (factors[slot] as number);
      if (score > 0) total++;
      if (score < floor) continue;
      scores[slot] = score;
      contenders.push(slot);
      highest.push(slot, score);
      if (highest.length > limit) highest.pop();
      if (highest.length === limit) floor = highest.peekValue() as number;
    }
    return { slots: contenders.filter((slot) => (scores[slot] as number) >= floor), total };
  }
}
