import { encode } from 'uqr';
import { Refusal } from '../../common/errors.ts';
import { noteAccountEvent } from '../../identity/people.ts';
import { callAuth } from '../auth-bridge.ts';
import { leaveSealed, readSealed, takeCookie } from '../cookies.ts';
import { get, post, redirect } from '../route.ts';
import { codeAttempt, passwordAttempt } from '../sign-in/attempts.ts';
import { Input } from '../ui/fields.tsx';
import { Form, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Copyable } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';

export const SECOND_FACTOR_PATH = '/account/two-step';
const OFF_PATH = `${SECOND_FACTOR_PATH}/off`;
const CONFIRM_PATH = `${SECOND_FACTOR_PATH}/confirm`;
const TITLE = 'Two-step verification';

/** Kept in a cookie until the first right code, so that neither a wrong one nor a reload loses the key. */
interface Enrolment {
  totpURI: string;
  backupCodes: string[];
}
const ENROLMENT_COOKIE = 'enrolment';
const ENROLMENT_SECONDS = 30 * 60;

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code for your authenticator app">
      <path d={squares} />
    </svg>
  );
}

const passwordPage = ({ person: { twoFactorEnabled: on } }: PersonVisit) => (
  <Page
    title={TITLE}
    section="Account"
    lead={`It is ${on ? 'on' : 'off'}. With it, signing in takes a code from an authenticator app as well as your password.`}
  >
    <Form action={on ? OFF_PATH : SECOND_FACTOR_PATH} class="stack panel narrow">
      <Input name="password" label="Password" type="password" autocomplete="current-password" required />
      <Submit tone={on ? 'danger' : 'primary'}>{on ? 'Turn off' : 'Continue'}</Submit>
    </Form>
  </Page>
);

async function enrolmentPage(visit: PersonVisit) {
  if (visit.person.twoFactorEnabled) return redirect('/account');
  const enrolment = await readSealed<Enrolment>(visit, ENROLMENT_COOKIE);
  if (!enrolment) return passwordPage(visit);
  return (
    <Page title={TITLE} section="Account">
      <Form action={CONFIRM_PATH} class="stack panel narrow">
        <p>Scan this with your authenticator app, or type the key into it.</p>
        <QrCode text={enrolment.totpURI} />
        <Copyable label="Key" text={new URL(enrolment.totpURI).searchParams.get('secret') ?? ''} rows={2} />
        <p>Keep these backup codes somewhere safe. Each works once, and they are not shown again.</p>
        <Copyable label="Backup codes" text={enrolment.backupCodes.join('  ')} rows={4} />
        <Input name="code" label="Code from the app" autocomplete="one-time-code" required />
        <Submit>Turn on</Submit>
      </Form>
    </Page>
  );
}

const withPassword = <Result,>(visit: PersonVisit, path: string) =>
  passwordAttempt(visit, visit.person.email, () =>
    callAuth<Result>(visit, path, { password: visit.form.get('password') }),
  );

async function begin(visit: PersonVisit) {
  await leaveSealed(
    visit,
    ENROLMENT_COOKIE,
    await withPassword<Enrolment>(visit, '/two-factor/enable'),
    ENROLMENT_SECONDS,
  );
  return redirect(CONFIRM_PATH);
}

async function confirm(visit: PersonVisit) {
  if (visit.person.twoFactorEnabled) throw new Refusal('conflict', `${TITLE} is on already.`);
  await codeAttempt(visit, visit.person, { backupCodes: false });
  takeCookie(visit, ENROLMENT_COOKIE);
  await noteAccountEvent(visit.services.db, visit.person, 'account.two-step-on');
  return redirect('/account', `${TITLE} is on.`);
}

async function turnOff(visit: PersonVisit) {
  await withPassword(visit, '/two-factor/disable');
  await noteAccountEvent(visit.services.db, visit.person, 'account.two-step-off');
  return redirect('/account', `${TITLE} is off.`);
}

export const secondFactorRoutes = [
  get(SECOND_FACTOR_PATH, 'signed-in', passwordPage),
  post(SECOND_FACTOR_PATH, 'signed-in', begin, passwordPage),
  get(CONFIRM_PATH, 'signed-in', enrolmentPage),
  post(CONFIRM_PATH, 'signed-in', confirm, enrolmentPage),
  post(OFF_PATH, 'signed-in', turnOff, passwordPage),
];
