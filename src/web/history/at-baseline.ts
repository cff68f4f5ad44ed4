import { workspaceAt } from '../../history/workspace-at.ts';
import { PAST_PAGES } from '../paths.ts';
import type { Route } from '../route.ts';
import type { ProjectVisit } from '../visit.ts';

const PROJECT = '/p/:key';

/** The pages that can show a baseline, again under its own address. They are given its graph, and no right to write. */
export const atBaseline = (routes: Route[]): Route[] =>
  routes
    .filter(
      ({ method, access, path }) =>
        method === 'get' && access === 'read' && PAST_PAGES.test(path.slice(PROJECT.length)),
    )
    .map((route) => ({
      ...route,
      path: route.path.replace(PROJECT, `${PROJECT}/at/:baseline`),
      async handle(visit) {
        visit.workspace = await workspaceAt((visit as ProjectVisit).workspace, visit.param('baseline'));
        return route.handle(visit);
      },
    }));
