/** Weights by term, of length one. Words that no item holds are keyed by their stem. */
export type Vector = Map<number | string, number>;

export function normalised(vector: Vector): Vector {
  let squares = 0;
  for (const weight of vector.values()) squares += weight * weight;
  const length = Math.sqrt(squares);
  vector.forEach((weight, term) => void vector.set(term, weight / length));
  return vector;
}

export function cosine(a: Vector, b: Vector): number {
  let product = 0;
  for (const [term, weight] of a) product += weight * (b.get(term) ?? 0);
  return product;
}
