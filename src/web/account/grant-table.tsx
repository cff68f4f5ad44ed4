import type { Page, Window } from '../../common/paging.ts';
import type { ListedGrant } from '../../identity/grants.ts';
import { PostButton } from '../ui/forms.tsx';
import { PagedTable, Tag, Time } from '../ui/parts.tsx';

interface Props {
  page: Page<ListedGrant>;
  window: Window;
  /** Whether to show each grant's project or its owner. */
  by: 'Project' | 'Owner';
  revokePath: string;
}

const ENDED = { expired: 'Expired', ending: 'Within 15 minutes', disconnected: 'Disconnected' };

function Expiry({ state, expiresAt }: ListedGrant) {
  if (state !== 'live') return <Tag tone="warn">{ENDED[state]}</Tag>;
  return expiresAt ? <Time at={expiresAt} /> : <>When unused</>;
}

export const GrantTable = ({ page, window, by, revokePath }: Props) => (
  <PagedTable
    page={page}
    window={window}
    name="tokens"
    empty="No connected apps or API tokens."
    columns={[
      [
        'Name',
        (grant) => (
          <>
            {grant.name} <Tag>{grant.clientId ? 'App' : 'Token'}</Tag>
          </>
        ),
      ],
      [by, (grant) => (by === 'Project' ? grant.projectKey : grant.email)],
      ['Scopes', (grant) => grant.scopes.join(', ')],
      ['Last used', ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : 'Never'), 'labelled'],
      ['Expires', (grant) => <Expiry {...grant} />, 'labelled'],
      [
        'Revoke',
        ({ id, name }) => (
          <PostButton action={revokePath} values={{ id }} tone="danger" aria-label={`Revoke ${name}`}>
            Revoke
          </PostButton>
        ),
        'controls',
      ],
    ]}
  />
);
