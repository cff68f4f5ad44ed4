import { childrenOf, coverFieldsOf, isCovered, statementAbout } from '../../graph/cover.ts';
import type { Item } from '../../graph/item.ts';
import { can } from '../../identity/principal.ts';
import { stateCover } from '../../review/edit.ts';
import { itemPath } from '../paths.ts';
import { Input } from '../ui/fields.tsx';
import { FoldedForm, Submit } from '../ui/forms.tsx';
import { ItemLink } from '../ui/item.tsx';
import { Callout } from '../ui/parts.tsx';
import { type ProjectVisit, useWorkspace } from '../visit.ts';

/** Nobody can vouch for more at a glance, and each is a row of the page. */
const MOST_CHILDREN = 200;

/** Where an item has children, lets a reviewer say that they cover it wholly. */
export function CoverStatements({ item }: { item: Item }) {
  const workspace = useWorkspace();
  const { graph, principal } = workspace;
  const open = item.archived ? [] : coverFieldsOf(graph, item).filter((field) => !isCovered(graph, item, field));
  return open.map((field) => {
    const children = childrenOf(graph, item, field).slice(0, MOST_CHILDREN);
    return (
      <>
        {item.fields[field.key] && (
          <Callout tone="warn">
            “{field.label}” does not hold: since it was recorded, this item or one that it names has changed, or is no
            longer soundly linked.
          </Callout>
        )}
        {children.length > 0 && can(principal, 'decide') && (
          <FoldedForm
            summary="Its children cover it wholly"
            action={itemPath(workspace, item, `/cover/${field.key}`)}
            class="stack panel"
            values={{ revision: item.revision, statement: statementAbout(graph, item, children) }}
          >
            <p>Say this only if meeting all of these meets every part of {item.number}:</p>
            <ul>
              {children.map((child) => (
                <li>
                  <ItemLink item={child} />
                </li>
              ))}
            </ul>
            <Input name="reason" label="Why nothing is left over" required />
            <Submit>Record that they cover it</Submit>
          </FoldedForm>
        )}
      </>
    );
  });
}

export function postCover({ workspace, form, param }: ProjectVisit): Promise<void> {
  const seen = { item: param('item'), revision: Number(form.get('revision')) };
  return stateCover(workspace, seen, param('field'), form.get('statement'), form.get('reason'));
}
