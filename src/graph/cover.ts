// A person's statement that an item's children cover it wholly. It names them, so it lapses when one of them goes.
import { fold } from '../common/text.ts';
import type { Field } from '../projects/template-schema.ts';
import { counts, type GraphView, type Item, isSuspect, type Link } from './item.ts';
import { byNumber } from './number-order.ts';

const childLinks = (view: GraphView, item: Item, { coveredVia }: Field): Link[] =>
  view.linksTo(item.id).filter((link) => link.type === coveredVia && counts(view, link));

/** The items that the statement in `field` could name. */
export const childrenOf = (view: GraphView, item: Item, field: Field): Item[] =>
  childLinks(view, item, field)
    .map((link) => view.item(link.fromId))
    .sort(byNumber);

export const statementNaming = (numbers: string[]): string => numbers.join('\n');

/** Whether `field` names children, and each is still current and linked against the item's present text. */
export function isCovered(view: GraphView, item: Item, field: Field): boolean {
  const statement = item.fields[field.key];
  if (!statement) return false;
  const sound = childLinks(view, item, field).filter((link) => !isSuspect(view, link));
  const numbers = new Set(sound.map((link) => fold(view.item(link.fromId).number)));
  const isChild = (number: string) => numbers.has(fold(number));
  return statement.split(/\n+/).every((line) => isChild(line) || line.split(/[,;]/).every(isChild));
}

export const coverFieldsOf = (view: GraphView, item: Item): Field[] =>
  view.project.itemType(item.type).fields.filter((field) => field.coveredVia);
