// Takes a request through its route: who is asking, whether they may, and what to show if it is refused.
import type { Request, RequestHandler, Response } from 'express';
import type { VNode } from 'preact';
import { Refusal } from '../common/errors.ts';
import { openWorkspace } from '../graph/workspace.ts';
import { SIGN_IN_PATH } from '../identity/endpoints.ts';
import { membershipIn, sessionPrincipal } from '../identity/members.ts';
import { requirePermission } from '../identity/principal.ts';
import { explain } from '../server/failures.ts';
import type { Services } from '../server/services.ts';
import { signedInPerson } from './auth-bridge.ts';
import { readSealed, takeCookie } from './cookies.ts';
import { actOnce, SHOWN_TO } from './form/once.ts';
import { inFormsWords, typedNames } from './form/typed.ts';
import { withQuery } from './paths.ts';
import { renderPage } from './render.tsx';
import { type Redirect, type Reply, type Route, redirect } from './route.ts';
import { ErrorPage } from './ui/error-page.tsx';
import { Values, type Visit } from './visit.ts';

export function visitOf(services: Services, req: Request, res: Response): Visit {
  const search = req.originalUrl.split(/\?(.*)/s)[1];
  return {
    services,
    req,
    res,
    query: new Values(new URLSearchParams(search)),
    form: new Values(new URLSearchParams(typeof req.body === 'string' ? req.body : '')),
    homeless: new Set(),
    param: (name) => String(req.params[name] ?? ''),
  };
}

/** Browsers say where a post comes from, and a page on another site cannot make them lie. */
function requireSameOrigin({ req, services }: Visit): void {
  const { origin, 'sec-fetch-site': site } = req.headers;
  const ours = origin === services.publicUrl || origin === `http://${req.headers.host}`;
  if (origin ? ours && (site ?? 'same-origin') === 'same-origin' : site === 'same-origin') return;
  throw new Refusal(
    'forbidden',
    `This form was not sent from Tracegate's own pages, so nothing was changed. Open ${services.publicUrl} and try again.`,
  );
}

/** Opens the route's workspace, or refuses. */
async function admit(visit: Visit, { access }: Route): Promise<void> {
  const { services, person, form } = visit;
  if (access === 'anyone') return;
  if (!person) throw new Refusal('signed_out', 'You are signed out, so nothing was changed.');
  if (form.has(SHOWN_TO) && form.get(SHOWN_TO) !== person.id) {
    throw new Refusal(
      'conflict',
      `This page was opened by someone else, and you are now signed in as ${person.email}. Nothing was changed. Open the page again.`,
    );
  }
  if (access === 'instance-admin' && !person.instanceAdmin)
    throw new Refusal('forbidden', 'Only an instance administrator can do this.');
  if (access === 'signed-in' || access === 'instance-admin') return;
  const principal = sessionPrincipal(person, await membershipIn(services.db, person, visit.param('key')));
  visit.workspace = await openWorkspace(services, principal);
  requirePermission(principal, access);
}

async function answerGet(visit: Visit, route: Route): Promise<Reply> {
  const { originalUrl } = visit.req;
  visit.person = await signedInPerson(visit);
  if (!visit.person && route.access !== 'anyone')
    return redirect(withQuery(SIGN_IN_PATH, { next: originalUrl === '/' ? '' : originalUrl }));
  await admit(visit, route);
  return route.handle(visit);
}

async function answerPost(visit: Visit, route: Route): Promise<Reply> {
  requireSameOrigin(visit);
  visit.homeless = new Set(typedNames(visit.form));
  visit.person = await signedInPerson(visit);
  let admission: Promise<void> | undefined;
  function admitted() {
    admission ??= admit(visit, route);
    return admission;
  }
  try {
    // A repeat is answered before access is checked, since the first may have ended this very session.
    return await actOnce(visit, async () => {
      await admitted();
      return (await route.handle(visit)) as Redirect;
    });
  } catch (error) {
    if (!(error instanceof Refusal) || !route.again || visit.res.headersSent) throw error;
    await admitted();
    visit.refusal = inFormsWords(error, visit.form);
    return route.again(visit);
  }
}

function sendPage(visit: Visit, page: VNode): void {
  const { res, refusal } = visit;
  if (refusal?.retryAfterSeconds) res.set('Retry-After', String(refusal.retryAfterSeconds));
  if (refusal) res.status(refusal.status);
  // The first pass finds out what was typed into a form that is no longer there, and the second shows it.
  if (visit.homeless.size > 0) renderPage(visit, page);
  res.type('html').send(renderPage(visit, page));
}

async function send(visit: Visit, reply: Reply): Promise<void> {
  const { req, res } = visit;
  if (!reply || res.headersSent) return;
  if ('redirect' in reply) return res.redirect(303, reply.redirect);
  if (req.method === 'GET') {
    visit.notice = takeCookie(visit, 'notice');
    visit.secret = await readSealed(visit, 'secret', { once: true });
  }
  sendPage(visit, reply);
}

export function sendFailure(visit: Visit, error: unknown): void {
  visit.refusal = explain(visit.services.log, error, visit.res.locals.requestId);
  if (!visit.res.headersSent) sendPage(visit, <ErrorPage />);
  else if (!visit.res.writableEnded) visit.res.destroy();
}

export function dispatch(services: Services, route: Route): RequestHandler {
  const answer = route.method === 'get' ? answerGet : answerPost;
  return async (req, res) => {
    const visit = visitOf(services, req, res);
    try {
      await send(visit, await answer(visit, route));
    } catch (error) {
      sendFailure(visit, error);
    }
  };
}
