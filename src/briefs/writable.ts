import type { Action, Project } from '../projects/project.ts';
import type { ItemType } from '../projects/template-schema.ts';

/** A type without the fields that only a person can fill. */
const forAModel = (type: ItemType): ItemType => ({ ...type, fields: type.fields.filter((field) => !field.coveredVia) });

export const creatableTypes = (project: Project, { proposes }: Action): ItemType[] =>
  proposes.items.map((slug) => forAModel(project.itemType(slug)));

/** The item types that the action may edit, each with the fields that it may change. */
export function editableTypes(
  project: Project,
  { proposes: { updates, updateFields }, sourceItemType }: Action,
): ItemType[] {
  const dependents = project.structure.linkTypes
    .filter((link) => link.to.includes(sourceItemType))
    .flatMap((link) => link.from);
  const slugs = updates === 'subject' ? [sourceItemType] : updates ? dependents : [];
  return project.structure.itemTypes
    .filter(({ slug }) => slugs.includes(slug))
    .map(forAModel)
    .map((type) => ({ ...type, fields: type.fields.filter(({ key }) => updateFields?.includes(key) ?? true) }));
}

export const writableTypes = (project: Project, action: Action): ItemType[] => [
  ...creatableTypes(project, action),
  ...editableTypes(project, action).filter(({ slug }) => !action.proposes.items.includes(slug)),
];
