import { Refusal } from '../../common/errors.ts';
import { issueReset } from '../../identity/one-time-links.ts';
import { listPeople, type Person, type Standing, setStanding } from '../../identity/people.ts';
import { get, post, redirect } from '../route.ts';
import { ConfirmedButton, LinkButton, PostButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { PagedTable, Tag } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';

const CHANGES = new Map<string, Standing>([
  ['Deactivate', { active: false }],
  ['Reactivate', { active: true }],
  ['Make administrator', { instanceAdmin: true }],
  ['Remove administrator', { instanceAdmin: false }],
]);

function Controls({ name, email, deactivatedAt, instanceAdmin }: Person) {
  const form = (change: string) => ({ action: '/admin/standing', values: { email, change } });
  const confirmed = (change: string, effect: string) => (
    <ConfirmedButton {...form(change)} label={change} effect={effect}>
      Yes, {change.toLowerCase()}
    </ConfirmedButton>
  );
  if (deactivatedAt) return <PostButton {...form('Reactivate')}>Reactivate</PostButton>;
  return (
    <div class="row">
      <PostButton action="/admin/reset" values={{ email }}>
        Reset link
      </PostButton>
      {instanceAdmin
        ? confirmed(
            'Remove administrator',
            `${name} will keep only their own memberships. Their other tokens and apps will be revoked.`,
          )
        : confirmed('Make administrator', `${name} will be an admin of every project, and able to reset any account.`)}
      {confirmed(
        'Deactivate',
        `${name} will be signed out and unable to sign in. Their tokens, apps and invitations will be revoked for good.`,
      )}
    </div>
  );
}

async function peoplePage({ services, query }: PersonVisit) {
  const window = query.window(50);
  return (
    <Page
      title="People"
      actions={<LinkButton href="/admin/audit">Audit record of accounts</LinkButton>}
      lead="Every account on this server. People join by a project's invitation, and are deactivated rather than deleted, because the record names them."
    >
      <PagedTable
        page={await listPeople(services.db, window)}
        window={window}
        empty="Nobody yet."
        columns={[
          ['Name', ({ name }) => name],
          ['Email', ({ email }) => email],
          [
            'Standing',
            (person) => (
              <span class="row">
                {person.instanceAdmin && <Tag tone="info">Administrator</Tag>}
                {person.twoFactorEnabled && <Tag>Two-step</Tag>}
                <Tag tone={person.deactivatedAt ? 'bad' : 'good'}>
                  {person.deactivatedAt ? 'Deactivated' : 'Active'}
                </Tag>
              </span>
            ),
          ],
          ['Change', (person) => <Controls {...person} />, 'controls'],
        ]}
      />
    </Page>
  );
}

async function resetLink({ services, person, form }: PersonVisit) {
  const path = await issueReset(services.db, person, form.get('email'));
  const advice = `Send this link to ${form.get('email')}, who sets a new password there. It works once, within 24 hours.`;
  return { redirect: '/admin', secret: { label: 'Reset link', text: services.publicUrl + path, advice } };
}

async function changeStanding({ services, person, form }: PersonVisit) {
  const change = CHANGES.get(form.get('change'));
  if (!change) throw new Refusal('invalid_input', 'Choose one of the buttons.');
  await setStanding(services.db, person, form.get('email'), change);
  return redirect(form.get('email') === person.email ? '/' : '/admin', 'Saved. It holds from their next request.');
}

export const adminRoutes = [
  get('/admin', 'instance-admin', peoplePage),
  post('/admin/reset', 'instance-admin', resetLink, peoplePage),
  post('/admin/standing', 'instance-admin', changeStanding, peoplePage),
];
