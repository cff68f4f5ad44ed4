// Which proposals of a batch are decided together: a new item with its links, and an edit with the new items that
// take over its content. Accepting only one half of such a split would lose text.
import { type Content, type Item, textsOf } from '../graph/item.ts';
import type { Plan } from '../graph/plan.ts';
import { isStopWord, stemOf, wordsOf } from '../search/words.ts';
import { isLink, referencesOf } from './descriptor.ts';
import type { Screening } from './screening.ts';

export const stemsOf = (texts: string[]) =>
  new Set(
    wordsOf(texts.join('\n'), { pieces: false })
      .filter((word) => !isStopWord(word))
      .map(stemOf),
  );

/** Part by part: an obligation that leaves the statement is gone, even if a word of it lingers in the title. */
function droppedStems(before: Content, after: Content): string[] {
  const partsOf = ({ title, description, fields }: Content) =>
    ({ ...fields, title, description }) as Record<string, string>;
  const now = partsOf(after);
  const dropped = Object.entries(partsOf(before)).flatMap(([key, text]) => {
    if (text === now[key]) return [];
    const kept = stemsOf([now[key] ?? '']);
    return [...stemsOf([text])].filter((stem) => !kept.has(stem));
  });
  return [...new Set(dropped)];
}

/** Tests whether some words hold enough of those that an edit drops to have taken them over. */
export function droppedInto(before: Content, after: Content): (stems: Set<string>) => boolean {
  const dropped = droppedStems(before, after);
  const enough = telling(before, after, dropped);
  return (stems) => dropped.filter((stem) => stems.has(stem)).length >= enough;
}

/** The words that an edit brings in. */
export const addedStems = (before: Content, after: Content): string[] => droppedStems(after, before);

/** One word tells only if it was cut, and not swapped for another. */
const telling = (before: Content, after: Content, dropped: string[]) =>
  dropped.length === 1 && addedStems(before, after).length === 0 ? 1 : 2;

interface Cut {
  edited: Item;
  dropped: string[];
  enough: number;
}

/** How many dropped words a new item must repeat to count as taking them over. */
function neededOf(draft: Item, { edited, dropped, enough }: Cut, subject?: Item): number {
  if (draft.type !== edited.type) return Math.max(3, dropped.length / 2);
  // An action that rewrites its subject and drafts more of its kind is splitting it, in whatever words.
  return edited.id === subject?.id ? 0 : enough;
}

/** For each new item of a plan that takes over content from an edited one, by id, that item's id. */
export function splitsIn(plan: Plan, subject?: Item): Map<string, string> {
  const changes = [...plan.itemChanges.values()];
  const edits = changes.flatMap(({ before, after }): Cut[] => {
    const dropped = before ? droppedStems(before, after) : [];
    return before && dropped.length > 0 ? [{ edited: before, dropped, enough: telling(before, after, dropped) }] : [];
  });
  const splits = new Map<string, string>();
  for (const { after: draft } of edits.length ? changes.filter(({ before }) => !before) : []) {
    const stems = stemsOf(textsOf(draft));
    const [likeliest] = edits
      .map((cut) => ({ ...cut, shared: cut.dropped.filter((stem) => stems.has(stem)).length }))
      .filter((cut) => cut.shared >= neededOf(draft, cut, subject))
      .sort((a, b) => b.shared - a.shared);
    if (likeliest) splits.set(draft.id, likeliest.edited.id);
  }
  return splits;
}

/** For each valid descriptor, in order, the index of the one that heads its card. */
export function cardHeads({ planner, valid, splits }: Screening): number[] {
  const indexOf = new Map(valid.flatMap(({ item, index }) => (item ? [[item.id, index]] : [])));
  const headOf = (itemId: string) => indexOf.get(splits.get(itemId) ?? itemId) as number;
  return valid.map(({ index, descriptor, item }) => {
    const draft = isLink(descriptor) && referencesOf(descriptor).find((reference) => planner.isRef(reference));
    return item ? headOf(item.id) : draft ? headOf(planner.resolve(draft).id) : index;
  });
}
