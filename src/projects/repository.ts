import { and, desc, eq, lt, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import type { Page, Window } from '../common/paging.ts';
import { fold, listed, quote } from '../common/text.ts';
import { type Database, prepared } from '../db/database.ts';
import { actionVersions, projects } from '../db/schema/projects.ts';
import { type Action, inTypeOrder, Project, type ProjectRecord } from './project.ts';
import type { ActionDefinition } from './template-schema.ts';

const byId = eq(projects.id, sql.placeholder('id'));
const stamps = { counter: projects.counter, configStamp: projects.configStamp };

const selectStamps = prepared((orm) => orm.select(stamps).from(projects).where(byId).prepare('project_stamps'));
const selectLocked = prepared((orm) =>
  orm.select(stamps).from(projects).where(byId).for('no key update').prepare('project_lock'),
);

function only<Row>([row]: Row[]): Row {
  if (!row) throw new Error('Projects are never deleted, yet one is missing');
  return row;
}

export const readStamps = async (db: Database, id: string) => only(await selectStamps(db).execute({ id }));

/** Takes the project's row lock until the open transaction ends. */
export const lockProject = async (db: Database, id: string) => only(await selectLocked(db).execute({ id }));

export async function loadProject(db: Database, id: string): Promise<Project> {
  const record = only(await db.orm.select().from(projects).where(eq(projects.id, id))) as ProjectRecord;
  const latest = await db.orm
    .selectDistinctOn([actionVersions.slug])
    .from(actionVersions)
    .where(eq(actionVersions.projectId, id))
    .orderBy(actionVersions.slug, desc(actionVersions.version));
  const actions = latest.map(toAction).filter((action) => !('retired' in action));
  return new Project(record, inTypeOrder(record.structure, actions));
}

const toAction = (row: typeof actionVersions.$inferSelect): Action => ({
  ...(row.definition as ActionDefinition),
  version: row.version,
});

export const listProjects = (db: Database) =>
  db.orm
    .select({ id: projects.id, key: projects.key, name: projects.name, counter: projects.counter })
    .from(projects)
    .orderBy(projects.key);

export async function projectByKey(db: Database, key: string) {
  const all = await listProjects(db);
  const project = all.find((each) => each.key === fold(key));
  if (project) return project;
  const known = listed(all.map((each) => each.key));
  throw new Refusal(
    'not_found',
    `There is no project ${quote(key)}. The projects are: ${known}. "tracegate project create" makes one.`,
  );
}

/** The projects that last took over an earlier version of the default template. */
export async function projectsBasedBefore(db: Database, version: number): Promise<string[]> {
  const rows = await db.orm.select({ id: projects.id }).from(projects).where(lt(projects.baseVersion, version));
  return rows.map(({ id }) => id);
}

export async function readBaseVersion(db: Database, id: string): Promise<number> {
  return only(await db.orm.select({ version: projects.baseVersion }).from(projects).where(eq(projects.id, id))).version;
}

export async function saveBaseVersion(db: Database, id: string, baseVersion: number): Promise<void> {
  await db.orm.update(projects).set({ baseVersion }).where(eq(projects.id, id));
}

export async function insertProject(
  db: Database,
  record: Omit<ProjectRecord, 'configStamp'>,
  baseVersion: number,
): Promise<boolean> {
  const inserted = await db.orm
    .insert(projects)
    .values({ ...record, baseVersion })
    .onConflictDoNothing()
    .returning({ id: projects.id });
  return inserted.length > 0;
}

type Configuration = Partial<Pick<ProjectRecord, 'name' | 'structure' | 'context'>>;

export async function advanceCounter(db: Database, id: string, configuration?: Configuration): Promise<void> {
  const next = sql`${projects.counter} + 1`;
  const changes = configuration && { ...configuration, configStamp: next };
  await db.orm
    .update(projects)
    .set({ counter: next, ...changes })
    .where(eq(projects.id, id));
}

const ofAction = (projectId: string, slug: string) =>
  and(eq(actionVersions.projectId, projectId), eq(actionVersions.slug, slug));

export async function insertActionVersion(
  db: Database,
  projectId: string,
  definition: ActionDefinition,
  actorName: string,
  createdAt: Date,
) {
  const { slug } = definition;
  const version = sql`(select coalesce(max(version), 0) + 1 from ${actionVersions} where ${ofAction(projectId, slug)})`;
  await db.orm.insert(actionVersions).values({ projectId, slug, version, definition, actorName, createdAt });
}

export type ActionVersion = Action & { actorName: string; createdAt: Date };

export async function actionHistory(
  db: Database,
  projectId: string,
  slug: string,
  window: Window,
): Promise<Page<ActionVersion>> {
  const rows = await db.orm
    .select()
    .from(actionVersions)
    .where(ofAction(projectId, slug))
    .orderBy(desc(actionVersions.version))
    .offset(window.offset)
    .limit(window.limit);
  return {
    rows: rows.map((row) => ({ ...toAction(row), actorName: row.actorName, createdAt: row.createdAt })),
    total: await db.orm.$count(actionVersions, ofAction(projectId, slug)),
  };
}

/** The action as it stood at `version`, which is what a brief made then must be judged by. */
export async function actionAt(db: Database, project: Project, slug: string, version: number): Promise<Action> {
  const current = project.actions.find((action) => action.slug === slug && action.version === version);
  if (current) return current;
  const where = and(ofAction(project.id, slug), eq(actionVersions.version, version));
  const [row] = await db.orm.select().from(actionVersions).where(where);
  if (row) return toAction(row);
  throw new Refusal('action_not_configured', `This project has no version ${version} of an action ${quote(slug)}.`);
}
