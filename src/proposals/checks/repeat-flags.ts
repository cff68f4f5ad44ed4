import { canonicalJson } from '../../audit/append.ts';
import { clip, quote } from '../../common/text.ts';
import { labelOf } from '../../graph/item.ts';
import { type RelevanceIndex, relevanceIn } from '../../search/relevance-index.ts';
import { cosine, type Vector } from '../../search/vector.ts';
import type { Flag } from '../batch.ts';
import { type Descriptor, isLink, type NewItem, proposedContent, referencesOf } from '../descriptor.ts';
import type { Planner } from '../planner.ts';
import type { Precedent } from '../precedents.ts';

/** The cosine from which two texts count as saying the same thing. */
const NEAR = 0.75;

type Text = Parameters<RelevanceIndex['vectorOf']>[0];

const withoutRationale = ({ rationale: _rationale, ...change }: Descriptor) => canonicalJson(change);

/** Makes the check for one batch. Each draft is also compared with the drafts checked before it. */
export function repeatCheck(planner: Planner, precedents: Precedent[]) {
  const { graph } = planner;
  const index = relevanceIn(graph);
  const vectors = new Map<object, Vector[]>();
  const earlier: { position: number; draft: NewItem }[] = [];

  /** The whole text and the statement alone, since a twin often differs in its title or has more fields filled. */
  function viewsOf(key: object, text: Text): Vector[] {
    const statement = { title: '', description: text.description || text.title, fields: {} };
    const views = vectors.get(key) ?? [index.vectorOf(text), index.vectorOf(statement)];
    vectors.set(key, views);
    return views;
  }
  const draftViews = (draft: NewItem) => viewsOf(draft, proposedContent(draft));
  const near = (a: Vector[], b: Vector[]) => a.some((view, at) => cosine(view, b[at] as Vector) >= NEAR);

  function repeats(descriptor: Descriptor, other: Descriptor): boolean {
    if (descriptor.op !== other.op) return false;
    if (descriptor.op === 'create_item' && other.op === 'create_item') {
      return descriptor.type === other.type && near(draftViews(descriptor), draftViews(other));
    }
    if (isLink(descriptor) && referencesOf(descriptor).some((end) => planner.isRef(end))) return false;
    return withoutRationale(descriptor) === withoutRationale(other);
  }

  function existingTwin(draft: NewItem): Flag | undefined {
    const views = draftViews(draft);
    const twin = views
      .flatMap((view) => index.nearest(view, [draft.type], 3, 4000))
      // The parts of a split resemble the text that the same batch rewrites.
      .filter(({ item }) => !planner.plan.itemChanges.has(item.id))
      .find(({ item }) => near(views, viewsOf(item, item)))?.item;
    return (
      twin && {
        code: 'duplicate',
        message: `Very close to ${twin.number} (${quote(labelOf(twin))}). Link that item instead, or make the difference plain.`,
      }
    );
  }

  return (descriptor: Descriptor, position: number): Flag[] => {
    const flags: (Flag | undefined)[] = [];
    const [pending, dismissed] = (['pending', 'dismissed'] as const).map((status) =>
      precedents.find((other) => other.status === status && repeats(descriptor, other.descriptor)),
    );
    if (descriptor.op === 'create_item') {
      const sibling = earlier.find(({ draft }) => repeats(descriptor, draft));
      flags.push(existingTwin(descriptor));
      if (sibling)
        flags.push({
          code: 'duplicate',
          message: `Very close to ${quote(labelOf(proposedContent(sibling.draft)))}, descriptor ${sibling.position} of this batch.`,
        });
      earlier.push({ position, draft: descriptor });
    }
    if (pending) {
      const what =
        pending.descriptor.op === 'create_item'
          ? `Very close to ${quote(labelOf(proposedContent(pending.descriptor)))}, which is`
          : 'The same change is';
      flags.push({ code: 'duplicate', message: `${what} pending in batch ${pending.batchId}.` });
    }
    if (dismissed) {
      const reason = dismissed.reason ? `The reason given: ${clip(dismissed.reason, 300)}` : 'No reason was given.';
      flags.push({ code: 'previously-dismissed', message: `A reviewer dismissed this before. ${reason}` });
    }
    return flags.filter((flag) => flag !== undefined);
  };
}
