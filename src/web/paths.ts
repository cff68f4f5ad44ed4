import type { Item } from '../graph/item.ts';
import type { Workspace } from '../graph/workspace.ts';

type In = Pick<Workspace, 'graph' | 'baseline'>;

/** The pages that can show a baseline. */
export const PAST_PAGES = /^\/(items|trace|export)\b/;

export const baselinePath = ({ graph }: In, name: string, rest: string): string =>
  `/p/${graph.project.key}/at/${encodeURIComponent(name)}${rest}`;

/** Someone who is reading a baseline stays in it, as far as there is such a page. */
export const projectPath = (within: In, rest = ''): string =>
  within.baseline && PAST_PAGES.test(rest)
    ? baselinePath(within, within.baseline.name, rest)
    : `/p/${within.graph.project.key}${rest}`;

/** Browsers resolve a number made only of dots as a relative path, so such an item goes by its id. */
export const itemPath = (within: In, { number, id }: Item, rest = ''): string =>
  projectPath(within, `/items/${/^\.+$/.test(number) ? id : encodeURIComponent(number)}${rest}`);

export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A path on this site, so that a crafted link cannot send someone elsewhere after signing in. */
export const localPath = (path: string): string => (/^\/(?![/\\])[!-~]*$/.test(path) ? path : '/');
