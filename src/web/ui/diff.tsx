import { diffWordsWithSpace } from 'diff';
import type { Difference } from '../../graph/content.ts';
import { Facts } from './parts.tsx';

/** Text with the given stretches highlighted. */
export function Marked({ text, marks = [] }: { text: string; marks?: string[] }) {
  if (marks.length === 0) return <>{text}</>;
  const literals = marks
    .toSorted((a, b) => b.length - a.length)
    .map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pieces = text.split(new RegExp(`(?<![\\d.])(${literals.join('|')})`));
  return <>{pieces.map((piece, index) => (index % 2 ? <mark>{piece}</mark> : piece))}</>;
}

/** Beyond this many changed words, a diff is slow to make and harder to read than the two texts. */
const MOST_EDITS = 600;

/** Changed words that only a space separates read better as one change. */
function runs(before: string, after: string): (string | { removed: string; added: string })[] {
  const pieces = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!pieces) return [{ removed: before, added: after }];
  const result: ReturnType<typeof runs> = [];
  for (const [index, { added, removed, value }] of pieces.entries()) {
    const last = result.at(-1);
    const open = typeof last === 'object' ? last : undefined;
    const bridges = open && value === ' ' && index < pieces.length - 1;
    if (!added && !removed && !bridges) {
      result.push(value);
      continue;
    }
    const change = open ?? { removed: '', added: '' };
    if (!added) change.removed += value;
    if (!removed) change.added += value;
    if (!open) result.push(change);
  }
  return result;
}

export function WordDiff({ before, after, marks }: { before: string; after: string; marks?: string[] }) {
  return (
    <>
      {runs(before, after).map((run) => {
        if (typeof run === 'string') return run;
        // A changed number usually keeps its unit, so the added words may be only part of a mark.
        const partial = marks?.some((mark) => run.added.trim() && mark.startsWith(run.added.trim()));
        return (
          <>
            {run.removed && <del>{run.removed}</del>}
            {run.added && (
              <ins>
                <Marked text={run.added} marks={partial ? [run.added.trim()] : marks} />
              </ins>
            )}
          </>
        );
      })}
    </>
  );
}

export const Differences = ({ changes, marks }: { changes: Difference[]; marks?: string[] }) => (
  <Facts
    facts={changes.map(({ label, before, after }) => [label, <WordDiff before={before} after={after} marks={marks} />])}
  />
);
