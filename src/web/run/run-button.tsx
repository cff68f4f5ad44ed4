import type { Item } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { itemPath } from '../paths.ts';
import { PostButton } from '../ui/forms.tsx';
import { useVisit, useWorkspace } from '../visit.ts';

/** Runs an action on the server's model, or without one leads to its brief. */
export function RunButton({ item, slug }: { item: Item; slug?: string }) {
  const workspace = useWorkspace();
  const { runner } = useVisit().services;
  const action = workspace.graph.project.actions.find((each) => each.slug === slug);
  if (!action || !can(workspace.principal, 'generate')) return null;
  return (
    <PostButton action={itemPath(workspace, item, runner ? '/run' : '/brief')} values={{ slug }}>
      {action.name}
    </PostButton>
  );
}
