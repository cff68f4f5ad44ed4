import { z } from 'zod';
import { parseJson } from '../../proposals/answer.ts';
import { flatDescriptor, MAX_DESCRIPTORS } from '../../proposals/descriptor.ts';
import { propose, requireBrief } from '../../proposals/propose.ts';
import { batchOutput, batchResult } from '../batch-result.ts';
import { shortText } from '../shapes.ts';
import { defineTool, jsonSchemaOf } from '../tool.ts';

// The shape is advertised but not enforced here, so that a bad descriptor is skipped instead of failing the call.
// Some clients send an array argument as a JSON string.
const descriptors = z.preprocess(
  (value) => (typeof value === 'string' ? (parseJson(value) ?? value) : value),
  z.array(z.unknown().meta(jsonSchemaOf(flatDescriptor))),
);

export const proposeItemActions = defineTool({
  name: 'propose_item_actions',
  title: 'Propose changes for review',
  scope: 'generate',
  effect: 'proposes',
  description: `Saves proposed changes as one batch of pending proposals. Nothing enters the project until a person accepts it in the Changes panel; no tool can accept. Use it to hand back the result of a brief (pass its briefId), or without a briefId for a specific change that the user has dictated.
Each descriptor is one flat object:
{"op":"create_item","ref":"a","type":"…","title":"…","description":"…","fields":{…},"rationale":"…"}
{"op":"create_link","from":"a","linkType":"…","to":"UN-007"} (from the dependent item to what it depends on)
{"op":"update_item","item":"DI-014","description":"…","rationale":"…"} (what you leave out stays)
{"op":"remove_link","from":"DI-014","linkType":"…","to":"UN-002"}
The brief or get_project gives the types, fields and link types. An invalid descriptor is skipped with its reason. Flags point out invented values, duplicates and weak wording; to fix them, call again with the whole corrected list and replacesBatchId. An empty list records that there is nothing to propose.
Always give the user the reviewLink as a markdown link.`,
  input: {
    descriptors: descriptors.describe(`The changes, at most ${MAX_DESCRIPTORS}`),
    briefId: shortText.optional().describe('From get_ai_action_brief'),
    summary: z.string().optional().describe('For the reviewer: what you propose, what you assumed, what is still open'),
    model: shortText.optional().describe('Your model name, for the record'),
    replacesBatchId: shortText
      .optional()
      .describe('An earlier batch of yours, whose undecided proposals this supersedes'),
  },
  output: batchOutput,
  async handler({ briefId, summary = '', ...answer }, call) {
    const brief = briefId ? await requireBrief(call.workspace, briefId) : undefined;
    return batchResult(await propose(call.workspace, { ...answer, summary, brief, route: 'client' }), call);
  },
});
