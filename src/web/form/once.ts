import { clip, isUuid } from '../../common/text.ts';
import { once } from '../../operations/sent-forms.ts';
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

/**
 * Acts on a posted form, or answers a repeat as the first was answered. The cookies are part of that, since after a
 * double click the browser hears only the second answer.
 */
export async function actOnce(visit: Visit, act: () => Promise<Redirect>): Promise<Redirect> {
  const { services, req, res, form, person } = visit;
  async function outcome() {
    const reply = await act();
    if (!res.headersSent) await leaveNews(visit, reply);
    return { redirect: reply.redirect, cookies: [res.getHeader('Set-Cookie') ?? []].flat().map(String) };
  }
  const id = form.get(FORM_ID);
  if (!isUuid(id)) return outcome();
  if (!person) await services.limits.signedOutForms.take(String(req.ip));
  const { redirect, cookies } = await once(services.db, `${req.originalUrl} ${req.body}`, outcome);
  if (res.headersSent) return { redirect };
  res.setHeader('Set-Cookie', cookies);
  // The script reads this, to forget its copy of what was typed.
  leaveCookie(visit, 'sent', id, NEXT_PAGE_SECONDS, false);
  return { redirect };
}
