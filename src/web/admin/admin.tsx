import type { ComponentChildren } from 'preact';
import { Refusal } from '../../common/errors.ts';
import { issueReset } from '../../identity/one-time-links.ts';
import { listPeople, type Person, type Standing, setStanding } from '../../identity/people.ts';
import { get, post, redirect } from '../route.ts';
import { LinkButton, PostButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Callout, Copyable, PagedTable, Tag } from '../ui/parts.tsx';
import type { PersonVisit } from '../visit.ts';

const CHANGES = new Map<string, Standing>([
  ['Deactivate', { active: false }],
  ['Reactivate', { active: true }],
  ['Make administrator', { instanceAdmin: true }],
  ['Remove administrator', { instanceAdmin: false }],
]);

function Controls({ email, deactivatedAt, instanceAdmin }: Person) {
  const change = (label: string) => (
    <PostButton
      action="/admin/standing"
      values={{ email, change: label }}
      tone={label === 'Deactivate' ? 'danger' : 'plain'}
    >
      {label}
    </PostButton>
  );
  if (deactivatedAt) return change('Reactivate');
  return (
    <div class="row">
      <PostButton action="/admin/reset" values={{ email }}>
        Reset link
      </PostButton>
      {change(instanceAdmin ? 'Remove administrator' : 'Make administrator')}
      {change('Deactivate')}
    </div>
  );
}

async function peoplePage({ services, query }: PersonVisit, news?: ComponentChildren) {
  const window = query.window(50);
  return (
    <Page
      title="People"
      actions={<LinkButton href="/admin/audit">Audit record of accounts</LinkButton>}
      lead="Every account on this server. People join by a project's invitation, and are deactivated rather than deleted, because the record names them."
    >
      {news}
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

async function resetLink(visit: PersonVisit) {
  const { services, person, form } = visit;
  const path = await issueReset(services.db, person, form.get('email'));
  return peoplePage(
    visit,
    <Callout tone="good">
      <p>Send this link to {form.get('email')}, who sets a new password there. It works once, within 24 hours.</p>
      <Copyable label="Reset link" text={services.publicUrl + path} />
    </Callout>,
  );
}

async function changeStanding({ services, person, form }: PersonVisit) {
  const change = CHANGES.get(form.get('change'));
  if (!change) throw new Refusal('invalid_input', 'Choose one of the buttons.');
  await setStanding(services.db, person, form.get('email'), change);
  return redirect('/admin', 'Saved. It holds from their next request.');
}

export const adminRoutes = [
  get('/admin', 'instance-admin', peoplePage),
  post('/admin/reset', 'instance-admin', resetLink, peoplePage),
  post('/admin/standing', 'instance-admin', changeStanding, peoplePage),
];
