// A project admin's changes to the context, the risk matrix, the actions and the template.
import { z } from 'zod';
import { canonicalJson } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import { addTo } from '../common/lists.ts';
import { listed, quote } from '../common/text.ts';
import { parse } from '../common/validation.ts';
import type { Graph } from '../graph/graph.ts';
import { linkText } from '../graph/item.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { projectName, type Reconfiguration, reconfigure } from '../projects/configure.ts';
import { linkFits, Project } from '../projects/project.ts';
import { checkTemplate } from '../projects/template.ts';
import { actionSchema, contextSchema, type Template } from '../projects/template-schema.ts';

/** What the template would leave without a home, grouped by cause. */
function orphans(graph: Graph, { actions: _actions, ...model }: Template): string[] {
  const next = new Project({ ...graph.project, model }, []);
  const causes = new Map<string, string[]>();
  const note = (cause: string, what: string) => addTo(causes, cause, what);
  for (const item of graph.items()) {
    const type = model.itemTypes.find(({ slug }) => slug === item.type);
    if (!type) note(`the item type ${item.type}`, item.number);
    for (const [key, value] of type ? Object.entries(item.fields) : []) {
      const field = type?.fields.find((each) => each.key === key);
      if (!field) note(`the ${item.type} field ${key}`, item.number);
      else if (next.fieldValue(field, value) !== value) note(`the ${key} value ${quote(value)}`, item.number);
    }
  }
  for (const link of graph.links()) {
    const type = model.linkTypes.find(({ slug }) => slug === link.type);
    const [from, to] = [graph.item(link.fromId).type, graph.item(link.toId).type];
    if (!type || !linkFits(type, from, to)) note(`${link.type} links from ${from} to ${to}`, linkText(graph, link));
  }
  return [...causes].map(([cause, names]) => `${cause}, used by ${listed(names.sort(), 10)}`);
}

function configure(workspace: Workspace, change: (project: Project) => Reconfiguration): Promise<void> {
  const { db, graphs, principal } = workspace;
  requirePermission(principal, 'configure');
  return graphs.locked(principal.projectId, async (graph) => {
    const wanted = change(graph.project);
    const template = wanted.template && checkTemplate(wanted.template);
    const reshaped =
      template &&
      canonicalJson([template.itemTypes, template.linkTypes, template.risk]) !==
        canonicalJson([graph.project.model.itemTypes, graph.project.model.linkTypes, graph.project.model.risk]);
    const lost = reshaped ? orphans(graph, template) : [];
    if (lost.length)
      throw new Refusal(
        'conflict',
        `This template would orphan stored data, so nothing was changed. It drops:\n${lost.slice(0, 20).join('\n')}`,
      );
    await reconfigure(db, graph.project, principal, { ...wanted, template });
  });
}

function refuseStale(seen: number, present: number, what: string): void {
  if (seen !== present)
    throw new Refusal(
      'outdated',
      `Someone else changed ${what} while this page was open, so nothing was saved. Your text is kept below; saving again replaces theirs.`,
    );
}

export const saveContext = (workspace: Workspace, seenStamp: number, name: string, context: object): Promise<void> =>
  configure(workspace, (project) => {
    refuseStale(seenStamp, project.configStamp, 'the settings');
    return {
      ...parse(z.object({ name: projectName }), { name }),
      context: parse(contextSchema, { ...project.context, ...context }),
    };
  });

/** Saves which cells are acceptable, and with that confirms the matrix. */
export const confirmMatrix = (
  workspace: Workspace,
  seenStamp: number,
  acceptable: Record<string, string[]>,
): Promise<void> =>
  configure(workspace, ({ template, context, configStamp }) => {
    refuseStale(seenStamp, configStamp, 'the settings');
    if (!template.risk) throw new Refusal('not_found', 'The template defines no risk matrix.');
    return {
      template: { ...template, risk: { ...template.risk, acceptable } },
      context: { ...context, matrixConfirmed: true },
    };
  });

export const replaceTemplate = (workspace: Workspace, template: Template): Promise<void> =>
  configure(workspace, ({ model, context }) => {
    const sameMatrix = canonicalJson(model.risk) === canonicalJson(template.risk);
    return { template, context: { ...context, matrixConfirmed: context.matrixConfirmed && sameMatrix } };
  });

/** Adds an action, or with `seenVersion` makes a new version of one. */
export const saveAction = (workspace: Workspace, given: unknown, seenVersion?: number): Promise<void> =>
  configure(workspace, ({ template, actions }) => {
    const action = parse(actionSchema, given);
    const present = actions.find(({ slug }) => slug === action.slug);
    if (present && seenVersion === undefined)
      throw new Refusal('already_exists', `There is an action ${action.slug} already. Choose another slug.`);
    refuseStale(seenVersion ?? 0, present?.version ?? 0, 'this action');
    return {
      template: { ...template, actions: [...template.actions.filter(({ slug }) => slug !== action.slug), action] },
    };
  });
