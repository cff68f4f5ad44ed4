import { parseCookie } from 'cookie';
import type { Visit } from './visit.ts';

type Exchange = Pick<Visit, 'req' | 'res' | 'services'>;

const attributes = ({ services }: Exchange) =>
  ({ httpOnly: true, sameSite: 'lax', secure: services.publicUrl.startsWith('https:') }) as const;

/** Leaves a value for a later request of this browser. */
export function leaveCookie(exchange: Exchange, name: string, value: string, seconds: number): void {
  exchange.res.cookie(`tracegate.${name}`, value, { ...attributes(exchange), maxAge: seconds * 1000 });
}

/** Reads such a value, once. */
export function takeCookie(exchange: Exchange, name: string): string | undefined {
  const value = parseCookie(exchange.req.headers.cookie ?? '')[`tracegate.${name}`];
  if (value !== undefined) exchange.res.clearCookie(`tracegate.${name}`, attributes(exchange));
  return value;
}
