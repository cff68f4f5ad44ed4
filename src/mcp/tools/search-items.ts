import { z } from 'zod';
import { labelOf } from '../../graph/item.ts';
import { searchItems as search } from '../../search/search.ts';
import { cursorArgument, limitArgument, pageOutput, presented, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const searchItems = defineTool({
  name: 'search_items',
  title: 'Search items',
  scope: 'read',
  effect: 'reads',
  description: `Finds items by words, beginnings of words or number, best match first. Use it when the user names an item by its subject ("the battery requirement") rather than its number. Items must hold every word; if none does, the closest are returned and partial is true. Without a query it lists items in number order. get_item gives the full text.`,
  input: {
    query: z.string().max(2000).optional().describe('A few distinctive words, or a number'),
    type: shortText.optional().describe('Only this item type'),
    limit: limitArgument,
    cursor: cursorArgument,
  },
  output: {
    items: z.array(z.object({ number: z.string(), type: z.string(), title: z.string() })),
    partial: z.boolean().optional(),
    ...pageOutput,
  },
  handler(input, { workspace }) {
    const window = windowOf(input);
    const { partial, ...page } = search(workspace.graph, input, window);
    const { rows, paging } = presented(page, window, (item) => ({
      number: item.number,
      type: item.type,
      title: labelOf(item),
    }));
    return { items: rows, ...(partial && { partial }), ...paging };
  },
});
