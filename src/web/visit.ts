import type { Request, Response } from 'express';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Refusal } from '../common/errors.ts';
import { addTo } from '../common/lists.ts';
import type { Window } from '../common/paging.ts';
import type { Workspace } from '../graph/workspace.ts';
import type { Person } from '../identity/people.ts';
import type { Services } from '../server/services.ts';
import type { Secret } from './route.ts';

/** A query string or a posted form, in which anything absent reads as empty. */
export class Values {
  readonly #byName = new Map<string, string[]>();

  constructor(readonly params: URLSearchParams) {
    for (const [name, value] of params) addTo(this.#byName, name, value);
  }

  static of(record: Record<string, string | readonly string[]>): Values {
    const values = new Values(new URLSearchParams());
    for (const [name, value] of Object.entries(record)) values.#byName.set(name, [value].flat());
    return values;
  }

  get(name: string): string {
    return (this.all(name)[0] ?? '').replaceAll('\r\n', '\n');
  }

  has(name: string): boolean {
    return this.#byName.has(name);
  }

  all(name: string): string[] {
    return this.#byName.get(name) ?? [];
  }

  names(): string[] {
    return [...this.#byName.keys()];
  }

  /** The values whose names begin with `prefix`, by the rest of their names. */
  under(prefix: string): Record<string, string> {
    const names = this.names().filter((name) => name.startsWith(prefix));
    return Object.fromEntries(names.map((name) => [name.slice(prefix.length), this.get(name)]));
  }

  lines(name: string): string[] {
    return this.get(name)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  }

  /** The stretch of a list that the page number in `name` asks for. */
  window(limit: number, name = 'page'): Window {
    const page = /^[1-9]\d{0,6}$/.test(this.get(name)) ? Number(this.get(name)) : 1;
    return { offset: (page - 1) * limit, limit };
  }
}

/** One request to the web app. */
export interface Visit {
  services: Services;
  req: Request;
  res: Response;
  query: Values;
  form: Values;
  param(name: string): string;
  person?: Person;
  workspace?: Workspace;
  /** What the previous request did. */
  notice?: string;
  secret?: Secret;
  /** Why the posted form was refused, while its page is shown again. */
  refusal?: Refusal;
  /** The typed fields of a refused form that the page has found no place for. */
  homeless: Set<string>;
}

/** As much of a visit as reading and setting cookies needs. */
export type Call = Pick<Visit, 'req' | 'res' | 'services'>;
export type PersonVisit = Visit & { person: Person };
export type ProjectVisit = PersonVisit & { workspace: Workspace };

export const VisitContext = createContext<Visit | undefined>(undefined);

export const useVisit = (): Visit => useContext(VisitContext) as Visit;
export const useWorkspace = (): Workspace => (useVisit() as ProjectVisit).workspace;
