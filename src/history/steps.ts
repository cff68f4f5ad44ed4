// Folds a stretch of the audit record into where each thing started and where it ended.
import type { AuditEntry } from '../audit/append.ts';
import { readChain } from '../audit/entries.ts';
import { kindOf } from '../audit/events.ts';
import type { Database } from '../db/database.ts';
import type { AuditedItem, AuditedLink } from '../graph/audited.ts';
import { linkKey } from '../graph/item.ts';
import type { AuditedConfiguration } from '../projects/configure.ts';
import type { ActionDefinition } from '../projects/template-schema.ts';

/** Null where the thing did not exist. */
export interface Step<State> {
  subject: string;
  before: State | null;
  after: State | null;
  /** How many entries it took, and the last of them. */
  count: number;
  lastSeq: number;
}

export interface Steps {
  /** By id, by `linkKey` and by slug. The configuration has at most one. */
  items: Map<string, Step<AuditedItem>>;
  links: Map<string, Step<AuditedLink>>;
  actions: Map<string, Step<ActionDefinition & { retired?: true }>>;
  configuration: Map<string, Step<AuditedConfiguration>>;
}

function take<State>(steps: Map<string, Step<State>>, key: string, { subject, before, after, seq }: AuditEntry): void {
  const step = steps.get(key) ?? { subject, before: before as State | null, after: null, count: 0, lastSeq: seq };
  steps.set(key, Object.assign(step, { after: after as State | null, count: step.count + 1, lastSeq: seq }));
}

/** It costs by the entries in the stretch, whatever the size of the project. */
export async function stepsBetween(
  db: Database,
  projectId: string,
  afterSeq: number,
  lastSeq?: number,
): Promise<Steps> {
  const steps: Steps = { items: new Map(), links: new Map(), actions: new Map(), configuration: new Map() };
  for await (const entries of readChain(db, projectId, { afterSeq, lastSeq })) {
    for (const entry of entries) {
      const [kind, state] = [kindOf(entry.event), entry.after ?? entry.before];
      if (kind === 'item') take(steps.items, (state as AuditedItem).id, entry);
      else if (kind === 'link') take(steps.links, linkKey(state as AuditedLink), entry);
      else if (kind === 'action') take(steps.actions, entry.subject, entry);
      else if (kind === 'project') take(steps.configuration, '', entry);
    }
  }
  return steps;
}
