import { byteSize } from '../common/text.ts';
import type { Shown } from './item-text.ts';

/** Something to show, in full if there is room and otherwise in brief. */
export interface Entry {
  full(): Shown;
  brief?(): Shown;
}

export interface Section {
  text: string;
  shown: Shown[];
}

const NO_SECTION: Section = { text: '', shown: [] };

/** When not everything fits in full, this much of the room goes to the leading entries in full. */
const FULL_SHARE = 0.5;
const GAP = 2;

/** Fills `bytes` with entries in order: all in full, or the first in full and then as many in brief as fit. */
function layOut(heading: string, entries: Entry[], bytes: number): Section {
  const title = `### ${heading}\n\n`;
  const room = bytes - byteSize(title);
  const cost = (shown: Shown) => byteSize(shown.text) + GAP;

  // Lines for twice the room are enough, since those shown in full take more than their lines would.
  const lines: Shown[] = [];
  let wanted = 0;
  for (const { brief } of entries) {
    if (!brief || wanted > 2 * room) break;
    lines.push(brief());
    wanted += cost(lines.at(-1) as Shown);
  }

  const shown: Shown[] = [];
  let used = 0;
  for (const [index, entry] of entries.entries()) {
    const full = entry.full();
    const after = used + cost(full);
    wanted -= lines[index] ? cost(lines[index]) : 0;
    if (after > room || (after > room * FULL_SHARE && after + wanted > room)) break;
    used = after;
    shown.push(full);
  }
  for (const line of lines.slice(shown.length)) {
    used += cost(line);
    if (used > room) break;
    shown.push(line);
  }
  const body = shown.map(
    ({ text }, index) => text + (text.startsWith('- ') && shown[index + 1]?.text.startsWith('- ') ? '\n' : '\n\n'),
  );
  return shown.length ? { text: title + body.join(''), shown } : NO_SECTION;
}

/** The room in a brief, handed out to one section after another, and a note of what each had to leave out. */
export class Budget {
  readonly omitted: string[] = [];

  constructor(private left: number) {}

  /** A fraction of the bytes not yet spent. */
  share(fraction: number): number {
    return Math.floor(this.left * fraction);
  }

  spend(text: string): string {
    this.left -= byteSize(text);
    return text;
  }

  /** `rest` finishes the sentence "12 more …" about the entries that do not fit, of `total` in all. */
  section(heading: string, entries: Entry[], fraction: number, rest?: string, total = entries.length): Section {
    const section = layOut(heading, entries, this.share(fraction));
    this.spend(section.text);
    const missing = total - section.shown.length;
    if (rest && missing > 0) this.omitted.push(`${missing.toLocaleString('en')} more ${rest}`);
    return section;
  }
}
