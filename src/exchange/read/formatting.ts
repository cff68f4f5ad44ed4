/** Text that would mean something else without its formatting keeps a sign of it: 10⁶ is not 106. */
const MARKS = {
  sup: ['^', ''],
  sub: ['_', ''],
  del: ['[deleted: ', ']'],
  symbol: ['[in Symbol font: ', ']'],
  q: ['"', '"'],
} as const;

export function marked(meaning: string | undefined, text: string): string {
  if (!meaning || !Object.hasOwn(MARKS, meaning) || !text.trim()) return text;
  const [before, after] = MARKS[meaning as keyof typeof MARKS];
  return before + text + after;
}
