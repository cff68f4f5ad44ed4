import { Refusal } from '../../common/errors.ts';
import {
  bindIdentity,
  COMPANY_CALLBACK_PATH,
  type CompanySignIn,
  type Purpose,
  personWithIdentity,
} from '../../identity/company-sign-in.ts';
import { joinAsNewPerson, openLink } from '../../identity/one-time-links.ts';
import { noteAccountEvent } from '../../identity/people.ts';
import { noteFailedSignIn } from '../../identity/sign-in-record.ts';
import { startSession, whileSignedIn } from '../auth-bridge.ts';
import { leaveCookie, takeCookie } from '../cookies.ts';
import { localPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import type { Visit } from '../visit.ts';

const TICKET_COOKIE = 'company';

async function provider({ services, req }: Visit): Promise<CompanySignIn> {
  if (!services.companySignIn) throw new Refusal('not_found', 'Company sign-in is not set up on this server.');
  await services.limits.signInByAddress.take(String(req.ip));
  return services.companySignIn;
}

async function leave(visit: Visit, purpose: Purpose) {
  const { url, ticket } = await (await provider(visit)).begin(purpose);
  leaveCookie(visit, TICKET_COOKIE, ticket, 15 * 60);
  return redirect(url);
}

async function comeBack(visit: Visit) {
  const {
    services: { db },
    query,
    person,
  } = visit;
  const { purpose, identity } = await (await provider(visit)).finish(
    `?${query.params}`,
    takeCookie(visit, TICKET_COOKIE) ?? '',
  );
  if (purpose.to === 'sign-in') {
    const known = await personWithIdentity(db, identity).catch(async (error: unknown) => {
      await noteFailedSignIn(db, '', 'a company account');
      throw error;
    });
    await startSession(visit, known, 'a company account');
    return redirect(purpose.next);
  }
  if (purpose.to === 'join') {
    const { email, project } = await openLink(db, 'invitation', purpose.invitation);
    await startSession(
      visit,
      await joinAsNewPerson(db, purpose.invitation, identity.name || email || '', (userId) =>
        bindIdentity(db, userId, identity),
      ),
      'a company account',
    );
    return redirect(`/p/${project?.key}`);
  }
  if (person?.id !== purpose.userId)
    throw new Refusal('forbidden', 'You were signed out meanwhile. Sign in and link the account again.');
  await whileSignedIn(visit, async () => {
    await bindIdentity(db, person.id, identity);
    await noteAccountEvent(db, person, 'account.company-linked');
  });
  return redirect('/account', 'Your company account is linked.');
}

export const companyRoutes = [
  post('/company/sign-in', 'anyone', (visit) =>
    leave(visit, { to: 'sign-in', next: localPath(visit.form.get('next')) }),
  ),
  post('/company/join', 'anyone', (visit) => leave(visit, { to: 'join', invitation: visit.form.get('invitation') })),
  post('/company/link', 'signed-in', (visit) => leave(visit, { to: 'link', userId: visit.person.id })),
  get(COMPANY_CALLBACK_PATH, 'anyone', comeBack),
];
