// What the audit record holds of an item or a link. History is rebuilt from it, and verification compares it.
import { contentOf, type Item, type Link } from './item.ts';

export type AuditedItem = Omit<Item, 'importedRevision' | 'origin'>;
export type AuditedLink = Omit<Link, 'origin' | 'rationale'> & { rationale?: string };

export function auditedItem(item: AuditedItem): AuditedItem {
  const { id, number, type, revision, fingerprint } = item;
  return { id, number, type, revision, fingerprint, ...contentOf(item) };
}

export const auditedLink = ({ fromId, type, toId, fingerprint, toRevision, rationale }: Link): AuditedLink => ({
  fromId,
  type,
  toId,
  fingerprint,
  toRevision,
  ...(rationale && { rationale }),
});
