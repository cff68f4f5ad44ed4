import { SIGN_IN_PATH } from '../../identity/endpoints.ts';
import { membershipsOf } from '../../identity/members.ts';
import { joinSignedIn, joinWithPassword, openLink, redeemReset, redeemSetup } from '../../identity/one-time-links.ts';
import { MIN_PASSWORD_LENGTH } from '../../identity/passwords.ts';
import { higherRole } from '../../identity/principal.ts';
import { startSession } from '../auth-bridge.ts';
import { withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { Form, PostButton, Submit } from '../ui/forms.tsx';
import { Dialog } from '../ui/layout.tsx';
import type { Visit } from '../visit.ts';

export const NewPassword = ({ label = 'Password' }: { label?: string }) => (
  <Input
    name="password"
    label={label}
    type="password"
    autocomplete="new-password"
    minLength={MIN_PASSWORD_LENGTH}
    hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}
    required
  />
);

const YourName = () => (
  <Input
    name="name"
    label="Your name"
    autocomplete="name"
    hint="It appears in the record beside your decisions."
    required
  />
);

async function setupPage({ services, param, req }: Visit) {
  await openLink(services.db, 'setup', param('secret'));
  return (
    <Dialog title="Set up Tracegate">
      <p>
        Create the first account. It will be the instance administrator, who creates projects and can open all of them.
      </p>
      <Form action={req.path}>
        <YourName />
        <Input name="email" label="Email" type="email" autocomplete="username" required />
        <NewPassword />
        <Submit>Create account</Submit>
      </Form>
    </Dialog>
  );
}

async function setUp(visit: Visit) {
  const { services, param, form } = visit;
  const details = { name: form.get('name'), email: form.get('email'), password: form.get('password') };
  await startSession(visit, await redeemSetup(services.db, param('secret'), details), 'a one-time link');
  return redirect('/');
}

async function invitationPage({ services, param, person, req }: Visit) {
  const { email, role, project } = await openLink(services.db, 'invitation', param('secret'));
  const { companySignIn } = services;
  const mine = person?.email === email;
  const [present] = mine ? await membershipsOf(services.db, person, project?.key) : [];
  return (
    <Dialog title={`Join ${project?.name}`}>
      <p>
        This invitation is for <strong>{email}</strong>, as {role === 'author' || role === 'admin' ? 'an' : 'a'} {role}.
      </p>
      {role && present && (
        <p>
          Your role there is {present.role}
          {higherRole(role, present.role) === present.role
            ? ', and it stays so: an invitation never lowers a role.'
            : ' until you join.'}
        </p>
      )}
      {mine && (
        <PostButton action={req.path} tone="primary">
          Join the project
        </PostButton>
      )}
      {person && !mine && (
        <>
          <p>You are signed in as {person.email}.</p>
          <PostButton action="/sign-out" values={{ next: req.path }}>
            Sign out and continue
          </PostButton>
        </>
      )}
      {!person && (
        <>
          <Form action={req.path}>
            <YourName />
            <NewPassword />
            <Submit>Create account</Submit>
          </Form>
          {companySignIn && (
            <PostButton action="/company/join" values={{ invitation: param('secret') }}>
              Continue with {companySignIn.name}
            </PostButton>
          )}
          <p class="muted">
            Already have an account? <a href={withQuery(SIGN_IN_PATH, { next: req.path })}>Sign in</a> to join with it.
          </p>
        </>
      )}
    </Dialog>
  );
}

async function join(visit: Visit) {
  const {
    services: { db },
    param,
    form,
    person,
  } = visit;
  const { project } = await openLink(db, 'invitation', param('secret'));
  const member = person
    ? await joinSignedIn(db, param('secret'), person)
    : await joinWithPassword(db, param('secret'), { name: form.get('name'), password: form.get('password') });
  if (!person) await startSession(visit, member, 'a one-time link');
  const [membership] = await membershipsOf(db, member, project?.key);
  return redirect(`/p/${project?.key}`, `Your role in this project is ${membership?.role}.`);
}

async function resetPage({ services, param, req }: Visit) {
  const { email } = await openLink(services.db, 'reset', param('secret'));
  return (
    <Dialog title="Set a new password">
      <p>
        This is for <strong>{email}</strong>. It also ends the account's sessions, revokes its tokens and connected
        apps, and removes its two-step verification and company sign-in.
      </p>
      <Form action={req.path}>
        <NewPassword label="New password" />
        <Submit>Set password</Submit>
      </Form>
    </Dialog>
  );
}

async function reset(visit: Visit) {
  await startSession(
    visit,
    await redeemReset(visit.services.db, visit.param('secret'), visit.form.get('password')),
    'a one-time link',
  );
  return redirect('/', 'Your password is set.');
}

export const oneTimeLinkRoutes = [
  get('/setup/:secret', 'anyone', setupPage),
  post('/setup/:secret', 'anyone', setUp, setupPage),
  get('/invitation/:secret', 'anyone', invitationPage),
  post('/invitation/:secret', 'anyone', join, invitationPage),
  get('/reset/:secret', 'anyone', resetPage),
  post('/reset/:secret', 'anyone', reset, resetPage),
];
