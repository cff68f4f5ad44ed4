// Takes a request through its route: who is asking, whether they may, and what to show if it is refused.
import type { Request, RequestHandler, Response } from 'express';
import { Refusal } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import { openWorkspace } from '../graph/workspace.ts';
import { SIGN_IN_PATH } from '../identity/endpoints.ts';
import { membershipIn, sessionPrincipal } from '../identity/members.ts';
import { requirePermission } from '../identity/principal.ts';
import { explain } from '../operations/failures.ts';
import type { Services } from '../operations/services.ts';
import { signedInPerson } from './auth-bridge.ts';
import { leaveCookie, takeCookie } from './cookies.ts';
import { withQuery } from './paths.ts';
import { renderPage } from './render.tsx';
import { type Reply, type Route, redirect } from './route.ts';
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

async function admit(visit: Visit, { access, method }: Route): Promise<Reply> {
  const { req, services } = visit;
  if (method === 'post') requireSameOrigin(visit);
  const person = await signedInPerson(visit);
  visit.person = person;
  if (access === 'anyone') return undefined;
  if (!person) {
    if (method === 'get')
      return redirect(withQuery(SIGN_IN_PATH, { next: req.originalUrl === '/' ? '' : req.originalUrl }));
    throw new Refusal(
      'sign_in_failed',
      'You are signed out, so nothing was changed. Sign in in another tab, then reload this one to send the form again.',
    );
  }
  if (access === 'instance-admin' && !person.instanceAdmin)
    throw new Refusal('forbidden', 'Only an instance administrator can do this.');
  if (access === 'signed-in' || access === 'instance-admin') return undefined;
  const principal = sessionPrincipal(person, await membershipIn(services.db, person, visit.param('key')));
  visit.workspace = await openWorkspace(services, principal);
  requirePermission(principal, access);
  return undefined;
}

function send(visit: Visit, reply: Reply): void {
  const { req, res, refusal } = visit;
  if (!reply) return;
  if ('redirect' in reply) {
    if (reply.notice) leaveCookie(visit, 'notice', clip(reply.notice, 400), 30);
    res.redirect(303, reply.redirect);
    return;
  }
  if (req.method === 'GET') visit.notice = takeCookie(visit, 'notice');
  if (refusal?.retryAfterSeconds) res.set('Retry-After', String(refusal.retryAfterSeconds));
  const html = renderPage(visit, reply);
  res
    .status(refusal?.status ?? 200)
    .type('html')
    .send(html);
}

export function sendFailure(visit: Visit, error: unknown): void {
  visit.refusal = explain(visit.services.log, error, visit.res.locals.requestId);
  if (visit.res.headersSent) visit.res.destroy();
  else send(visit, <ErrorPage />);
}

export function dispatch(services: Services, route: Route): RequestHandler {
  async function handle(visit: Visit): Promise<Reply> {
    try {
      return await route.handle(visit);
    } catch (error) {
      if (!(error instanceof Refusal) || !route.again || visit.res.headersSent) throw error;
      visit.refusal = error;
      return route.again(visit);
    }
  }
  return async (req, res) => {
    const visit = visitOf(services, req, res);
    try {
      send(visit, (await admit(visit, route)) ?? (await handle(visit)));
    } catch (error) {
      sendFailure(visit, error);
    }
  };
}
