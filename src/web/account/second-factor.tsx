import { encode } from 'uqr';
import { noteAccountEvent } from '../../identity/people.ts';
import { callAuth } from '../auth-bridge.ts';
import { get, post, redirect } from '../route.ts';
import { passwordAttempt } from '../sign-in/password-attempt.ts';
import { Form, Input, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Copyable } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';

export const SECOND_FACTOR_PATH = '/account/two-step';
const CONFIRM_PATH = `${SECOND_FACTOR_PATH}/confirm`;
const TITLE = 'Two-step verification';

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code for your authenticator app">
      <path d={squares} />
    </svg>
  );
}

const passwordPage = ({ person }: PersonVisit) => (
  <Page
    title={TITLE}
    section="Account"
    lead="With this on, signing in takes a code from an authenticator app as well as your password."
  >
    <Form action={SECOND_FACTOR_PATH} class="stack panel narrow">
      <Input name="password" label="Password" type="password" autocomplete="current-password" required />
      <Submit tone={person.twoFactorEnabled ? 'danger' : 'primary'}>
        {person.twoFactorEnabled ? 'Turn off' : 'Continue'}
      </Submit>
    </Form>
  </Page>
);

function enrolmentPage(enrolment?: { totpURI: string; backupCodes: string[] }) {
  return (
    <Page title={TITLE} section="Account">
      <Form action={CONFIRM_PATH} class="stack panel narrow">
        {enrolment && (
          <>
            <p>Scan this with your authenticator app, or type the key into it.</p>
            <QrCode text={enrolment.totpURI} />
            <Copyable label="Key" text={new URL(enrolment.totpURI).searchParams.get('secret') ?? ''} rows={2} />
            <p>Keep these backup codes somewhere safe. Each works once, and they are not shown again.</p>
            <Copyable label="Backup codes" text={enrolment.backupCodes.join('  ')} rows={4} />
          </>
        )}
        <Input name="code" label="Code from the app" autocomplete="one-time-code" required />
        <Submit>Turn on</Submit>
      </Form>
    </Page>
  );
}

async function toggle(visit: PersonVisit) {
  const { person, form, services } = visit;
  const call = <T,>(path: string) =>
    passwordAttempt(visit, person.email, () => callAuth<T>(visit, path, { password: form.get('password') }));
  if (!person.twoFactorEnabled) return enrolmentPage(await call('/two-factor/enable'));
  await call('/two-factor/disable');
  await noteAccountEvent(services.db, person, 'account.two-step-off');
  return redirect('/account', `${TITLE} is off.`);
}

async function confirm(visit: PersonVisit) {
  const code = visit.form.get('code').replaceAll(' ', '');
  await passwordAttempt(visit, visit.person.email, () => callAuth(visit, '/two-factor/verify-totp', { code }));
  await noteAccountEvent(visit.services.db, visit.person, 'account.two-step-on');
  return redirect('/account', `${TITLE} is on.`);
}

export const secondFactorRoutes = [
  get(SECOND_FACTOR_PATH, 'signed-in', passwordPage),
  post(SECOND_FACTOR_PATH, 'signed-in', toggle, passwordPage),
  post(CONFIRM_PATH, 'signed-in', confirm, () => enrolmentPage()),
];
