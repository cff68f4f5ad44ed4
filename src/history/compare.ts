// The net difference between two points: what was changed and changed back is not in it.

import { Refusal } from '../common/errors.ts';
import type { AuditedLink } from '../graph/audited.ts';
import type { Item } from '../graph/item.ts';
import { compareNumbers } from '../graph/number-order.ts';
import { MATCHES_NO_TEXT } from '../graph/plan.ts';
import type { Workspace } from '../graph/workspace.ts';
import { changeAt } from './points.ts';
import { type Step, stepsBetween } from './steps.ts';
import { configurationValues, itemValues, settingValues, type Value } from './values.ts';

export interface NetChange {
  of: 'item' | 'link' | 'configuration';
  /** An item's number, or a link or a setting in words. */
  subject: string;
  kind: 'added' | 'changed' | 'archived' | 'restored' | 'removed';
  /** The item as it was left, or a link's two ends. */
  items: Item[];
  values: Value[];
}

const kindOf = ({ before, after }: Pick<Step<unknown>, 'before' | 'after'>) =>
  before ? (after ? 'changed' : 'removed') : 'added';

export function linkValues(before: AuditedLink | null, after: AuditedLink | null): Value[] {
  const isConfirmed = before && after && before.fingerprint !== after.fingerprint;
  const against = (link: AuditedLink) =>
    link.fingerprint === MATCHES_NO_TEXT ? `none: ${MATCHES_NO_TEXT}` : link.toRevision;
  const shown = (link: AuditedLink | null) =>
    link && { rationale: link.rationale, holdsAgainstRevision: isConfirmed ? against(link) : undefined };
  return settingValues(shown(before), shown(after));
}

/** Items in number order, then links, then the configuration. */
export async function netChanges(
  { db, graphs, principal }: Workspace,
  afterSeq: number,
  lastSeq: number,
): Promise<NetChange[]> {
  const steps = await stepsBetween(db, principal.projectId, afterSeq, lastSeq);
  const graph = await graphs.latest(principal.projectId);
  const bySubject = (a: NetChange, b: NetChange) => compareNumbers(a.subject, b.subject);

  const items = [...steps.items].flatMap(([id, { subject, before, after }]): NetChange | [] => {
    const item = { ...graph.item(id), ...after };
    const values = itemValues(graph.project, item.type, before, after);
    const isMoved = (before?.archived ?? false) !== after?.archived;
    const kind = isMoved ? (after?.archived ? 'archived' : 'restored') : kindOf({ before, after });
    return isMoved || values.length > 0 ? { of: 'item', subject, kind, items: [item], values } : [];
  });
  const links = [...steps.links.values()].flatMap(({ subject, before, after }): NetChange | [] => {
    const [link, values] = [before ?? after, linkValues(before, after)];
    if (!link || (before && after && values.length === 0)) return [];
    return {
      of: 'link',
      subject,
      kind: kindOf({ before, after }),
      items: [graph.item(link.fromId), graph.item(link.toId)],
      values,
    };
  });
  const settings = [
    ...[...steps.configuration.values()].map(
      (step) =>
        ({
          subject: 'the template and context',
          kind: kindOf(step),
          values: configurationValues(step.before, step.after),
        }) as const,
    ),
    ...[...steps.actions].map(([slug, { before, after: last }]) => {
      const after = last?.retired ? null : last;
      return {
        subject: `the action ${slug}`,
        kind: kindOf({ before, after }),
        values: settingValues(before, after),
      } as const;
    }),
  ].flatMap((setting): NetChange | [] =>
    setting.values.length > 0 ? { of: 'configuration', items: [], ...setting } : [],
  );
  return [...items.sort(bySubject), ...links.sort(bySubject), ...settings];
}

export interface Comparison {
  since: string;
  until?: string;
  /** Only items of this type, and their links. */
  type?: string;
}

export async function compare(workspace: Workspace, { since, until = '', type }: Comparison): Promise<NetChange[]> {
  const { db, principal, graph } = workspace;
  const slug = type ? graph.project.itemType(type).slug : undefined;
  const from = await changeAt(db, principal.projectId, since, 'since');
  const to = await changeAt(db, principal.projectId, until, 'until');
  if ((from?.number ?? 0) > (to?.number ?? 0))
    throw new Refusal('invalid_input', 'The first point is later than the second. Give the earlier one as "since".');
  const cameAndWent = ({ kind, values }: NetChange) =>
    kind === 'archived' && values.some(({ before }) => before === undefined);
  const all = (await netChanges(workspace, from?.lastSeq ?? 0, to?.lastSeq ?? 0)).filter(
    (change) => !cameAndWent(change),
  );
  return slug ? all.filter(({ items }) => items.some((item) => item.type === slug)) : all;
}
