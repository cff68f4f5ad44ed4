import type { ComponentChildren } from 'preact';
import { clip } from '../../common/text.ts';
import { partsOf } from '../../graph/content.ts';
import { type Content, type Item, labelOf } from '../../graph/item.ts';
import { type Estimate, estimateOf, STAGE_NAMES, STAGES, verdictOf } from '../../projects/risk.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import { itemPath } from '../paths.ts';
import { useWorkspace } from '../visit.ts';
import { Marked } from './diff.tsx';

import { count, Facts, Tag } from './parts.tsx';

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

export const Verdict = ({ estimate, prefix }: { estimate?: Estimate; prefix?: string }) => (
  <Tag tone={estimate ? (estimate.acceptable ? 'good' : 'bad') : 'warn'}>
    {prefix ? `${prefix}: ${verdictOf(estimate).toLowerCase()}` : verdictOf(estimate)}
  </Tag>
);

export function RiskVerdicts({ item }: { item: Pick<Item, 'type' | 'fields'> }) {
  const { risk } = useWorkspace().graph.project.structure;
  const verdicts = STAGES.flatMap((stage) => {
    const estimate = estimateOf(risk, item, stage);
    return estimate ? <Verdict estimate={estimate} prefix={STAGE_NAMES[stage]} /> : [];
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
  const text = (value: string) => (
    <>
      <Marked text={clip(value, most)} marks={marks} />
      {value.length > most && (
        <>
          {' '}
          <Tag>Shortened: the item's page has all {count(value.length)} characters</Tag>
        </>
      )}
    </>
  );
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
