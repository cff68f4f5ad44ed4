import { parseCookie } from 'cookie';
import { seal, unseal } from '../identity/secrets.ts';
import type { Call, Visit } from './visit.ts';

const attributes = ({ services }: Call) =>
  ({ httpOnly: true, sameSite: 'lax', secure: services.publicUrl.startsWith('https:') }) as const;

const named = (name: string) => `tracegate.${name}`;
const readCookie = ({ req }: Call, name: string) => parseCookie(req.headers.cookie ?? '')[named(name)];

/** Leaves a value for a later request of this browser. */
export function leaveCookie(call: Call, name: string, value: string, seconds: number, httpOnly = true): void {
  call.res.cookie(named(name), value, { ...attributes(call), httpOnly, maxAge: seconds * 1000 });
}

/** Reads such a value, once. */
export function takeCookie(call: Call, name: string): string | undefined {
  const value = readCookie(call, name);
  if (value !== undefined) call.res.clearCookie(named(name), attributes(call));
  return value;
}

const sealOf = ({ services, person }: Visit) => `${services.cookieSecret} ${person?.id}`;

/** Leaves a value that opens only while the same person is signed in. */
export async function leaveSealed(visit: Visit, name: string, value: object, seconds: number): Promise<void> {
  leaveCookie(visit, name, await seal(sealOf(visit), value, seconds), seconds);
}

export async function readSealed<T>(visit: Visit, name: string, { once = false } = {}): Promise<T | undefined> {
  const sealed = (once ? takeCookie : readCookie)(visit, name);
  return sealed ? unseal<T>(sealOf(visit), sealed) : undefined;
}
