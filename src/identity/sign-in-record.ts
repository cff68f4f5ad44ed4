import { type Actor, audit, INSTANCE_CHAIN } from '../audit/append.ts';
import { storable } from '../common/validation.ts';
import type { Database } from '../db/database.ts';
import { type Person, personByEmail } from './people.ts';

export type WayIn = 'a password' | 'a password and a code' | 'a company account' | 'a one-time link';

const STRANGER: Actor = { id: null, name: 'Someone' };

export async function noteSignIn(db: Database, person: Person, way: WayIn): Promise<void> {
  const event = { event: 'account.signed-in', subject: person.email, after: { with: way } } as const;
  await db.queued(INSTANCE_CHAIN, () => audit(db, INSTANCE_CHAIN, person, [event]));
}

/** An address that is no account's is not kept, since people type their password into that field. */
export async function noteFailedSignIn(db: Database, email: string, way: WayIn): Promise<void> {
  const subject = (await personByEmail(db, storable(email)))?.email ?? 'an unknown account';
  await db.queued(INSTANCE_CHAIN, () =>
    audit(db, INSTANCE_CHAIN, STRANGER, [{ event: 'account.sign-in-failed', subject, after: { with: way } }]),
  );
}
