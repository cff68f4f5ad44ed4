// A project admin's changes to the context, the risk matrix, the actions and the template. Each is worked out from the
// project as it stands under its lock, so that it can be merged with what others have changed.
import { z } from 'zod';
import { Refusal } from '../common/errors.ts';
import { parse } from '../common/validation.ts';
import { fitted } from '../graph/template-fit.ts';
import type { Workspace } from '../graph/workspace.ts';
import { requirePermission } from '../identity/principal.ts';
import { projectName, type Reconfiguration, reconfigure } from '../projects/configure.ts';
import type { Project } from '../projects/project.ts';
import { changesBetween } from '../projects/template-merge.ts';
import {
  actionSchema,
  contextSchema,
  type ProjectContext,
  type RiskScheme,
  type Template,
} from '../projects/template-schema.ts';

function configure(workspace: Workspace, change: (project: Project) => Reconfiguration): Promise<void> {
  const { db, graphs, principal } = workspace;
  requirePermission(principal, 'configure');
  return graphs.locked(principal.projectId, async (graph) => {
    const wanted = change(graph.project);
    const template = wanted.template && fitted(graph, wanted.template);
    await reconfigure(db, graph.project, principal, { ...wanted, template });
  });
}

export const saveContext = (
  workspace: Workspace,
  edit: (project: Project) => { name: string; context: object },
): Promise<void> =>
  configure(workspace, (project) => {
    const { name, context } = edit(project);
    return {
      ...parse(z.object({ name: projectName }), { name }),
      context: parse(contextSchema, { ...project.context, ...context }),
    };
  });

/** Saves which cells are acceptable, and with that confirms the matrix. */
export const confirmMatrix = (
  workspace: Workspace,
  edit: (risk: RiskScheme) => RiskScheme['acceptable'],
): Promise<void> =>
  configure(workspace, ({ template, context }) => {
    if (!template.risk) throw new Refusal('not_found', 'The template defines no risk matrix.');
    return {
      template: { ...template, risk: { ...template.risk, acceptable: edit(template.risk) } },
      context: { ...context, matrixConfirmed: true },
    };
  });

/** A matrix stays confirmed only while the risk section stays as it was. */
function contextUnder(template: Template, project: Project): ProjectContext {
  const moved = changesBetween(project.template, template).some(({ path }) => path[0] === 'risk');
  return { ...project.context, matrixConfirmed: project.context.matrixConfirmed && !moved };
}

export const changeTemplate = (
  workspace: Workspace,
  edit: (present: Template) => Template,
  reason: string,
): Promise<void> =>
  configure(workspace, (project) => {
    const template = edit(project.template);
    return { template, context: contextUnder(template, project), reason };
  });

/** Adds an action, or makes a new version of one. */
export const saveAction = (workspace: Workspace, edit: (project: Project) => unknown): Promise<void> =>
  configure(workspace, (project) => {
    const action = parse(actionSchema, edit(project));
    const others = project.template.actions.filter(({ slug }) => slug !== action.slug);
    return { template: { ...project.template, actions: [...others, action] } };
  });
