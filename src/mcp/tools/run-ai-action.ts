import { jobFor } from '../../briefs/brief.ts';
import { Refusal } from '../../common/errors.ts';
import { batchOutput, batchResult } from '../batch-result.ts';
import { itemArgument, shortText } from '../shapes.ts';
import { defineTool } from '../tool.ts';

export const runAiAction = defineTool({
  name: 'run_ai_action',
  title: "Run an AI action on the server's model",
  scope: 'generate',
  effect: 'runs-model',
  description: `Runs an AI action on one item with the server's own model, and saves the result as pending proposals for a person to review. It changes no item. It usually takes 5 to 15 seconds, and repeating the call meanwhile joins the same run.
When list_ai_actions says serverModel is true, use this for any request to derive, generate or analyse, such as "derive design inputs from UN-007", "analyse the risks of DI-014", "generate verification tests for DO-002" or "draft risk controls for RI-004". When it is false, use get_ai_action_brief and then propose_item_actions.
Always give the user the reviewLink as a markdown link. get_proposal_batch shows what was proposed.`,
  input: {
    actionSlug: shortText.describe('From list_ai_actions; never guessed'),
    sourceItemNumber: itemArgument.describe("The number of an item of the action's sourceItemType"),
  },
  output: batchOutput,
  async handler({ actionSlug, sourceItemNumber }, call) {
    const { workspace, services, caller } = call;
    const job = jobFor(workspace, actionSlug, sourceItemNumber);
    if (!services.runner)
      throw new Refusal(
        'no_server_model',
        'This server has no model of its own (its operator has set no ANTHROPIC_API_KEY).',
      );
    return batchResult(await services.runner.run(workspace, job, caller), call);
  },
});
