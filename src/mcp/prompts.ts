// Each active action is also a prompt, which clients offer as a slash command.
import type {
  CompleteRequest,
  CompleteResult,
  GetPromptRequest,
  GetPromptResult,
  ListPromptsResult,
} from '@modelcontextprotocol/server';
import { issueBrief, jobFor } from '../briefs/brief.ts';
import { Refusal } from '../common/errors.ts';
import { pageOf } from '../common/paging.ts';
import { fold } from '../common/text.ts';
import type { Workspace } from '../graph/workspace.ts';
import { can } from '../identity/principal.ts';
import { searchItems } from '../search/search.ts';

const offered = ({ graph, principal }: Workspace) => (can(principal, 'generate') ? graph.project.activeActions() : []);

export const listPrompts = (workspace: Workspace): ListPromptsResult => ({
  prompts: offered(workspace).map(({ slug, name, description, sourceItemType }) => ({
    name: slug,
    title: name,
    description,
    arguments: [{ name: 'item', description: `The number of a ${sourceItemType}`, required: true }],
  })),
});

export async function getPrompt(
  workspace: Workspace,
  { name, arguments: given }: GetPromptRequest['params'],
): Promise<GetPromptResult> {
  if (!given?.item)
    throw new Refusal('invalid_input', 'The argument "item" is required: the number of the item to work on.');
  const job = jobFor(workspace, name, given.item);
  const { text } = await issueBrief(workspace, job);
  return {
    description: `${job.action.name}: ${job.subject.number}`,
    messages: [{ role: 'user', content: { type: 'text', text } }],
  };
}

export function completeItem(workspace: Workspace, { ref, argument }: CompleteRequest['params']): CompleteResult {
  const action = offered(workspace).find(({ slug }) => ref.type === 'ref/prompt' && slug === ref.name);
  if (!action || argument.name !== 'item') return { completion: { values: [] } };
  const typed = fold(argument.value.slice(0, 200));
  const type = action.sourceItemType;
  const numbered = workspace.graph
    .inOrder(type)
    .filter(({ number }) => number.slice(0, typed.length).toLowerCase() === typed);
  const window = { offset: 0, limit: 50 };
  const { rows, total } = numbered.length
    ? pageOf(numbered, window)
    : searchItems(workspace.graph, { query: typed, type }, window);
  return { completion: { values: rows.map((item) => item.number), total, hasMore: total > rows.length } };
}
