import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { cursorArgument, pageOutput, presented, shortText, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const listAiActions = defineTool({
  name: 'list_ai_actions',
  title: 'List AI actions',
  scope: 'read',
  effect: 'reads',
  description: `Lists this project's AI actions: the jobs its team has configured for a model, such as deriving design inputs from a user need or analysing an input's risks. Start here for any request to derive, generate, analyse, improve or link items.
Slugs differ between projects, so list first and never guess one. Each action runs on one item type: once get_item has shown the item's type, pass it as sourceItemType. If no action fits the request, say so and ask the user what they want. Always prefer an action to a prompt of your own, since it carries the team's instructions and the right context.
Then, if serverModel is true, call run_ai_action. Otherwise call get_ai_action_brief, follow the brief, and return the result through propose_item_actions.`,
  input: {
    sourceItemType: shortText.optional().describe('Only the actions that run on this item type'),
    cursor: cursorArgument,
  },
  output: {
    actions: z.array(
      z.object({
        slug: z.string(),
        name: z.string(),
        description: z.string(),
        category: z.string(),
        sourceItemType: z.string(),
      }),
    ),
    serverModel: z.boolean(),
    ...pageOutput,
  },
  handler({ sourceItemType: typeName, cursor }, { workspace, services }) {
    const { project } = workspace.graph;
    const window = windowOf({ cursor, limit: 200 });
    const page = pageOf(project.activeActions(typeName && project.itemType(typeName).slug), window);
    const { rows, paging } = presented(page, window, ({ slug, name, description, category, sourceItemType }) => ({
      slug,
      name,
      description,
      category,
      sourceItemType,
    }));
    return { actions: rows, serverModel: services.runner !== undefined, ...paging };
  },
});
