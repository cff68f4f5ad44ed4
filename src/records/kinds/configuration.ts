import { eq } from 'drizzle-orm';
import { actionVersions } from '../../db/schema/projects.ts';
import { configurationValues, settingValues } from '../../history/values.ts';
import { type AuditedConfiguration, auditedConfiguration } from '../../projects/configure.ts';
import { concernsNoItem, type Fact, type RecordKind } from './kind.ts';

const projectFact = (key: string, configuration: object): Fact => ({
  key: 'project',
  name: 'the template or context',
  state: { key, ...configuration },
});

export const projectRecords: RecordKind<'project'> = {
  name: 'Template and context',
  sentences: { created: () => 'created the project', changed: () => 'changed the template or the context' },
  values: ({ before, after }) =>
    configurationValues(before as AuditedConfiguration | null, after as AuditedConfiguration),
  subjectsAbout: concernsNoItem,
  facts: ({ subject, after }) => [projectFact(subject, after as object)],
  async *stored({ design }) {
    if (design) yield [projectFact(design.project.key, auditedConfiguration(design.project))];
  },
};

const versionFact = ({
  slug,
  version,
  definition,
  actorName,
  createdAt,
}: Omit<typeof actionVersions.$inferSelect, 'projectId'>): Fact => ({
  key: `action ${slug} ${version}`,
  name: `version ${version} of the action ${slug}`,
  state: { definition, actorName, createdAt },
});

export const actionRecords: RecordKind<'action'> = {
  name: 'Actions',
  sentences: {
    created: ({ subject }) => `added the action ${subject}`,
    changed: ({ subject, after }) => `${'retired' in (after as object) ? 'retired' : 'changed'} the action ${subject}`,
  },
  values: ({ before, after }) => settingValues(before as object | null, after as object),
  subjectsAbout: concernsNoItem,
  facts: ({ subject, after, actorName, at }, nth) => [
    versionFact({ slug: subject, version: nth(), definition: after, actorName, createdAt: at }),
  ],
  async *stored({ db, chain, design }) {
    if (design)
      yield (await db.orm.select().from(actionVersions).where(eq(actionVersions.projectId, chain))).map(versionFact);
  },
};
