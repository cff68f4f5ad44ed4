import { Refusal } from '../../common/errors.ts';
import { fold, sha256 } from '../../common/text.ts';
import { storedPassword } from '../../identity/passwords.ts';
import type { Person } from '../../identity/people.ts';
import { callAuth } from '../auth-bridge.ts';
import type { Visit } from '../visit.ts';

/** Runs something that tests a password, counting failures against the account and attempts against the address. */
export async function counted<T>(
  { services: { limits }, req }: Visit,
  email: string,
  test: () => Promise<T>,
): Promise<T> {
  const account = sha256(fold(email));
  await limits.signInByAddress.take(String(req.ip));
  await limits.signInByAccount.take(account);
  const result = await test();
  await limits.signInByAccount.forget(account);
  return result;
}

/** A test takes long enough for a change of password to end every session meanwhile, and would then make a new one. */
async function underOnePassword<T>(
  { services: { db }, res }: Visit,
  email: string,
  test: () => Promise<T>,
): Promise<T> {
  const before = await storedPassword(db, email);
  const result = await test();
  if ((await storedPassword(db, email))?.hash === before?.hash) return result;
  res.removeHeader('Set-Cookie');
  throw new Refusal('sign_in_failed', 'The password has just been changed. Sign in with the new one.');
}

export const passwordAttempt = <T>(visit: Visit, email: string, test: () => Promise<T>): Promise<T> =>
  counted(visit, email, () => underOnePassword(visit, email, test));

/** Checks the posted code, from the person's app or among their backup codes. Each works once. */
export async function codeAttempt(visit: Visit, { id, email }: Person, { backupCodes = true } = {}): Promise<void> {
  const { limits } = visit.services;
  const code = visit.form.get('code').replace(/\s/g, '');
  const path = /^\d{6}$/.test(code) || !backupCodes ? '/two-factor/verify-totp' : '/two-factor/verify-backup-code';
  const use = sha256(`${id} ${code}`);
  await limits.signInByAddress.take(String(visit.req.ip));
  await limits.codeUses.take(use).catch((error: unknown) => {
    const spent = new Refusal('sign_in_failed', 'That code has been used. Wait for your app to show the next one.');
    throw error instanceof Refusal ? spent : error;
  });
  await underOnePassword(visit, email, () => callAuth(visit, path, { code })).catch(async (error: unknown) => {
    await limits.codeUses.forget(use);
    throw error;
  });
}
