/** `array`, or a larger copy of it if it is shorter than `length`. */
export function withRoom<Cells extends Int32Array | Float64Array>(array: Cells, length: number): Cells {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Cells)(Math.ceil(length * 1.25));
  larger.set(array);
  return larger;
}

/**
 * Numbered lists of whole numbers in one buffer. An array for each would take three times the memory, and the garbage
 * collector would have to walk them all.
 */
export class IntLists {
  /** List `n` lies from `start(n)` up to `end(n)`. */
  values: Int32Array;
  /** Three cells to a list: where it starts, where it ends and where its room ends. */
  #bounds: Int32Array;
  #used = 0;

  /** Sizes that are known, or guessed generously, spare the copies that growing leaves behind. */
  constructor(lists = 0, values = 0) {
    this.#bounds = withRoom(new Int32Array(), 3 * lists);
    this.values = withRoom(new Int32Array(), values);
  }

  start(list: number): number {
    return this.#bounds[3 * list] ?? 0;
  }

  end(list: number): number {
    return this.#bounds[3 * list + 1] ?? 0;
  }

  /** Makes room for `more` values. A list that has none left moves to the end of the buffer. */
  reserve(list: number, more: number): void {
    const [start, end] = [this.start(list), this.end(list)];
    if (end + more <= (this.#bounds[3 * list + 2] ?? 0)) return;
    const moved = this.#used;
    this.#used += Math.max(end - start + more, Math.ceil((end - start) * 1.5));
    this.values = withRoom(this.values, this.#used).copyWithin(moved, start, end);
    this.#bounds = withRoom(this.#bounds, 3 * list + 3);
    this.#bounds.set([moved, moved + end - start, this.#used], 3 * list);
  }

  push(list: number, value: number): void {
    this.reserve(list, 1);
    this.values[(this.#bounds[3 * list + 1] as number)++] = value;
  }
}
