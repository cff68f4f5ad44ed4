import { listed, plural, quote } from '../common/text.ts';
import { coverFieldsOf, isCovered } from '../graph/cover.ts';
import { counts, type GraphView, type Item, isSuspect, type Link, linkText, textsOf } from '../graph/item.ts';
import { byNumber } from '../graph/number-order.ts';
import { estimateOf } from '../projects/risk.ts';
import type { Condition, Field, Rule } from '../projects/template-schema.ts';
import { isAnswer, placeholderIn } from './placeholders.ts';

/** The two rules that hold whatever the template says. */
export const SUSPECT_RULE = { id: 'suspect-link', name: 'No link is suspect' };
export const PLACEHOLDER_RULE = { id: 'placeholder', name: 'No item holds a placeholder' };

export interface Gap {
  item: Item;
  rule: string;
  message: string;
  /** An active action that closes the gap when run on `item`. */
  actionSlug?: string;
  link?: Link;
}

/** A choice is an answer whatever it reads, but free text may only stand in for one. */
const unfilled = ({ project }: GraphView, item: Item, keys: string[], fills = isAnswer): Field[] =>
  project.itemType(item.type).fields.filter(({ key, choices, scale }) => {
    const value = item.fields[key];
    return keys.includes(key) && (!value || (!choices && !scale && !fills(value)));
  });

function holds(view: GraphView, item: Item, condition: Condition, fills = isAnswer): boolean {
  const anyOf = (links: readonly Link[], type: string) =>
    links.some((link) => link.type === type && counts(view, link));
  if ('incoming' in condition) return anyOf(view.linksTo(item.id), condition.incoming);
  if ('outgoing' in condition) return anyOf(view.linksFrom(item.id), condition.outgoing);
  if ('filled' in condition) return unfilled(view, item, condition.filled, fills).length === 0;
  if ('covered' in condition)
    return coverFieldsOf(view, item).some((field) => field.key === condition.covered && isCovered(view, item, field));
  if ('not' in condition) return !holds(view, item, condition.not, fills);
  if ('any' in condition) return condition.any.some((part) => holds(view, item, part, fills));
  if ('all' in condition) return condition.all.every((part) => holds(view, item, part, fills));
  return estimateOf(view.project.structure.risk, item, condition.unacceptable)?.acceptable === false;
}

/** Text that only stands in for an answer never switches a rule off, so `when` is read both ways. */
export const applies = (view: GraphView, item: Item, { type, when }: Rule): boolean =>
  type === item.type && (!when || holds(view, item, when) || holds(view, item, when, Boolean));

function messageOf(view: GraphView, item: Item, { message, require }: Rule): string {
  if (!('filled' in require) || require.filled.length < 2) return message;
  return `${message} Missing: ${listed(unfilled(view, item, require.filled).map(({ label }) => label))}.`;
}

/** An item's gaps. A suspect link is a gap of the item that changed, since that is where its action runs. */
export function gapsOf(view: GraphView, item: Item): Gap[] {
  if (item.archived) return [];
  const { project } = view;
  const { fixes } = project.itemType(item.type);
  const gaps: Gap[] = [];
  for (const rule of project.structure.rules) {
    if (!applies(view, item, rule) || holds(view, item, rule.require)) continue;
    gaps.push({ item, rule: rule.id, message: messageOf(view, item, rule), actionSlug: project.runnable(rule.action) });
  }
  const placeholder = textsOf(item).map(placeholderIn).find(Boolean);
  if (placeholder) {
    const message = `Holds the placeholder ${quote(placeholder)}.`;
    gaps.push({ item, rule: PLACEHOLDER_RULE.id, message, actionSlug: project.runnable(fixes.placeholder) });
  }
  for (const link of suspectLinksTo(view, item)) {
    const message = `Changed after the link ${linkText(view, link)} was made, so that link is suspect.`;
    gaps.push({ item, rule: SUSPECT_RULE.id, message, actionSlug: project.runnable(fixes.suspect), link });
  }
  return gaps;
}

/** An item's gaps with all its suspect links as one, for where there is no room to list them. */
export function gapsInBrief(view: GraphView, item: Item): Gap[] {
  const gaps = gapsOf(view, item);
  const suspect = gaps.filter((gap) => gap.link);
  const message = `${plural(suspect.length, 'link')} to this item became suspect when it changed.`;
  return [...gaps.filter((gap) => !gap.link), ...suspect.slice(0, 1).map((gap) => ({ ...gap, message }))];
}

export const suspectLinksTo = (view: GraphView, item: Item): Link[] =>
  view
    .linksTo(item.id)
    .filter((link) => link.fingerprint !== item.fingerprint && isSuspect(view, link))
    .sort((a, b) => byNumber(view.item(a.fromId), view.item(b.fromId)) || a.type.localeCompare(b.type, 'en'));
