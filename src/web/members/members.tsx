import { z } from 'zod';
import { parse } from '../../common/validation.ts';
import { listGrants, revokeGrant } from '../../identity/grants.ts';
import { changeMember, listMembers } from '../../identity/members.ts';
import { issueInvitation, listInvitations, withdrawInvitation } from '../../identity/one-time-links.ts';
import { ROLES } from '../../identity/principal.ts';
import { GrantTable } from '../account/grant-table.tsx';
import { mergedInto } from '../form/typed.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input, Select } from '../ui/fields.tsx';
import { ConfirmedButton, Form, PostButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { PagedTable, Section, Tag, Time } from '../ui/parts.tsx';
import type { ProjectVisit, Values } from '../visit.ts';

const postedRole = (form: Values) => parse(z.object({ role: z.enum(ROLES) }), { role: form.get('role') }).role;

async function membersPage({ workspace, query }: ProjectVisit) {
  const {
    db,
    principal: { projectId },
  } = workspace;
  const path = projectPath(workspace, '/members');
  const windows = {
    members: query.window(50),
    invitations: query.window(25, 'invitations'),
    tokens: query.window(25, 'tokens'),
  };
  const members = await listMembers(db, projectId, windows.members);
  const invitations = await listInvitations(db, projectId, windows.invitations);
  const grants = await listGrants(db, { projectId }, windows.tokens);
  return (
    <Page
      title="Members"
      lead="A viewer reads. An author also proposes. A reviewer also decides and edits. An admin also configures the project."
    >
      <PagedTable
        page={members}
        window={windows.members}
        empty="No members here."
        columns={[
          [
            'Name',
            ({ person }) => (
              <>
                {person.name} {person.deactivatedAt && <Tag tone="bad">Deactivated</Tag>}
              </>
            ),
          ],
          ['Email', ({ person }) => (person.serviceAccount ? <Tag>Cannot sign in</Tag> : person.email)],
          [
            'Role',
            ({ person, role }) =>
              person.instanceAdmin ? (
                <>admin, as an instance administrator</>
              ) : (
                <Form action={`${path}/${person.id}/role`} class="row">
                  <Select name="role" label={`Role of ${person.name}`} value={role} choices={ROLES} bare />
                  <Submit tone="plain">Save</Submit>
                </Form>
              ),
          ],
          [
            'Remove',
            ({ person }) =>
              !person.instanceAdmin && (
                <ConfirmedButton
                  action={`${path}/${person.id}/remove`}
                  label="Remove"
                  effect={`${person.name} will no longer be able to open this project. Their tokens and apps for it will be revoked for good.`}
                >
                  Remove member
                </ConfirmedButton>
              ),
            'controls',
          ],
        ]}
      />
      <Section title="Invitations" total={invitations.total}>
        <Form action={`${path}/invite`} class="row filters">
          <Input name="email" label="Email" type="email" required />
          <Select name="role" label="Role" value="reviewer" choices={ROLES} />
          <Submit>Create invitation</Submit>
        </Form>
        <PagedTable
          page={invitations}
          window={windows.invitations}
          name="invitations"
          empty="No open invitations."
          columns={[
            ['Email', ({ email }) => email],
            ['Role', ({ role }) => role],
            ['Expires', ({ expiresAt }) => <Time at={expiresAt} />],
            [
              'Withdraw',
              ({ id }) => (
                <PostButton action={`${path}/withdraw`} values={{ id }} tone="danger">
                  Withdraw
                </PostButton>
              ),
              'controls',
            ],
          ]}
        />
      </Section>
      <Section title="Connected apps and API tokens" total={grants.total}>
        <GrantTable page={grants} window={windows.tokens} by="Owner" revokePath={`${path}/revoke`} />
      </Section>
    </Page>
  );
}

async function invite(visit: ProjectVisit) {
  const {
    services,
    form,
    workspace: { db, principal },
  } = visit;
  const link = await issueInvitation(db, principal, principal.projectId, form.get('email'), postedRole(form));
  const advice = `Send this link to ${form.get('email')}. It works once, within 7 days, and is not shown again.`;
  const secret = { label: 'Invitation link', text: services.publicUrl + link, advice };
  return { redirect: projectPath(visit.workspace, '/members'), secret };
}

function saveRole({ workspace: { db, principal }, form, param }: ProjectVisit): Promise<void> {
  return changeMember(db, principal, param('id'), (role) => postedRole(mergedInto(form, { role })));
}

const change = (path: string, notice: string, work: (visit: ProjectVisit) => Promise<void>) =>
  post(
    `/p/:key/members${path}`,
    'configure',
    async (visit) => {
      await work(visit);
      return redirect(visit.param('id') === visit.person.id ? '/' : projectPath(visit.workspace, '/members'), notice);
    },
    membersPage,
  );

export const memberRoutes = [
  get('/p/:key/members', 'configure', membersPage),
  post('/p/:key/members/invite', 'configure', invite, membersPage),
  change('/withdraw', 'The invitation is withdrawn.', ({ workspace: { db, principal }, form }) =>
    withdrawInvitation(db, principal, principal.projectId, form.get('id')),
  ),
  change('/revoke', 'Revoked.', ({ workspace: { db, principal }, form }) =>
    revokeGrant(db, principal, { projectId: principal.projectId }, form.get('id')),
  ),
  change('/:id/role', 'The role is saved. It holds from their next request.', saveRole),
  change(
    '/:id/remove',
    'Removed, with their tokens and connected apps for this project.',
    ({ workspace: { db, principal }, param }) => changeMember(db, principal, param('id'), () => null),
  ),
];
