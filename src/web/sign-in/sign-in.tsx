import { fold } from '../../common/text.ts';
import { AUTH_PATH, SIGN_IN_PATH } from '../../identity/endpoints.ts';
import { hasInstanceAdmin } from '../../identity/people.ts';
import { callAuth } from '../auth-bridge.ts';
import { localPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Form, Input, PostButton, Submit } from '../ui/forms.tsx';
import { Dialog } from '../ui/layout.tsx';
import { Callout } from '../ui/parts.tsx';
import type { Visit } from '../visit.ts';
import { passwordAttempt } from './password-attempt.ts';

const CODE_PATH = `${SIGN_IN_PATH}/code`;

/** Where to go once signed in. A client's authorization request starts over, its demand to sign in now met. */
function nextPath({ query, form }: Visit): string {
  if (!query.has('client_id')) return localPath(form.get('next') || query.get('next'));
  const request = [...query.params].filter(([name]) => !/^(sig|exp|ba_.*|prompt|max_age)$/.test(name));
  return `${AUTH_PATH}/oauth2/authorize?${new URLSearchParams(request)}`;
}

async function signInPage(visit: Visit) {
  const { db, companySignIn } = visit.services;
  const next = nextPath(visit);
  return (
    <Dialog title="Sign in">
      {!(await hasInstanceAdmin(db)) && (
        <Callout tone="info">
          Tracegate has no administrator yet. Open the set-up link that the server printed when it started.
        </Callout>
      )}
      <Form action={SIGN_IN_PATH} values={{ next }}>
        <Input name="email" label="Email" type="email" autocomplete="username" required />
        <Input name="password" label="Password" type="password" autocomplete="current-password" required />
        <Submit>Sign in</Submit>
      </Form>
      {companySignIn && (
        <PostButton action="/company/sign-in" values={{ next }}>
          Continue with {companySignIn.name}
        </PostButton>
      )}
      <p class="muted">
        Accounts are by invitation. If you have lost your password, ask an instance administrator for a reset link.
      </p>
    </Dialog>
  );
}

const codePage = (visit: Visit) => (
  <Dialog title="Two-step verification">
    <Form action={CODE_PATH} values={{ next: nextPath(visit) }}>
      <Input
        name="code"
        label="Code"
        hint="The six digits from your authenticator app, or a backup code."
        autocomplete="one-time-code"
        required
      />
      <Submit>Verify</Submit>
    </Form>
    <a href={withQuery(SIGN_IN_PATH, { next: nextPath(visit) })}>Start again</a>
  </Dialog>
);

async function signIn(visit: Visit) {
  const [email, password] = [fold(visit.form.get('email')), visit.form.get('password')];
  const result = await passwordAttempt(visit, email, () =>
    callAuth<{ twoFactorRedirect?: boolean }>(visit, '/sign-in/email', { email, password }),
  );
  return redirect(result.twoFactorRedirect ? withQuery(CODE_PATH, { next: nextPath(visit) }) : nextPath(visit));
}

async function verifyCode(visit: Visit) {
  const code = visit.form.get('code').replaceAll(' ', '');
  await visit.services.limits.signInByAddress.take(String(visit.req.ip));
  await callAuth(visit, /^\d{6}$/.test(code) ? '/two-factor/verify-totp' : '/two-factor/verify-backup-code', { code });
  return redirect(nextPath(visit));
}

export const signInRoutes = [
  get(SIGN_IN_PATH, 'anyone', signInPage),
  post(SIGN_IN_PATH, 'anyone', signIn, signInPage),
  get(CODE_PATH, 'anyone', codePage),
  post(CODE_PATH, 'anyone', verifyCode, codePage),
  post('/sign-out', 'anyone', async (visit) => {
    await callAuth(visit, '/sign-out', {});
    return redirect(localPath(visit.form.get('next') || SIGN_IN_PATH));
  }),
];
