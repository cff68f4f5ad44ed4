import { clip } from '../../common/text.ts';
import type { Item } from '../../graph/item.ts';
import { labelOfPart, type Parts, partOf } from '../../graph/merge.ts';
import type { Project } from '../../projects/project.ts';
import type { Question } from '../answers.ts';

export const SIDES = ['tracegate', 'file', 'new'] as const;

const MOST_SHOWN = 5000;

/** Asks which of two texts holds. In a collision the row may be another item altogether, and so can be added too. */
export function conflictOver(
  project: Project,
  place: string,
  item: Item,
  contested: Parts,
  isCollision: boolean,
): Question {
  const answer = (side: (typeof SIDES)[number], label: string) => ({
    option: 'settle',
    value: `${item.number}=${side}`,
    label,
  });
  const answers = [answer('tracegate', "Tracegate's text"), answer('file', "The file's text")];
  const texts = [...contested].map(([part, value]) => ({
    label: labelOfPart(project.itemType(item.type), part),
    here: clip(partOf(item, part), MOST_SHOWN),
    inFile: clip(value, MOST_SHOWN),
  }));
  if (!isCollision) {
    const text = `${place} changes what has also been changed in ${item.number} since the file was made. Which holds?`;
    return { text, texts, answers, blocks: true };
  }
  const text = `${place} has the number ${item.number}, but nothing shows that it began as that item. Which holds?`;
  return { text, texts, answers: [...answers, answer('new', 'Both: add the row under a new number')], blocks: true };
}

/** Conflicts as they are put to a person: where there are several, with a way to settle them all first. */
export function withOneForAll(conflicts: Question[]): Question[] {
  if (conflicts.length < 2) return conflicts;
  const answers = [
    { option: 'settle', value: 'all=tracegate', label: "Tracegate's text, wherever the two conflict" },
    { option: 'settle', value: 'all=file', label: "The file's text, wherever the two conflict" },
  ];
  const text = `${conflicts.length} rows conflict with Tracegate. Settle each below, or all at once.`;
  return [{ text, answers, blocks: true }, ...conflicts];
}
