import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { labelOf } from '../../graph/item.ts';
import { editOf } from '../../graph/merge.ts';
import { compare, type NetChange } from '../../history/compare.ts';
import { excerpt, type Value } from '../../history/values.ts';
import { cursorArgument, jsonSize, pageOutput, presented, RESULT_BYTES, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

const MOST_VALUES = 60;
const MOST_CHARACTERS = 4000;
const CHANGES_PER_PAGE = 200;

/** An item's values in the shape that `get_item` gives them, and any others by their labels. */
function sideOf({ of }: NetChange, values: Value[], side: 'before' | 'after'): Record<string, unknown> | undefined {
  const pairs = values.flatMap((value): [string, string][] =>
    value[side] === undefined ? [] : [[value.key, value[side]]],
  );
  if (pairs.length === 0) return undefined;
  if (of !== 'item') return Object.fromEntries(pairs);
  const isGiven = (value: unknown) => typeof value === 'string' || Object.keys(value ?? {}).length > 0;
  return Object.fromEntries(Object.entries(editOf(new Map(pairs))).filter(([, value]) => isGiven(value)));
}

function present(change: NetChange, most = MOST_CHARACTERS): z.input<typeof row> {
  const { of, subject, kind, items, values: all } = change;
  const values = all.slice(0, Math.min(MOST_VALUES, most)).map((value) => excerpt(value, most));
  const isShortened = values.length < all.length || values.some(({ shortened }) => shortened);
  const shown = {
    subject,
    kind,
    ...(of === 'item' && kind !== 'added' && items[0] && { title: labelOf(items[0]) }),
    before: sideOf(change, values, 'before'),
    after: sideOf(change, values, 'after'),
    ...(isShortened && { shortened: true }),
  };
  return jsonSize(shown) > RESULT_BYTES && most > 0 ? present(change, most >> 2) : shown;
}

const side = z.record(z.string(), z.unknown()).optional();
const row = z.object({
  subject: z.string(),
  kind: z.enum(['added', 'changed', 'archived', 'restored', 'removed']),
  title: z.string().optional(),
  before: side,
  after: side,
  shortened: z.boolean().optional(),
});

export const getChanges = defineTool({
  name: 'get_changes',
  title: 'Get what has changed',
  scope: 'read',
  effect: 'reads',
  description: `Returns the net difference in items, links and configuration between two points, with only the values that differ. Use it for "what changed since the last review?"; get_project lists the baselines. A long text is cut to the parts around its edits (shortened); get_item with "at" has it whole.`,
  input: {
    since: shortText.describe("A baseline's name, a date (2027-03-01) or a time (2027-03-01T14:30Z)"),
    until: shortText.optional().describe('The same; now by default'),
    type: shortText.optional().describe('Only items of this type, and their links'),
    cursor: cursorArgument,
  },
  output: { changes: z.array(row), ...pageOutput },
  async handler({ cursor, ...comparison }, { workspace }) {
    const window = windowOf({ cursor, limit: CHANGES_PER_PAGE });
    const { rows, paging } = presented(pageOf(await compare(workspace, comparison), window), window, (change) =>
      present(change),
    );
    return { changes: rows, ...paging };
  },
});
