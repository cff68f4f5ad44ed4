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

  const shown: Shown[] = [];
  let used = 0;
  for (const entry of entries) {
    const full = entry.full();
    if (used + cost(full) > room) break;
    used += cost(full);
    shown.push(full);
  }
  if (shown.length < entries.length && entries[0]?.brief) {
    const lines = new Map<number, Shown>();
    const line = (index: number) => {
      const entry = entries[index] as Entry;
      const made = lines.get(index) ?? entry.brief?.() ?? entry.full();
      lines.set(index, made);
      return made;
    };
    let wanted = 0;
    for (let index = shown.length; index < entries.length && wanted <= room; index++) wanted += cost(line(index));
    while (used + wanted > room && used > room * FULL_SHARE) {
      used -= cost(shown.pop() as Shown);
      wanted += cost(line(shown.length));
    }
    while (shown.length < entries.length && used + cost(line(shown.length)) <= room) {
      used += cost(line(shown.length));
      shown.push(line(shown.length));
    }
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
