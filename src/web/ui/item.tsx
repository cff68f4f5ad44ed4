import type { ComponentChildren } from 'preact';
import { clip } from '../../common/text.ts';
import { partsOf } from '../../graph/content.ts';
import { type Content, type Item, labelOf } from '../../graph/item.ts';
import { estimateOf, STAGES } from '../../projects/risk.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import { itemPath } from '../paths.ts';
import { useWorkspace, type Values } from '../visit.ts';
import { Marked } from './diff.tsx';
import { Input, Select, TextArea } from './forms.tsx';
import { Facts, Tag } from './parts.tsx';

export const ItemNumber = ({ item }: { item: Item }) => (
  <a class="item-number" href={itemPath(useWorkspace(), item)} title={labelOf(item)}>
    {item.number}
  </a>
);

export const ItemLink = ({ item }: { item: Item }) => (
  <>
    <a class="item-link" href={itemPath(useWorkspace(), item)}>
      <span class="item-number">{item.number}</span> <bdi>{labelOf(item)}</bdi>
    </a>
    {item.archived && (
      <>
        {' '}
        <Tag>Archived</Tag>
      </>
    )}
  </>
);

export const linkWords = (slug: string): string => slug.replaceAll('-', ' ');

export function RiskVerdicts({ item }: { item: Pick<Item, 'type' | 'fields'> }) {
  const { risk } = useWorkspace().graph.project.model;
  const verdicts = STAGES.flatMap((stage) => {
    const estimate = estimateOf(risk, item, stage);
    const label = `${stage === 'initial' ? 'Before controls' : 'After controls'}: ${estimate?.acceptable ? 'acceptable' : 'not acceptable'}`;
    return estimate ? <Tag tone={estimate.acceptable ? 'good' : 'bad'}>{label}</Tag> : [];
  });
  return verdicts.length > 0 ? <p class="row">{verdicts}</p> : null;
}

interface ContentProps {
  type: ItemType;
  content: Omit<Content, 'archived'>;
  marks?: string[];
  /** How much of each part to show. */
  most?: number;
  /** Something to add after a part, by its key. */
  after?(key: string): ComponentChildren;
}

/** An item's description, fields and extra attributes. */
export function ItemContent({ type, content, marks, most = Number.POSITIVE_INFINITY, after }: ContentProps) {
  const text = (value: string) => <Marked text={clip(value, most)} marks={marks} />;
  const parts = partsOf(type, content).filter(({ kind, value }) => kind !== 'text' && value);
  return (
    <>
      {content.description && (
        <p class="prose" dir="auto">
          {text(content.description)} {after?.('description')}
        </p>
      )}
      {parts.length > 0 && (
        <Facts
          facts={parts.map(({ key, label, kind, value }) => [
            kind === 'extra' ? `${label} (imported)` : label,
            <bdi>
              {text(value)} {kind === 'field' && after?.(key)}
            </bdi>,
          ])}
        />
      )}
      <RiskVerdicts item={{ type: type.slug, fields: content.fields }} />
    </>
  );
}

export function ItemFields({ type, content }: { type: ItemType; content: Omit<Content, 'archived'> }) {
  const { project } = useWorkspace().graph;
  // An input would silently join the lines of a title that has several.
  const Title = content.title.includes('\n') ? TextArea : Input;
  return (
    <>
      <Title name="title" label="Title" value={content.title} />
      <TextArea name="description" label="Description" value={content.description} rows={4} />
      <div class="field-grid">
        {type.fields.map((field) => {
          const common = { name: `field.${field.key}`, label: field.label, value: content.fields[field.key] };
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

/** The edit that `ItemFields` posts. */
export const postedEdit = (form: Values) => ({
  title: form.get('title'),
  description: form.get('description'),
  fields: form.under('field.'),
});
