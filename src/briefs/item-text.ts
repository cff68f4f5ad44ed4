import { byteSize, oneLine } from '../common/text.ts';
import { partsOf } from '../graph/content.ts';
import type { Item } from '../graph/item.ts';
import type { Project } from '../projects/project.ts';
import { estimateOf, STAGES, verdictOf } from '../projects/risk.ts';

const CUT = ' […]';

export interface Shown {
  text: string;
  item?: Item;
  /** The keys of the parts that were cut or left out. */
  shortened?: string[];
}

/** As much of `text` as fits in `bytes`, marked if cut. */
export function within(text: string, bytes: number): string {
  if (text.length <= bytes && byteSize(text) <= bytes) return text;
  const room = Math.max(0, bytes - byteSize(CUT));
  const kept = Buffer.from(text.slice(0, room)).subarray(0, room).toString();
  // Ending on a whole word keeps "250 mL" from being shown as "25".
  return kept.replace(/\uFFFD+$/, '').replace(/\s+\S{0,30}$/, '') + CUT;
}

/** The largest size that each of `sizes` can be held to so that together they fit. Short texts stay whole. */
function fairShare(sizes: number[], bytes: number): number {
  let left = bytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

const MOST_PARTS = 60;
const LEAST_PART_BYTES = 40;

/** An item with all its parts, each cut as little as `bytes` allows. */
export function fullText(project: Project, item: Item, bytes: number, note = ''): Shown {
  const parts = partsOf(project.itemType(item.type), item).filter((part) => part.value);
  const verdicts = STAGES.flatMap((stage) => {
    const estimate = estimateOf(project.structure.risk, item, stage);
    return estimate ? `${stage} risk ${verdictOf(estimate).toLowerCase().replace('not', 'NOT')}` : [];
  });
  const head = `#### ${item.number} (${item.type})${note && `\n${note}`}`;
  const foot = verdicts.length ? `\nBy the project's matrix: ${verdicts.join('; ')}.` : '';
  const room = bytes - byteSize(head + foot) - 20;
  const lines = parts
    .slice(0, Math.min(MOST_PARTS, Math.max(2, Math.floor(room / LEAST_PART_BYTES))))
    .map(({ key, kind, value }) => `\n${kind === 'extra' ? `(imported) ${key}` : key}: ${value}`);
  const share = fairShare(lines.map(byteSize), room);
  const kept = lines.map((line) => within(line, share));
  const shortened = parts
    .filter((_part, index) => index >= lines.length || kept[index] !== lines[index])
    .map((part) => part.key);
  return { text: head + kept.join('') + (parts.length > lines.length ? `\n${CUT}` : '') + foot, item, shortened };
}

const LINE_BYTES = 230;

/** An item in one line. */
export function lineText(item: Item, note = ''): Shown {
  const statement = [item.title, item.description.slice(0, 2 * LINE_BYTES)].filter(Boolean).join(': ');
  const text = within(oneLine(statement), LINE_BYTES);
  const hidden = [...Object.keys(item.fields), ...Object.keys(item.extra)];
  const cut = text.endsWith(CUT) || item.description.length > 2 * LINE_BYTES;
  const shortened = cut ? ['title', 'description', ...hidden] : hidden;
  const mark = shortened.length && !text.endsWith(CUT) ? CUT : '';
  return { text: `- ${item.number} (${note || item.type}): ${text}${mark}`, item, shortened };
}
