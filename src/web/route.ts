import type { VNode } from 'preact';
import type { Permission } from '../identity/principal.ts';
import type { PersonVisit, ProjectVisit, Visit } from './visit.ts';

/** Something to copy, which the next page shows once. */
export interface Secret {
  label: string;
  text: string;
  advice: string;
}

export interface Redirect {
  redirect: string;
  notice?: string;
  secret?: Secret;
}

/** A page, a redirect, or nothing if the handler has answered by itself. */
export type Reply = VNode | Redirect | undefined;

/** Who may use a route. A permission means a member of the project in the path who has it. */
export type Access = 'anyone' | 'signed-in' | 'instance-admin' | Permission;

type VisitOf<A extends Access> = A extends 'anyone' ? Visit : A extends Permission ? ProjectVisit : PersonVisit;
type Handler<A extends Access, R = Reply> = (visit: VisitOf<A>) => R | Promise<R>;

export interface Route {
  method: 'get' | 'post';
  path: string;
  access: Access;
  handle: Handler<'anyone'>;
  /** The page to show when the post is refused, with the reason and everything that was typed. */
  again?: Handler<'anyone'>;
}

export const get = <A extends Access>(path: string, access: A, handle: Handler<A>): Route =>
  ({ method: 'get', path, access, handle }) as Route;

/** A post that succeeds always leads on to a page, so that reloading or going back sends nothing again. */
export const post = <A extends Access>(
  path: string,
  access: A,
  handle: Handler<A, Redirect>,
  again?: Handler<A>,
): Route => ({ method: 'post', path, access, handle, again }) as Route;

export const redirect = (to: string, notice?: string): Redirect => ({ redirect: to, notice });
