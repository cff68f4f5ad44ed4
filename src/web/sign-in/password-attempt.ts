import { Refusal } from '../../common/errors.ts';
import { fold, sha256 } from '../../common/text.ts';
import { storedPassword } from '../../identity/people.ts';
import type { Visit } from '../visit.ts';

/** Runs something that tests a password, counting failures against the account and attempts against the address. */
export async function passwordAttempt<T>(
  { services: { db, limits }, req, res }: Visit,
  email: string,
  attempt: () => Promise<T>,
  { changesIt = false } = {},
): Promise<T> {
  const account = sha256(fold(email));
  await limits.signInByAddress.take(String(req.ip));
  await limits.signInByAccount.take(account);
  const before = await storedPassword(db, email);
  const result = await attempt();
  // A test takes long enough for a reset to end every session meanwhile, and would then make a new one.
  const after = await storedPassword(db, email);
  if (before?.id !== after?.id || (!changesIt && before?.hash !== after?.hash)) {
    res.removeHeader('Set-Cookie');
    throw new Refusal('sign_in_failed', 'The password has just been changed. Sign in with the new one.');
  }
  await limits.signInByAccount.forget(account);
  return result;
}
