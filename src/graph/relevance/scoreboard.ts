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

  /** Multiplies each score by its slot's factor. Zero takes it off the board. */
  scale(factors: Float64Array): void {
    this.rescore((slot, score) => score * (factors[slot] as number));
  }

  /** The slots with the `limit` highest scores and any that tie with them, in no order. */
  leaders(limit: number): number[] {
    const [slots, scores, highest] = [this.#slots, this.#scores, this.#highest];
    const contenders: number[] = [];
    let floor = 0;
    highest.clear();
    for (let at = 0; at < this.size; at++) {
      const slot = slots[at] as number;
      const score = scores[slot] as number;
      if (score < floor) continue;
      contenders.push(slot);
      highest.push(slot, score);
      if (highest.length > limit) highest.pop();
      if (highest.length === limit) floor = highest.peekValue() as number;
    }
    return contenders.filter((slot) => (scores[slot] as number) >= floor);
  }
}
