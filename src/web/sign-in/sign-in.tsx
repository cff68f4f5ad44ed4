import { Refusal } from '../../common/errors.ts';
import { fold } from '../../common/text.ts';
import { AUTH_PATH, SIGN_IN_PATH } from '../../identity/endpoints.ts';
import { hasInstanceAdmin, requirePerson } from '../../identity/people.ts';
import { CODE_ATTEMPTS } from '../../identity/sessions.ts';
import { noteFailedSignIn, noteSignIn, type WayIn } from '../../identity/sign-in-record.ts';
import { callAuth, waitingSignIn } from '../auth-bridge.ts';
import { localPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { Form, PostButton, Submit } from '../ui/forms.tsx';
import { Dialog } from '../ui/layout.tsx';
import { Callout } from '../ui/parts.tsx';
import type { Visit } from '../visit.ts';
import { codeAttempt, passwordAttempt } from './attempts.ts';

const CODE_PATH = `${SIGN_IN_PATH}/code`;

const ENDED =
  'This sign-in has ended: it took over ten minutes, or the account has changed. Start again with your password.';
const TOO_MANY = `After ${CODE_ATTEMPTS} wrong codes, this sign-in has ended. Start again with your password.`;

/** Where to go once signed in. A client's authorization request starts over, its demand to sign in now met. */
export function nextPath({ query, form }: Visit): string {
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

async function codePage(visit: Visit) {
  const next = nextPath(visit);
  const { attemptsLeft } = (await waitingSignIn(visit)) ?? {};
  if (visit.person && !visit.refusal && !attemptsLeft) return redirect(next);
  return (
    <Dialog title="Two-step verification">
      {attemptsLeft ? (
        <Form action={CODE_PATH} values={{ next }}>
          <Input
            name="code"
            label="Code"
            hint="The six digits from your authenticator app, or a backup code."
            autocomplete="one-time-code"
            required
          />
          <Submit>Verify</Submit>
        </Form>
      ) : (
        !visit.refusal && <p>{attemptsLeft === 0 ? TOO_MANY : ENDED}</p>
      )}
      <a href={withQuery(SIGN_IN_PATH, { next })}>Start again</a>
    </Dialog>
  );
}

/** Records a wrong password or code. One that a limit turned away was never tested, and could flood the record. */
const recordingFailure =
  ({ services }: Visit, email: string, way: WayIn) =>
  async (error: unknown): Promise<never> => {
    if (error instanceof Refusal && error.code === 'sign_in_failed') await noteFailedSignIn(services.db, email, way);
    throw error;
  };

async function signIn(visit: Visit) {
  const { db } = visit.services;
  const [email, password] = [fold(visit.form.get('email')), visit.form.get('password')];
  const result = await passwordAttempt(visit, email, () =>
    callAuth<{ twoFactorRedirect?: boolean }>(visit, '/sign-in/email', { email, password }),
  ).catch(recordingFailure(visit, email, 'a password'));
  if (!result.twoFactorRedirect) await noteSignIn(db, await requirePerson(db, email), 'a password');
  return redirect(result.twoFactorRedirect ? withQuery(CODE_PATH, { next: nextPath(visit) }) : nextPath(visit));
}

async function verifyCode(visit: Visit) {
  const waiting = await waitingSignIn(visit);
  if (!waiting?.attemptsLeft) throw new Refusal('sign_in_failed', waiting ? TOO_MANY : ENDED);
  const way = 'a password and a code';
  await codeAttempt(visit, waiting.person)
    .catch(recordingFailure(visit, waiting.person.email, way))
    .catch(async (error: unknown) => {
      throw (await waitingSignIn(visit))?.attemptsLeft === 0 ? new Refusal('sign_in_failed', TOO_MANY) : error;
    });
  await noteSignIn(visit.services.db, waiting.person, way);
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
