import type { Edit } from '../../graph/content.ts';
import type { Content } from '../../graph/item.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import { changesIn } from '../form/typed.ts';
import { Input, Select, TextArea } from '../ui/fields.tsx';
import { useWorkspace, type Values } from '../visit.ts';

interface Props {
  type: ItemType;
  content: Omit<Content, 'archived'>;
  /** Put before every name, where a form holds several items. */
  prefix?: string;
}

export function ItemFields({ type, content, prefix = '' }: Props) {
  const { project } = useWorkspace().graph;
  // An input would silently join the lines of a title that has several.
  const Title = content.title.includes('\n') ? TextArea : Input;
  // A statement of cover is made on the item's page, beside the children. Here it can be corrected or withdrawn.
  const fields = type.fields.filter(({ key, coveredVia }) => !coveredVia || content.fields[key]);
  return (
    <>
      <Title name={`${prefix}title`} label="Title" value={content.title} />
      <TextArea name={`${prefix}description`} label="Description" value={content.description} rows={4} />
      <div class="field-grid">
        {fields.map((field) => {
          const { key, label, hint } = field;
          const common = { name: `${prefix}field.${key}`, label, hint, value: content.fields[key] };
          const choices = project.choicesOf(field);
          return choices ? (
            <Select {...common} choices={[['', 'Not set'], ...choices]} />
          ) : (
            <TextArea {...common} rows={2} />
          );
        })}
      </div>
    </>
  );
}

const prefixed = (prefix: string, values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));

/** What the person changed in `ItemFields`, as an edit of `present`. */
export function postedEdit(form: Values, present: Props['content'], prefix = '') {
  const { title, description, fields, extra } = present;
  const changes = changesIn(
    form,
    { title, description, ...prefixed('field.', fields), ...prefixed('extra.', extra) },
    prefix,
  );
  const changed = (name: string) => (changes.has(name) ? changes.get(name) : undefined);
  return {
    title: changed('title'),
    description: changed('description'),
    fields: changes.under('field.'),
    extra: changes.under('extra.'),
  } satisfies Edit;
}
