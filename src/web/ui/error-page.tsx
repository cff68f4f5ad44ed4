import { projectPath } from '../paths.ts';
import { useVisit } from '../visit.ts';
import { Dialog, Page } from './layout.tsx';

const TITLES: Record<number, string> = {
  401: 'Not signed in',
  403: 'Not allowed',
  404: 'Not found',
  410: 'Link expired',
};

export function ErrorPage() {
  const { refusal, workspace, person } = useVisit();
  const title = TITLES[refusal?.status ?? 0] ?? 'That did not work';
  const Frame = person ? Page : Dialog;
  return (
    <Frame title={title}>
      <p>
        <a href={workspace ? projectPath(workspace) : '/'}>
          {workspace ? 'Back to the project' : person ? 'Back to your projects' : 'Sign in'}
        </a>
      </p>
    </Frame>
  );
}
