import type { Tool } from './tool.ts';
import { getAiActionBrief } from './tools/get-ai-action-brief.ts';
import { getChanges } from './tools/get-changes.ts';
import { getImpact } from './tools/get-impact.ts';
import { getItem } from './tools/get-item.ts';
import { getProject } from './tools/get-project.ts';
import { getProposalBatch } from './tools/get-proposal-batch.ts';
import { getTraceGaps } from './tools/get-trace-gaps.ts';
import { listAiActions } from './tools/list-ai-actions.ts';
import { listProposalBatches } from './tools/list-proposal-batches.ts';
import { proposeItemActions } from './tools/propose-item-actions.ts';
import { runAiAction } from './tools/run-ai-action.ts';
import { searchItems } from './tools/search-items.ts';

export const TOOLS: Tool[] = [
  listAiActions,
  getAiActionBrief,
  runAiAction,
  proposeItemActions,
  getItem,
  searchItems,
  getProject,
  getTraceGaps,
  getImpact,
  getChanges,
  listProposalBatches,
  getProposalBatch,
];

const byName = new Map(TOOLS.map((tool) => [tool.listing.name, tool]));

export const toolNamed = (name: unknown): Tool | undefined => byName.get(String(name));
