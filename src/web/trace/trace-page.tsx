import type { ComponentChildren } from 'preact';
import { projectPath } from '../paths.ts';
import { Page } from '../ui/layout.tsx';
import { Tabs } from '../ui/parts.tsx';
import { useWorkspace } from '../visit.ts';

export const TABS = { Coverage: '/trace', 'Trace matrix': '/trace/matrix', 'Risk matrix': '/trace/risks' };

export function TracePage({ tab, children }: { tab: keyof typeof TABS; children: ComponentChildren }) {
  const workspace = useWorkspace();
  return (
    <Page
      title={tab}
      heading="Trace"
      section="Trace"
      lead="Only accepted, current items count. A linked test is planned, not passed."
    >
      <Tabs
        label="Trace views"
        current={tab}
        tabs={Object.entries(TABS).map(([label, path]) => [label, projectPath(workspace, path)])}
      />
      {children}
    </Page>
  );
}
