// The project as it stood after a change: the present, with every later entry of the audit record taken back.
import { LRUCache } from 'lru-cache';
import type { ChangeRow } from '../audit/changes.ts';
import { Graph } from '../graph/graph.ts';
import { type Item, type Link, linkKey } from '../graph/item.ts';
import { removedLinks } from '../graph/repository.ts';
import type { Storage } from '../graph/workspace.ts';
import { inTypeOrder, Project } from '../projects/project.ts';
import { type Steps, stepsBetween } from './steps.ts';

/** No project's counter reaches it, so a plan over a past graph can never be applied. */
const PAST = Number.MAX_SAFE_INTEGER;

function projectBefore(present: Project, { configuration, actions }: Steps): Project {
  const {
    name = present.name,
    model: structure = present.structure,
    context = present.context,
  } = configuration.get('')?.before ?? {};
  const untouched = present.actions.filter(({ slug }) => !actions.has(slug));
  const earlier = [...actions].flatMap(([slug, { before, count }]) => {
    const latest = present.actions.find((action) => action.slug === slug)?.version;
    return before ? { ...before, version: Math.max(1, (latest ?? 0) - count) } : [];
  });
  return new Project({ ...present, name, structure, context }, inTypeOrder(structure, [...untouched, ...earlier]));
}

async function rebuild({ db, graphs }: Storage, { projectId, lastSeq }: ChangeRow): Promise<Graph> {
  const live = await graphs.latest(projectId);
  // Copied before the record is read, so that whatever changes meanwhile is among what is taken back.
  const items = new Map<string, Item>([...live.items()].map((item) => [item.id, item]));
  const links = [...live.links()].map((link) => ({ ...link }));
  const present = live.project;
  const later = await stepsBetween(db, projectId, lastSeq);

  for (const [id, { before }] of later.items) {
    if (before) items.set(id, { importedRevision: null, origin: items.get(id)?.origin ?? null, ...before });
    else items.delete(id);
  }
  // What names a link in another tool is not in the record, but stays in the link's row.
  const origins = await removedLinks(db, projectId);
  for (const link of links) if (link.origin) origins.set(linkKey(link), link.origin);
  const restored = [...later.links].flatMap(([key, { before }]): Link | [] =>
    before ? { origin: origins.get(key) ?? null, rationale: null, ...before } : [],
  );
  const untouched = later.links.size ? links.filter((link) => !later.links.has(linkKey(link))) : links;
  const project = projectBefore(present, later);
  const graph = new Graph(project);
  graph.absorb({
    counter: PAST,
    project,
    items: [...items.values()],
    links: [...untouched, ...restored],
    removedLinks: [],
  });
  return graph;
}

/** The past never changes, so someone who browses a baseline pays for it once. */
const recent = new LRUCache<string, Promise<Graph>>({
  max: 3,
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

/** A read-only graph, which coverage, matrices and exports take in place of the live one. */
export function graphAt(storage: Storage, change: ChangeRow): Promise<Graph> {
  const key = `${change.projectId} ${change.number} ${change.at.getTime()}`;
  const graph = recent.get(key) ?? rebuild(storage, change);
  recent.set(key, graph);
  graph.catch(() => recent.delete(key));
  return graph;
}
