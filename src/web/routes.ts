import express, { type ErrorRequestHandler, Router } from 'express';
import { Refusal } from '../common/errors.ts';
import { packagePath } from '../common/package.ts';
import type { Services } from '../server/services.ts';
import { accountRoutes } from './account/account.tsx';
import { secondFactorRoutes } from './account/second-factor.tsx';
import { actionRoutes } from './actions/actions.tsx';
import { actionEditorRoutes } from './actions/editor.tsx';
import { adminRoutes } from './admin/admin.tsx';
import { auditRoutes } from './audit/audit.tsx';
import { batchRoutes } from './changes/batch.tsx';
import { decisionRoutes } from './changes/decisions.ts';
import { inboxRoutes } from './changes/inbox.tsx';
import { dispatch, sendFailure, visitOf } from './dispatch.tsx';
import { exchangeRoutes } from './exchange/exchange.tsx';
import { importRoutes } from './exchange/import.tsx';
import { atBaseline } from './history/at-baseline.ts';
import { baselineRoutes } from './history/baselines.tsx';
import { changeRoutes } from './history/changes.tsx';
import { compareRoutes } from './history/compare.tsx';
import { homeRoutes } from './home/home.tsx';
import { addLinkRoutes } from './items/add-link.tsx';
import { itemEditorRoutes } from './items/editor.tsx';
import { itemRoutes } from './items/item.tsx';
import { itemListRoutes } from './items/list.tsx';
import { memberRoutes } from './members/members.tsx';
import { connectionErrorRoutes } from './oauth/connection-error.ts';
import { consentRoutes } from './oauth/consent.tsx';
import { get, type Route, redirect } from './route.ts';
import { briefRoutes } from './run/brief.tsx';
import { runRoutes } from './run/run.tsx';
import { confineForms, securityHeaders } from './security-headers.ts';
import { settingsRoutes } from './settings/settings.tsx';
import { templateChangeRoutes } from './settings/template-changes.tsx';
import { companyRoutes } from './sign-in/company.ts';
import { oneTimeLinkRoutes } from './sign-in/one-time-links.tsx';
import { signInRoutes } from './sign-in/sign-in.tsx';
import { coverageRoutes } from './trace/coverage.tsx';
import { matrixRoutes } from './trace/matrix.tsx';
import { riskRoutes } from './trace/risks.tsx';

const PRESENT: Route[] = [
  ...signInRoutes,
  ...oneTimeLinkRoutes,
  ...companyRoutes,
  ...consentRoutes,
  ...connectionErrorRoutes,
  ...accountRoutes,
  ...secondFactorRoutes,
  ...adminRoutes,
  ...homeRoutes,
  ...inboxRoutes,
  ...batchRoutes,
  ...decisionRoutes,
  ...itemListRoutes,
  ...itemRoutes,
  ...itemEditorRoutes,
  ...addLinkRoutes,
  ...runRoutes,
  ...briefRoutes,
  ...coverageRoutes,
  ...matrixRoutes,
  ...riskRoutes,
  ...actionRoutes,
  ...actionEditorRoutes,
  ...settingsRoutes,
  ...templateChangeRoutes,
  ...memberRoutes,
  ...exchangeRoutes,
  ...importRoutes,
  ...baselineRoutes,
  ...compareRoutes,
  ...changeRoutes,
  ...auditRoutes,
];

export const ROUTES: Route[] = [...PRESENT, ...atBaseline(PRESENT)];

const FORM_LIMIT_MB = 5;

const notFound = get('', 'anyone', () => {
  throw new Refusal('not_found', 'There is no such page.');
});

const PAGES = new Set(ROUTES.filter(({ method }) => method === 'get').map(({ path }) => path));

/** A refused form is shown at the address that it was sent to. Opening that leads to the nearest page above it. */
function wayToPage({ path }: Route): Route {
  const parts = path.split('/');
  const depth = parts.findLastIndex((_part, at) => PAGES.has(parts.slice(0, at + 1).join('/')));
  return get(path, 'anyone', ({ req, query }) => {
    const page = req.path.split('/', depth + 1).join('/') || '/';
    return redirect(query.params.size ? `${page}?${query.params}` : page);
  });
}

export function webApp(services: Services): Router {
  const router = Router().use(securityHeaders(services.publicUrl), confineForms);
  router.use('/assets/:version', express.static(packagePath('public'), { maxAge: '1d' }));
  router.use(
    express.text({ type: 'application/x-www-form-urlencoded', limit: `${FORM_LIMIT_MB}mb` }),
    (_req, res, next) => {
      res.set('Cache-Control', 'no-store');
      next();
    },
  );
  const ways = ROUTES.filter(({ path }) => !PAGES.has(path)).map(wayToPage);
  for (const route of [...ROUTES, ...ways]) router[route.method](route.path, dispatch(services, route));

  const unreadable: ErrorRequestHandler = (error, req, res, _next) => {
    const tooLarge = new Refusal(
      'too_large',
      `A form holds at most ${FORM_LIMIT_MB} MB. Go back and shorten it; nothing was saved.`,
    );
    const malformed = new Refusal('invalid_input', 'The address or the form is malformed.');
    sendFailure(visitOf(services, req, res), error.status === 413 ? tooLarge : error.status < 500 ? malformed : error);
  };
  return router.use(dispatch(services, notFound), unreadable);
}
