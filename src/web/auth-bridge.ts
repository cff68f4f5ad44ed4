// Our forms reach better-auth from the server side. Its own sign-in and account URLs are not exposed at all.
import { Refusal } from '../common/errors.ts';
import { accessChange } from '../identity/access-change.ts';
import { AUTH_PATH } from '../identity/endpoints.ts';
import { type Person, personById } from '../identity/people.ts';
import { noteFailedSignIn, noteSignIn, type WayIn } from '../identity/sign-in-record.ts';
import type { Call } from './visit.ts';

function forwardCookies({ res }: Call, headers: Headers): void {
  for (const cookie of headers.getSetCookie()) res.append('Set-Cookie', cookie);
}

/** better-auth's errors that a person can meet, in words that say what to do. */
const PLAINLY: Record<string, string> = {
  INVALID_EMAIL_OR_PASSWORD: 'The email or the password is wrong',
  INVALID_PASSWORD: 'That is not your password',
  INVALID_CODE: 'That code is wrong. Type the one that your app shows now',
  INVALID_BACKUP_CODE: 'That is neither the six digits from your app nor an unused backup code',
  INVALID_TWO_FACTOR_COOKIE: 'This sign-in has ended. Start again with your password',
  ACCOUNT_TEMPORARILY_LOCKED: 'After ten wrong codes, this account takes none for 15 minutes. Start again then',
  TOTP_ALREADY_ENABLED: 'Two-step verification is on already',
  TOTP_NOT_ENABLED: 'Two-step verification is not being set up. Start again from the Account page',
};

/** Calls an endpoint as this browser, passes its cookies on, and turns its failure into a refusal. */
export async function callAuth<Result>(call: Call, path: string, body: object): Promise<Result> {
  const { auth, publicUrl } = call.services;
  const headers = {
    cookie: call.req.headers.cookie ?? '',
    origin: publicUrl,
    'content-type': 'application/json',
    accept: 'application/json',
  };
  const response = await auth.handler(
    new Request(publicUrl + AUTH_PATH + path, { method: 'POST', headers, body: JSON.stringify(body) }),
  );
  forwardCookies(call, response.headers);
  if (response.status >= 500) throw new Error(`better-auth answered ${path} with ${response.status}`);
  const result = await response.json();
  if (response.ok) return result;
  throw new Refusal(
    'sign_in_failed',
    `${String(PLAINLY[result.code] ?? result.message ?? result.error_description ?? 'This request has expired. Start again').replace(/\.$/, '')}.`,
  );
}

/** `way` is how the person got in, unless they were signed in already. */
export async function startSession(call: Call, person: Person, way?: WayIn): Promise<void> {
  const { db } = call.services;
  if (person.deactivatedAt) {
    if (way) await noteFailedSignIn(db, person.email, way);
    throw new Refusal('forbidden', 'This account is deactivated. Ask an instance administrator.');
  }
  const { headers } = await call.services.auth.api.startSession({
    body: { userId: person.id },
    returnHeaders: true,
  });
  if (way) await noteSignIn(db, person, way);
  forwardCookies(call, headers);
}

/** Whoever the session cookie belongs to. A bearer token means nothing here. */
export async function signedInPerson({ req, services }: Call): Promise<Person | undefined> {
  if (!req.headers.cookie) return undefined;
  const headers = new Headers({ cookie: req.headers.cookie });
  const session = await services.auth.api.getSession({ headers, query: { disableRefresh: true } });
  const person = session ? await personById(services.db, session.user.id) : undefined;
  return person?.deactivatedAt ? undefined : person;
}

/** Whose sign-in in this browser waits for a code, and how many more codes it takes. */
export async function waitingSignIn({ req, services }: Call) {
  const waiting = await services.auth.api.waitingSignIn({ headers: new Headers({ cookie: req.headers.cookie ?? '' }) });
  const person = waiting && (await personById(services.db, waiting.userId));
  return person ? { person, attemptsLeft: waiting.attemptsLeft } : undefined;
}

/** For making something that outlives the session, which a reset may have ended since this request began. */
export function whileSignedIn<T>(call: Call, work: () => Promise<T>): Promise<T> {
  return accessChange(call.services.db, async () => {
    if (await signedInPerson(call)) return work();
    throw new Refusal('forbidden', 'You were signed out meanwhile. Sign in and try again.');
  });
}
