import { z } from 'zod';
import { issueBrief, jobFor } from '../../briefs/brief.ts';
import { itemArgument, shortText } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const getAiActionBrief = defineTool({
  name: 'get_ai_action_brief',
  title: "Get an AI action's brief",
  scope: 'generate',
  effect: 'reads',
  description: `Returns an AI action as a brief for you to carry out yourself on one item. The brief is complete: the team's instructions, the project's context, the item and its neighbours, existing items to reuse, what you may propose and the answer format. You need no other look-up.
Use it for requests such as "derive design inputs from UN-007" or "draft risk controls for RI-004" when list_ai_actions says serverModel is false, or when the user wants you to do the work. Prefer it to a prompt of your own. Follow the brief, then send your result to propose_item_actions with the briefId. In a script, print only structuredContent.`,
  input: {
    slug: shortText.describe('From list_ai_actions; never guessed'),
    item: itemArgument.describe("The number (such as UN-007) or UUID of an item of the action's sourceItemType"),
    maxCharacters: z.int().min(1).optional().describe('Only if your client cut the brief: asks for a shorter one'),
  },
  output: {
    briefId: z.string(),
    actionSlug: z.string(),
    sourceItemNumber: z.string(),
    brief: z.string(),
    candidates: z.array(z.string()),
    omitted: z.array(z.string()),
  },
  async handler({ slug, item, maxCharacters }, { workspace }) {
    const job = jobFor(workspace, slug, item);
    const { id, actionSlug, text, candidates, omitted } = await issueBrief(workspace, job, { maxCharacters });
    return { briefId: id, actionSlug, sourceItemNumber: job.subject.number, brief: text, candidates, omitted };
  },
  text: ({ brief, ...facts }) => `${brief}\n\n---\n${JSON.stringify(facts)}`,
});
