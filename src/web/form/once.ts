import { Refusal } from '../../common/errors.ts';
import { clip, isUuid, sha256 } from '../../common/text.ts';
import { once } from '../../server/sent-forms.ts';
import { leaveCookie, leaveSealed } from '../cookies.ts';
import type { Redirect } from '../route.ts';
import type { Visit } from '../visit.ts';

/** The hidden values of every form: its one-time id, and who was signed in when it was shown. */
export const FORM_ID = '_form';
export const SHOWN_TO = '_as';

const NEXT_PAGE_SECONDS = 60;

/** Leaves the next page what it should say. */
async function leaveNews(visit: Visit, { notice, secret }: Redirect): Promise<void> {
  if (notice) leaveCookie(visit, 'notice', clip(notice, 400), NEXT_PAGE_SECONDS);
  if (secret) await leaveSealed(visit, 'secret', secret, NEXT_PAGE_SECONDS);
}

const isNews = (cookie: string) => /^tracegate\.(?:notice|secret|sent)=/.test(cookie);

/** Tells one browser's sign-in, finished or not, from another's. */
function signInOf({ req }: Visit): string {
  const cookies = (req.headers.cookie ?? '').split('; ').filter((cookie) => cookie && !isNews(cookie));
  return sha256(cookies.sort().join());
}

/** A wrong password or code counts towards a limit, so its refusal is kept like a success and a repeat counts no more. */
function keptRefusal(error: unknown): { failure: string } {
  if (error instanceof Refusal && error.code === 'sign_in_failed') return { failure: error.message };
  throw error;
}

/**
 * Acts on a posted form, or answers a repeat as the first was answered. The cookies are part of that, since after a
 * double click the browser hears only the second answer.
 */
export async function actOnce(visit: Visit, act: () => Promise<Redirect>): Promise<Redirect> {
  const { services, req, res, form, person } = visit;
  async function acted(): Promise<Redirect> {
    const reply = await act();
    if (!res.headersSent) await leaveNews(visit, reply);
    return { redirect: reply.redirect };
  }
  const id = form.get(FORM_ID);
  if (!isUuid(id)) return acted();
  if (!person) await services.limits.signedOutForms.take(String(req.ip));
  const { reply, cookies, signIn } = await once(services.db, `${req.originalUrl} ${req.body}`, async () => ({
    reply: await acted().catch(keptRefusal),
    cookies: [res.getHeader('Set-Cookie') ?? []].flat().map(String),
    signIn: signInOf(visit),
  }));
  if (!res.headersSent) res.setHeader('Set-Cookie', signIn === signInOf(visit) ? cookies : cookies.filter(isNews));
  if ('failure' in reply) throw new Refusal('sign_in_failed', reply.failure);
  // The script reads this, to forget its copy of what was typed.
  if (!res.headersSent) leaveCookie(visit, 'sent', id, NEXT_PAGE_SECONDS, false);
  return reply;
}
