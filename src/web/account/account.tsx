import { createToken, listGrants, revokeGrant } from '../../identity/grants.ts';
import { membershipIn, membershipsOf } from '../../identity/members.ts';
import { changePassword, PASSWORD_PROVIDER } from '../../identity/passwords.ts';
import { signInMethods } from '../../identity/people.ts';
import { startSession, whileSignedIn } from '../auth-bridge.ts';
import { get, post, redirect } from '../route.ts';
import { counted } from '../sign-in/attempts.ts';
import { NewPassword } from '../sign-in/one-time-links.tsx';
import { Input, Select } from '../ui/fields.tsx';
import { FoldedForm, Form, LinkButton, PostButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Section, Tag } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';
import { GrantTable } from './grant-table.tsx';
import { SECOND_FACTOR_PATH } from './second-factor.tsx';

async function accountPage({ services, person, query }: PersonVisit) {
  const { db, companySignIn, bearers } = services;
  await bearers.flush();
  const window = query.window(25, 'tokens');
  const grants = await listGrants(db, { userId: person.id }, window);
  const memberships = await membershipsOf(db, person);
  const methods = await signInMethods(db, person.id);
  return (
    <Page title="Account" lead={`${person.name} · ${person.email}`}>
      <Section title="Connected apps and API tokens" total={grants.total}>
        <GrantTable page={grants} window={window} by="Project" revokePath="/account/revoke" />
        {memberships.length > 0 && (
          <FoldedForm summary="New API token" action="/account/tokens" class="stack panel">
            <div class="field-grid">
              <Input name="name" label="Name" placeholder="What it is for" required />
              <Select name="project" label="Project" choices={memberships.map(({ key, name }) => [key, name])} />
              <Select
                name="scopes"
                label="Access"
                choices={[
                  ['read', 'Read only'],
                  ['read,generate', 'Read and propose'],
                ]}
              />
              <Select
                name="expires"
                label="Expires after"
                value="90d"
                choices={[
                  ['7d', '7 days'],
                  ['30d', '30 days'],
                  ['90d', '90 days'],
                  ['365d', 'A year'],
                ]}
              />
            </div>
            <Submit>Create token</Submit>
          </FoldedForm>
        )}
      </Section>
      {methods.includes(PASSWORD_PROVIDER) && (
        <>
          <Section title="Password">
            <Form action="/account/password" class="stack panel narrow">
              <Input name="current" label="Current password" type="password" autocomplete="current-password" required />
              <NewPassword label="New password" />
              <Submit>Change password</Submit>
            </Form>
          </Section>
          <Section title="Two-step verification">
            <p class="row">
              <Tag tone={person.twoFactorEnabled ? 'good' : 'neutral'}>{person.twoFactorEnabled ? 'On' : 'Off'}</Tag>
              <LinkButton href={SECOND_FACTOR_PATH}>
                {person.twoFactorEnabled ? 'Turn off' : 'Set up an authenticator app'}
              </LinkButton>
            </p>
          </Section>
        </>
      )}
      {companySignIn && (
        <Section title="Company sign-in">
          {methods.includes(companySignIn.providerId) ? (
            <p>Linked to {companySignIn.name}.</p>
          ) : (
            <PostButton action="/company/link">Link {companySignIn.name}</PostButton>
          )}
        </Section>
      )}
    </Page>
  );
}

async function newToken(visit: PersonVisit) {
  const {
    services: { db },
    person,
    form,
  } = visit;
  const { projectId, role } = await membershipIn(db, person, form.get('project'));
  const grant = { userId: person.id, projectId, role, name: form.get('name'), scopes: form.get('scopes').split(',') };
  const token = await whileSignedIn(visit, () => createToken(db, person, grant, form.get('expires')));
  const advice = 'Copy the token now. It is not shown again.';
  return { redirect: '/account', secret: { label: 'New token', text: token, advice } };
}

async function newPassword(visit: PersonVisit) {
  const { services, person, form } = visit;
  const passwords = { current: form.get('current'), next: form.get('password') };
  await counted(visit, person.email, () =>
    changePassword(services, person, passwords, () => startSession(visit, person)),
  );
  return redirect('/account', 'Your password is changed, and your other sessions are ended.');
}

async function revoke({ services, person, form }: PersonVisit) {
  await revokeGrant(services.db, person, { userId: person.id }, form.get('id'));
  return redirect('/account', 'Revoked.');
}

export const accountRoutes = [
  get('/account', 'signed-in', accountPage),
  post('/account/tokens', 'signed-in', newToken, accountPage),
  post('/account/revoke', 'signed-in', revoke, accountPage),
  post('/account/password', 'signed-in', newPassword, accountPage),
];
