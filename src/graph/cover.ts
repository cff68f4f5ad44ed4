// A person's statement that an item's children cover it wholly. It lapses when one of them goes, or when any of
// the texts that it was made about changes.
import { fold, sha256 } from '../common/text.ts';
import type { Field } from '../projects/template-schema.ts';
import { counts, fingerprintOf, type GraphView, type Item, isSuspect, type Link } from './item.ts';
import { byNumber } from './number-order.ts';

const childLinks = (view: GraphView, item: Item, { coveredVia }: Field): Link[] =>
  view.linksTo(item.id).filter((link) => link.type === coveredVia && counts(view, link));

/** The items that the statement in `field` could name. */
export const childrenOf = (view: GraphView, item: Item, field: Field): Item[] =>
  childLinks(view, item, field)
    .map((link) => view.item(link.fromId))
    .sort(byNumber);

function sealOf(view: GraphView, items: Item[]): string {
  const fingerprints = items.map((item) => fingerprintOf(view.project.itemType(item.type), item));
  return `(texts ${sha256(fingerprints.join()).slice(0, 8)})`;
}

/** The children's numbers, one to a line, and last a digest of their texts and the item's. */
export const statementAbout = (view: GraphView, item: Item, children: Item[]): string =>
  [...children.map(({ number }) => number), sealOf(view, [item, ...children])].join('\n');

/** Whether `field` names children that are still current and soundly linked, and no text has changed since. */
export function isCovered(view: GraphView, item: Item, field: Field): boolean {
  const numbers = item.fields[field.key]?.split('\n') ?? [];
  const seal = numbers.pop();
  if (numbers.length === 0) return false;
  const sound = childLinks(view, item, field).filter((link) => !isSuspect(view, link));
  const numbered = new Map(sound.map(({ fromId }) => [fold(view.item(fromId).number), view.item(fromId)]));
  const children = numbers.flatMap((number) => numbered.get(fold(number)) ?? []);
  return children.length === numbers.length && seal === sealOf(view, [item, ...children]);
}

/** The items whose statements may be about this one. */
export const idsStatingCover = (view: GraphView, id: string): string[] =>
  view
    .linksFrom(id)
    .map(({ toId }) => view.item(toId))
    .filter((parent) => coverFieldsOf(view, parent).some(({ key }) => parent.fields[key]))
    .map((parent) => parent.id);

export const coverFieldsOf = (view: GraphView, item: Item): Field[] =>
  view.project.itemType(item.type).fields.filter((field) => field.coveredVia);
