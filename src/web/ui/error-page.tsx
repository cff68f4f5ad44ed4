import { FORM_ID } from '../form/once.ts';
import { projectPath } from '../paths.ts';
import { useVisit } from '../visit.ts';
import { PostButton } from './forms.tsx';
import { Dialog, Page } from './layout.tsx';

const CREDENTIALS = ['password', 'current', 'code'];

const TITLES: Record<number, string> = {
  401: 'Not signed in',
  403: 'Not allowed',
  404: 'Not found',
  410: 'Link expired',
};

/** The refused form as it was sent, apart from credentials, which never go back into a page. */
function SendAgain() {
  const { form, req } = useVisit();
  const names = form.names().filter((name) => name !== FORM_ID && !CREDENTIALS.includes(name));
  return (
    <PostButton
      action={req.originalUrl}
      values={Object.fromEntries(names.map((name) => [name, form.all(name)]))}
      tone="primary"
    >
      Send it again
    </PostButton>
  );
}

export function ErrorPage() {
  const { refusal, workspace, person, form } = useVisit();
  const title = TITLES[refusal?.status ?? 0] ?? 'That did not work';
  const Frame = person ? Page : Dialog;
  return (
    <Frame title={title}>
      {refusal?.code === 'signed_out' && form.has(FORM_ID) && <SendAgain />}
      <p>
        <a href={workspace ? projectPath(workspace) : '/'}>
          {workspace ? 'Back to the project' : person ? 'Back to your projects' : 'Sign in'}
        </a>
      </p>
    </Frame>
  );
}
