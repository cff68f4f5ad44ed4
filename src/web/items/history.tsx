import { listEntries } from '../../audit/entries.ts';
import type { Item } from '../../graph/item.ts';
import { aboutItem, readerOf } from '../../records/reading.ts';
import { Entry } from '../audit/entry.tsx';
import { Pager, Section, Time } from '../ui/parts.tsx';
import type { ProjectVisit } from '../visit.ts';

/** The item's edits, its links and the proposals about it, newest first. */
export async function historySection({ workspace: { db, graph, graphs, baseline }, query }: ProjectVisit, item: Item) {
  const window = query.window(10, 'history');
  // Only the present knows every link that the item has ever had.
  const present = await graphs.at(graph.project.id, 0);
  const filter = { about: await aboutItem(db, present, item), lastSeq: baseline?.lastSeq };
  const [{ rows, total }, read] = await Promise.all([
    listEntries(db, graph.project.id, filter, window),
    readerOf(db, graph),
  ]);
  return (
    <Section title="History" total={total}>
      <ol class="timeline">
        {rows.map((entry) => (
          <li>
            <p class="muted">
              <Time at={entry.at} />
            </p>
            <Entry entry={read(entry)} />
          </li>
        ))}
      </ol>
      <Pager total={total} window={window} name="history" />
    </Section>
  );
}
