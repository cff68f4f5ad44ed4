import { changeNumbered } from '../audit/changes.ts';
import type { Graph } from '../graph/graph.ts';
import type { PastMark, Storage, Workspace } from '../graph/workspace.ts';
import { requireBaseline } from './baselines.ts';
import { graphAt } from './graph-at.ts';

export async function openBaseline(
  storage: Storage,
  projectId: string,
  given: string,
): Promise<{ graph: Graph; baseline: PastMark }> {
  const { name, digest, createdAt, change: number } = await requireBaseline(storage.db, projectId, given);
  const change = await changeNumbered(storage.db, projectId, number);
  return { graph: await graphAt(storage, change), baseline: { name, digest, createdAt, lastSeq: change.lastSeq } };
}

/** The same caller, who sees a baseline and can only read. */
export async function workspaceAt(workspace: Workspace, name: string): Promise<Workspace> {
  const { principal } = workspace;
  return {
    ...workspace,
    ...(await openBaseline(workspace, principal.projectId, name)),
    principal: { ...principal, permissions: ['read'] },
  };
}
