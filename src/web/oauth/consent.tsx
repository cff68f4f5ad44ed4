import { randomUUID } from 'node:crypto';
import { Refusal } from '../../common/errors.ts';
import { grantBeingApproved } from '../../identity/auth.ts';
import { CONSENT_PATH, isLoopback } from '../../identity/endpoints.ts';
import { clientName, createGrant, revokeUnclaimed } from '../../identity/grants.ts';
import { membershipIn, membershipsOf } from '../../identity/members.ts';
import { OFFLINE_ACCESS } from '../../identity/oauth-leniency.ts';
import { roleAllows, SCOPES } from '../../identity/principal.ts';
import { callAuth, whileSignedIn } from '../auth-bridge.ts';
import { get, post, redirect } from '../route.ts';
import { nextPath } from '../sign-in/sign-in.tsx';
import { Checks, Select } from '../ui/fields.tsx';
import { Form, PostButton, Submit } from '../ui/forms.tsx';
import { Dialog } from '../ui/layout.tsx';
import { Callout, Facts } from '../ui/parts.tsx';
import type { PersonVisit, Visit } from '../visit.ts';

const ACCESS = [
  ['generate', 'Read, and propose changes for review'],
  ['read', 'Read only'],
] as const;

const asksToGenerate = ({ query }: Visit) => query.get('scope').split(' ').includes('generate');

async function consentPage(visit: PersonVisit) {
  const {
    services: { db },
    query,
    person,
  } = visit;
  const name = await clientName(db, query.get('client_id'));
  const memberships = await membershipsOf(db, person);
  const target = URL.parse(query.get('redirect_uri'));
  const local = !target?.protocol.startsWith('http') || isLoopback(target.hostname);
  const publisher = URL.parse(query.get('client_id'))?.host;
  const mayGenerate = asksToGenerate(visit) && memberships.some(({ role }) => roleAllows(role, 'generate'));
  return (
    <Dialog title={`Connect ${name}?`}>
      <Facts
        facts={[
          ['Acts as', `${person.name} (${person.email})`],
          [
            'Returns you to',
            <>
              <code>{query.get('redirect_uri')}</code>
              {local && ' (an app on this computer)'}
            </>,
          ],
          ['Published by', publisher ?? 'Unverified: the app chose this name itself'],
        ]}
      />
      {memberships.length === 0 && (
        <Callout tone="warn">You are not a member of any project yet. Ask a project admin for an invitation.</Callout>
      )}
      <Form action={`${CONSENT_PATH}?${query.params}`}>
        {memberships.length > 0 && (
          <>
            <Select
              name="project"
              label="Project"
              choices={memberships.map(({ key, name: project, role }) => [key, `${project} (${role})`])}
            />
            <Checks
              type="radio"
              name="access"
              label="Access"
              choices={mayGenerate ? ACCESS : ACCESS.slice(1)}
              chosen={[mayGenerate ? 'generate' : 'read']}
            />
            <p class="muted">
              It can never accept a proposal or edit an item, and never do more than your role allows. Continue only if
              you have just asked this app to connect.
            </p>
          </>
        )}
        <div class="row">
          {memberships.length > 0 && (
            <Submit name="decision" value="allow">
              Allow
            </Submit>
          )}
          <Submit tone="plain" name="decision" value="deny">
            Deny
          </Submit>
        </div>
      </Form>
      <PostButton action="/sign-out" values={{ next: nextPath(visit) }} tone="quiet">
        Use another account
      </PostButton>
    </Dialog>
  );
}

async function decide(visit: PersonVisit) {
  const {
    services: { db },
    query,
    form,
    person,
  } = visit;
  const answer = (body: object) =>
    callAuth<{ url: string }>(visit, '/oauth2/consent', { ...body, oauth_query: String(query.params) });
  if (form.get('decision') !== 'allow') return redirect((await answer({ accept: false })).url);

  const { projectId, role } = await membershipIn(db, person, form.get('project'));
  const generates = form.get('access') === 'generate' && asksToGenerate(visit);
  if (generates && !roleAllows(role, 'generate')) {
    throw new Refusal(
      'forbidden',
      `As a ${role} of that project you cannot propose, so nothing was connected. Choose "Read only", or ask a project admin for the author role.`,
    );
  }
  const scopes = generates ? [...SCOPES] : ['read'];
  const [id, clientId] = [randomUUID(), query.get('client_id')];
  const { url } = await grantBeingApproved.run(id, () =>
    answer({ accept: true, scope: [...scopes, OFFLINE_ACCESS].join(' ') }),
  );
  const grant = { userId: person.id, projectId, role, name: await clientName(db, clientId), scopes };
  await revokeUnclaimed(db, person, clientId);
  await whileSignedIn(visit, () => createGrant(db, person, grant, { id, clientId }));
  return redirect(url);
}

export const consentRoutes = [
  get(CONSENT_PATH, 'signed-in', consentPage),
  post(CONSENT_PATH, 'signed-in', decide, consentPage),
];
