/** For lists held by the hundred thousand: `push` reserves sixteen spare slots, which most would never use. */
export function appended<T>(list: T[], value: T): T[] {
  if (list.length < 16) return list.concat([value]);
  list.push(value);
  return list;
}
