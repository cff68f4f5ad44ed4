import type { CallToolResult } from '@modelcontextprotocol/server';
import type { ErrorCode, Refusal } from '../common/errors.ts';
import type { Tool } from './tool.ts';

const BY_BRIEF =
  'call get_ai_action_brief, carry out the brief yourself, then call propose_item_actions with its briefId';

const NEXT_CALL: Partial<Record<ErrorCode, string>> = {
  item_not_found: 'call search_items to find the item',
  unknown_type: 'use one of those types; get_project describes them',
  action_not_configured: 'call list_ai_actions and choose from it; if none fits, tell the user and ask',
  wrong_item_type: 'use one of those actions, or another item; list_ai_actions describes them',
  item_archived: 'tell the user, or call search_items for another item',
  brief_not_found: 'call get_ai_action_brief again',
  batch_not_found: 'call list_proposal_batches',
  no_server_model: BY_BRIEF,
  model_auth: BY_BRIEF,
  model_billing: BY_BRIEF,
};

function nextCall({ code }: Refusal, tool: Tool): string {
  const { name } = tool.listing;
  if (NEXT_CALL[code]) return NEXT_CALL[code];
  if (tool.effect === 'runs-model' && code !== 'invalid_input') return `call ${name} again, or ${BY_BRIEF}`;
  return code === 'internal' || code === 'database_unavailable'
    ? `call ${name} again`
    : `correct that and call ${name} again`;
}

/** Text only: clients check `structuredContent` against the tool's output schema even in an error. */
export function toolError(refusal: Refusal, tool: Tool): CallToolResult {
  // A connection can break between a commit and its acknowledgement.
  const uncertain = refusal.code === 'database_unavailable' && tool.effect !== 'reads';
  const saved = uncertain ? 'It may not have been saved; list_proposal_batches will tell.' : 'Nothing was saved.';
  const text = `Error (${refusal.code}): ${refusal.message}\nNext: ${nextCall(refusal, tool)}.\n${saved}`;
  return { isError: true, content: [{ type: 'text', text }] };
}
