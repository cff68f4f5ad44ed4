import { type Action, linkFits, type Project } from '../projects/project.ts';

/** A descriptor of each kind that the action may propose, with only the keys that it needs. */
export function exampleDescriptors(project: Project, { proposes, sourceItemType }: Action): object[] {
  const subject = '<subject number>';
  const linkTypes = proposes.links.map((slug) => project.linkType(slug));
  function linkWithSubject(other: string, otherType?: string): object[] {
    const fits = (from?: string, to?: string) =>
      linkTypes.find((link) => linkFits(link, from ?? link.from[0] ?? '', to ?? link.to[0] ?? ''))?.slug;
    const [inward, outward] = [fits(otherType, sourceItemType), fits(sourceItemType, otherType)];
    if (inward) return [{ op: 'create_link', from: other, linkType: inward, to: subject }];
    return outward ? [{ op: 'create_link', from: subject, linkType: outward, to: other }] : [];
  }
  const fieldsOf = (keys: string[]) => Object.fromEntries(keys.slice(0, 2).map((key) => [key, '…']));
  const examples: object[] = [];
  const [type] = proposes.items.map((slug) => project.itemType(slug));
  if (proposes.updates) {
    const change = proposes.updateFields
      ? { fields: fieldsOf(proposes.updateFields) }
      : { description: '…', fields: { '<field>': '…' } };
    examples.push({
      op: 'update_item',
      item: proposes.updates === 'subject' ? subject : '<item number>',
      ...change,
      rationale: '…',
    });
  }
  if (type) {
    const fields = fieldsOf(type.fields.map(({ key }) => key));
    examples.push({
      op: 'create_item',
      ref: 'new-1',
      type: type.slug,
      title: '…',
      description: '…',
      fields,
      rationale: '…',
    });
    // A new item of the subject's own type stands beside it, so the example must not suggest a link between the two.
    const sibling = type.slug === sourceItemType && linkTypes[0];
    examples.push(
      ...(sibling
        ? [{ op: 'create_link', from: 'new-1', linkType: sibling.slug, to: '<item number>' }]
        : linkWithSubject('new-1', type.slug)),
    );
  }
  if (type?.slug !== sourceItemType) {
    examples.push(
      ...linkWithSubject('<existing item number>', type?.slug).map((link) => ({ ...link, rationale: '…' })),
    );
  }
  const [removable] = proposes.removeLinks;
  if (removable)
    examples.push({
      op: 'remove_link',
      from: '<item number>',
      linkType: removable,
      to: '<item number>',
      rationale: '…',
    });
  return examples;
}
