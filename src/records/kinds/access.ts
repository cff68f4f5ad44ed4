import { and, eq, isNull } from 'drizzle-orm';
import type { AuditEntry } from '../../audit/append.ts';
import { quote } from '../../common/text.ts';
import { user } from '../../db/schema/auth.ts';
import { grants, members } from '../../db/schema/identity.ts';
import { settingValues } from '../../history/values.ts';
import { concernsNoItem, type Fact, type Reading, type RecordKind } from './kind.ts';

const memberFact = (email: string, state: object | null): Fact => ({
  key: `member ${email}`,
  name: `the membership of ${email}`,
  state,
});
const roleIn = ({ after }: AuditEntry) => (after as { role: string }).role;

export const memberRecords: RecordKind<'member'> = {
  name: 'Members',
  sentences: {
    invited: (entry) => `invited ${entry.subject} as ${roleIn(entry)}`,
    'invitation-withdrawn': ({ subject }) => `withdrew the invitation of ${subject}`,
    added: (entry) => `added ${entry.subject} as ${roleIn(entry)}`,
    changed: ({ subject }) => `changed the role of ${subject}`,
    removed: ({ subject }) => `removed ${subject} from the project`,
  },
  values: ({ before, after }) => (before ? settingValues(before, after as object | null) : []),
  subjectsAbout: concernsNoItem,
  facts: ({ event, subject, after }) =>
    event.startsWith('member.invit') ? [] : [memberFact(subject, after as object | null)],
  async *stored({ db, chain, design }) {
    if (!design) return;
    const rows = await db.orm
      .select({ email: user.email, role: members.role })
      .from(members)
      .innerJoin(user, eq(user.id, members.userId))
      .where(eq(members.projectId, chain));
    yield rows.map(({ email, role }) => memberFact(email, { role }));
  },
};

interface Token {
  id: string;
  userId: string;
  scopes: string[];
  expiresAt?: string | Date | null;
}

const tokenIn = ({ before, after }: AuditEntry) => (after ?? before) as Token;
const tokenFact = (id: string, name: string, token: Token | null): Fact => ({
  key: id,
  name: `the token ${name}`,
  state: token && { name, userId: token.userId, scopes: token.scopes, expiresAt: token.expiresAt },
});

const tokenSentence =
  (verb: string) =>
  (entry: AuditEntry, { people }: Reading) => {
    const owner = people.get(tokenIn(entry).userId);
    return `${verb} the token ${quote(entry.subject)} of ${owner ? `${owner.name} (${owner.email})` : 'an unknown account'}`;
  };

export const tokenRecords: RecordKind<'token'> = {
  name: 'Tokens and apps',
  sentences: { created: tokenSentence('made'), revoked: tokenSentence('revoked') },
  values: ({ after }) =>
    after ? settingValues(null, { scopes: (after as Token).scopes, expires: (after as Token).expiresAt }) : [],
  subjectsAbout: concernsNoItem,
  facts: (entry) => [tokenFact(tokenIn(entry).id, entry.subject, entry.after as Token | null)],
  async *stored({ db, chain, design }) {
    if (!design) return;
    const live = await db.orm
      .select()
      .from(grants)
      .where(and(eq(grants.projectId, chain), isNull(grants.revokedAt)));
    yield live.map((grant) => tokenFact(grant.id, grant.name, grant));
  },
};

interface Account {
  id: string;
  name: string;
  active?: boolean;
  instanceAdmin: boolean;
}

const standingFact = (email: string, { active = true, instanceAdmin }: Account): Fact => ({
  key: email,
  name: `the account ${email}`,
  state: { active, instanceAdmin },
});
const namingFact = (email: string, { id, name }: Account): Fact => ({
  key: `name ${email}`,
  name: `the account ${email}`,
  state: { id, name },
});
const wayIn = ({ after }: AuditEntry) => (after as { with: string }).with;

export const accountRecords: RecordKind<'account'> = {
  name: 'Accounts',
  sentences: {
    created: ({ subject }) => `created the account ${subject}`,
    changed: ({ subject }) => `changed the account ${subject}`,
    'signed-in': (entry) => `signed in with ${wayIn(entry)}`,
    'sign-in-failed': (entry) => `failed to sign in to ${entry.subject} with ${wayIn(entry)}`,
    'password-changed': () => 'changed their password',
    'reset-issued': ({ subject }) => `issued a reset link for ${subject}`,
    reset: () => 'set a new password with a reset link',
    'two-step-on': () => 'turned on two-step verification',
    'two-step-off': () => 'turned off two-step verification',
    'company-linked': () => 'linked a company account',
  },
  values: ({ before, after }) => (before ? settingValues(before, after as object) : []),
  subjectsAbout: concernsNoItem,
  facts({ event, subject, after }) {
    if (event === 'account.created')
      return [standingFact(subject, after as Account), namingFact(subject, after as Account)];
    return event === 'account.changed' ? [standingFact(subject, after as Account)] : [];
  },
  async *stored({ db, design }) {
    if (design) return;
    const rows = await db.orm.select().from(user);
    yield rows.flatMap((row) => [
      standingFact(row.email, { ...row, active: !row.deactivatedAt }),
      namingFact(row.email, row),
    ]);
  },
};
