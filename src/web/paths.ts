import type { Graph } from '../graph/graph.ts';
import type { Item } from '../graph/item.ts';

type In = { graph: Graph };

export const projectPath = ({ graph }: In, rest = ''): string => `/p/${graph.project.key}${rest}`;

/** Browsers resolve a number made only of dots as a relative path, so such an item goes by its id. */
export const itemPath = (within: In, { number, id }: Item, rest = ''): string =>
  projectPath(within, `/items/${/^\.+$/.test(number) ? id : encodeURIComponent(number)}${rest}`);

export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A path on this site, so that a crafted link cannot send someone elsewhere after signing in. */
export const localPath = (path: string): string => (/^\/(?![/\\])[!-~]*$/.test(path) ? path : '/');
