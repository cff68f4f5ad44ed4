import { listed, quote } from '../../common/text.ts';
import { differences, partsOf } from '../../graph/content.ts';
import { type Item, linksOf, otherEnd } from '../../graph/item.ts';
import type { Project } from '../../projects/project.ts';
import type { Flag } from '../batch.ts';
import { type ItemDescriptor, proposedContent } from '../descriptor.ts';
import type { Planner } from '../planner.ts';
import type { Assignment } from '../screening.ts';
import { reordered, unsupported, valuesIn, vouchedBy } from './values.ts';

const MOST_LINKED_SOURCES = 200;

const labelledText = (project: Project, type: string, content: Parameters<typeof partsOf>[1]) =>
  partsOf(project.itemType(type), content)
    .map(({ key, value }) => `${key}: ${value.replace(/^\d+[.)] /, '')}`)
    .join('\n');

/** Makes the check for one batch, which reads each source at most once. */
export function valueCheck({ graph, plan }: Planner, assignment?: Assignment) {
  const textOf = (item: Item) => labelledText(graph.project, item.type, item);
  const inItem = new Map<Item, string[]>();
  let inBrief: Set<string> | undefined;

  function sources(item: Item): Set<string> {
    if (assignment) {
      const { text, sourceStart, sourceEnd } = assignment.brief;
      inBrief ??= vouchedBy(text.slice(sourceStart, sourceEnd));
      return inBrief;
    }
    const linked = linksOf(plan, item.id)
      .slice(0, MOST_LINKED_SOURCES)
      .flatMap((link) => graph.find(otherEnd(plan, link, item.id).id) ?? []);
    for (const each of linked) if (!inItem.has(each)) inItem.set(each, [...vouchedBy(textOf(each))]);
    return new Set(linked.flatMap((each) => inItem.get(each) ?? []));
  }

  return (descriptor: ItemDescriptor, item: Item): Flag[] => {
    const flags: Flag[] = [];
    const former = graph.find(item.id);
    const kept = vouchedBy(former ? textOf(former) : '');
    const claimed = valuesIn(labelledText(graph.project, item.type, proposedContent(descriptor))).filter(
      ({ key }) => !kept.has(key),
    );
    const marks = claimed.length ? unsupported(claimed, sources(item)) : [];
    if (marks.length) {
      const where = assignment ? 'the project text that the brief showed' : 'the linked items';
      flags.push({
        code: 'unsourced-value',
        message: `Not found in ${where}: ${listed(marks.map(quote), 8)}. Name the source, or write TBD.`,
        marks,
      });
    }
    // Part by part: a limit changed in the statement is changed, even if the old one lingers in another field.
    const changes = former ? differences(graph.project.itemType(item.type), former, item) : [];
    const swapped = changes.flatMap(({ before, after }) => reordered(valuesIn(before), valuesIn(after)));
    if (swapped.length)
      flags.push({
        code: 'changed-value',
        message: `This edit changes the places of ${listed(swapped.map(quote), 8)}. Check which limit is which.`,
      });
    const lost = changes.flatMap(({ key, before, after }) =>
      unsupported(valuesIn(before), vouchedBy(key === 'title' ? `${after}\n${item.description}` : after)),
    );
    if (lost.length) {
      const drafts = [...plan.itemChanges.values()]
        .filter((change) => !change.before)
        .map((change) => textOf(change.after));
      const moved = unsupported(valuesIn(lost.join('\n')), vouchedBy(drafts.join('\n'))).length === 0;
      const note = moved ? ' It appears in a new item of this batch.' : '';
      flags.push({
        code: 'changed-value',
        message: `This edit alters or drops ${listed([...new Set(lost)].map(quote), 8)}.${note}`,
      });
    }
    return flags;
  };
}
