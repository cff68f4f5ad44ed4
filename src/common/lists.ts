/** For lists held by the hundred thousand: `push` reserves sixteen spare slots, which most would never use. */
export function appended<T>(list: T[], value: T): T[] {
  if (list.length < 16) return list.concat([value]);
  list.push(value);
  return list;
}

export function addTo<Key, T>(groups: Map<Key, T[]>, key: Key, value: T): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}
