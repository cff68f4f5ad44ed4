import { z } from 'zod';
import { pageOf } from '../../common/paging.ts';
import { listBaselines } from '../../history/baselines.ts';
import { cursorArgument, jsonSize, presented, RESULT_BYTES, windowOf } from '../shapes.ts';
import { defineTool } from '../tool.ts';

const texts = z.array(z.string());
const scale = z.array(z.object({ value: z.string(), meaning: z.string() }));

export const getProject = defineTool({
  name: 'get_project',
  title: 'Get the project',
  scope: 'read',
  effect: 'reads',
  description: `Describes the one project that this connection belongs to: the product's intended use, users, environment, standards and glossary; the item types with their fields and counts; the link types; the baselines, newest first; and the risk scales with the acceptability matrix. Use it to answer questions about the project, or before proposing without a brief. A brief already holds what it needs from here. Lists that do not fit, such as a long glossary, continue at nextCursor.`,
  input: { cursor: cursorArgument },
  output: {
    key: z.string(),
    name: z.string(),
    sample: z.boolean(),
    cautions: texts,
    context: z.object({
      intendedUse: z.string(),
      users: z.string(),
      environment: z.string(),
      standards: texts,
      glossary: z.array(z.object({ term: z.string(), meaning: z.string() })),
    }),
    itemTypes: z.array(
      z.object({
        slug: z.string(),
        name: z.string(),
        prefix: z.string(),
        count: z.int(),
        fields: z.array(z.object({ key: z.string(), label: z.string(), choices: texts.optional() })),
      }),
    ),
    linkTypes: z.array(z.object({ slug: z.string(), from: texts, to: texts })),
    riskScales: z
      .object({ severity: scale, probability: scale, acceptable: z.record(z.string(), texts), confirmed: z.boolean() })
      .optional(),
    baselines: z.array(
      z.object({ name: z.string(), createdAt: z.string(), by: z.string(), note: z.string(), digest: z.string() }),
    ),
    glossaryTotal: z.int(),
    nextCursor: z.string().optional(),
  },
  async handler({ cursor }, { workspace: { db, graph } }) {
    const { project } = graph;
    const { key, name, sample, cautions, structure } = project;
    const { matrixConfirmed: confirmed, glossary, standards, ...statements } = project.context;
    const everyType = structure.itemTypes.map((type) => type.slug);
    const itemTypes = structure.itemTypes.map((type) => ({
      slug: type.slug,
      name: type.name,
      prefix: type.prefix,
      count: graph.inOrder(type.slug).length,
      fields: type.fields.map((field) => ({ key: field.key, label: field.label, choices: project.choicesOf(field) })),
    }));
    const linkTypes = structure.linkTypes.map(({ slug, from, to, general }) =>
      general ? { slug, from: everyType, to: everyType } : { slug, from, to },
    );
    const { risk } = structure;
    const riskScales = risk && {
      severity: risk.severity,
      probability: risk.probability,
      acceptable: risk.acceptable,
      confirmed,
    };

    const baselines = (await listBaselines(db, project.id)).map(({ name, createdAt, actorName, note, digest }) => ({
      name,
      createdAt: createdAt.toISOString(),
      by: actorName,
      note,
      digest,
    }));

    // One cursor runs through the lists, one after another.
    const entries: unknown[] = [...itemTypes, ...linkTypes, ...baselines, ...standards, ...glossary];
    const window = windowOf({ cursor, limit: entries.length });
    const { rows, paging } = presented(
      pageOf(entries, window),
      window,
      (entry) => entry,
      RESULT_BYTES - jsonSize([statements, riskScales]),
    );
    let start = -window.offset;
    function onThisPage<Entry>(list: Entry[]): Entry[] {
      const shown = list.slice(Math.max(0, -start), Math.max(0, rows.length - start));
      start += list.length;
      return shown;
    }
    return {
      key,
      name,
      sample,
      cautions,
      itemTypes: onThisPage(itemTypes),
      linkTypes: onThisPage(linkTypes),
      baselines: onThisPage(baselines),
      context: { ...statements, standards: onThisPage(standards), glossary: onThisPage(glossary) },
      riskScales,
      glossaryTotal: glossary.length,
      nextCursor: paging.nextCursor,
    };
  },
});
