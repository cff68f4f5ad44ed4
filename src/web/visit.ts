import type { Request, Response } from 'express';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Refusal } from '../common/errors.ts';
import type { Window } from '../common/paging.ts';
import type { Workspace } from '../graph/workspace.ts';
import type { Person } from '../identity/people.ts';
import type { Services } from '../operations/services.ts';

/** A query string or a posted form, in which anything absent reads as empty. */
export class Values {
  constructor(readonly params: URLSearchParams) {}

  get(name: string): string {
    return (this.params.get(name) ?? '').replaceAll('\r\n', '\n');
  }

  has(name: string): boolean {
    return this.params.has(name);
  }

  all(name: string): string[] {
    return this.params.getAll(name);
  }

  /** The values whose names begin with `prefix`, by the rest of their names. */
  under(prefix: string): Record<string, string> {
    const names = [...this.params.keys()].filter((name) => name.startsWith(prefix));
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
  /** Why the posted form was refused, while its page is shown again. */
  refusal?: Refusal;
}

export type PersonVisit = Visit & { person: Person };
export type ProjectVisit = PersonVisit & { workspace: Workspace };

export const VisitContext = createContext<Visit | undefined>(undefined);

export const useVisit = (): Visit => useContext(VisitContext) as Visit;
export const useWorkspace = (): Workspace => (useVisit() as ProjectVisit).workspace;
