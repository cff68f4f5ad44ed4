import { clip } from '../../common/text.ts';
import { type Item, isSuspect, type Link, labelOf, otherEnd } from '../../graph/item.ts';
import { itemPath } from '../paths.ts';
import { linkWords } from '../ui/item.tsx';
import { useWorkspace } from '../visit.ts';

const MOST_PER_SIDE = 7;
const [WIDTH, BOX_WIDTH, BOX_HEIGHT, ROW] = [900, 196, 42, 52];
const COLUMNS = { left: 1, middle: (WIDTH - BOX_WIDTH) / 2, right: WIDTH - BOX_WIDTH - 1 };

function Box({ item, x, y, own }: { item: Item; x: number; y: number; own?: boolean }) {
  const box = (
    <g
      class={own ? 'node own' : item.archived ? 'node archived' : 'node'}
      transform={`translate(${x} ${y - BOX_HEIGHT / 2})`}
    >
      <rect width={BOX_WIDTH} height={BOX_HEIGHT} rx="7" />
      <text x="10" y="17" class="number">
        {clip(item.number, 24)}
      </text>
      <text x="10" y="33">
        {clip(labelOf(item), 28)}
      </text>
    </g>
  );
  const href = itemPath(useWorkspace(), item);
  return own ? box : <a href={href}>{box}</a>;
}

/** What the item depends on, to its left, and what depends on it, to its right. `links` is in display order. */
export function Neighbourhood({ item, links }: { item: Item; links: readonly Link[] }) {
  const { graph } = useWorkspace();
  const [upward, downward] = [graph.linksFrom(item.id).length, graph.linksTo(item.id).length];
  const sides = [
    { total: upward, shown: links.slice(0, Math.min(upward, MOST_PER_SIDE)), x: COLUMNS.left },
    { total: downward, shown: links.slice(upward, upward + MOST_PER_SIDE), x: COLUMNS.right },
  ];
  const rowsOf = ({ total }: { total: number }) => Math.min(total, MOST_PER_SIDE + 1);
  const height = Math.max(1, ...sides.map(rowsOf)) * ROW + 8;
  const [from, to] = [upward ? 0 : COLUMNS.middle - 1, downward ? WIDTH : COLUMNS.middle + BOX_WIDTH + 1];
  return (
    <svg
      class={upward && downward ? 'neighbourhood' : 'neighbourhood one-sided'}
      viewBox={`${from} 0 ${to - from} ${height}`}
      aria-label={`The items linked to ${item.number}`}
    >
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      {sides.map((side) => {
        const left = side.x === COLUMNS.left;
        const yOf = (row: number) => height / 2 + (row - (rowsOf(side) - 1) / 2) * ROW;
        return (
          <>
            {side.shown.map((link, row) => {
              const y = yOf(row);
              const path = left
                ? `M${COLUMNS.middle} ${height / 2}c-30 0 -20 ${y - height / 2} -50 ${y - height / 2}H${side.x + BOX_WIDTH}`
                : `M${side.x} ${y}H${COLUMNS.middle + BOX_WIDTH + 50}c-30 0 -10 ${height / 2 - y} -42 ${height / 2 - y}h-8`;
              return (
                <g class={isSuspect(graph, link) ? 'edge suspect' : 'edge'}>
                  <path d={path} marker-end="url(#arrow)" />
                  <text x={left ? side.x + BOX_WIDTH + 12 : side.x - 6} y={y - 6} text-anchor={left ? 'start' : 'end'}>
                    {linkWords(link.type)}
                  </text>
                  <Box item={otherEnd(graph, link, item.id)} x={side.x} y={y} />
                </g>
              );
            })}
            {side.total > MOST_PER_SIDE && (
              <text x={side.x + 10} y={yOf(MOST_PER_SIDE)}>
                and {(side.total - MOST_PER_SIDE).toLocaleString('en')} more
              </text>
            )}
          </>
        );
      })}
      <Box item={item} x={COLUMNS.middle} y={height / 2} own />
    </svg>
  );
}
