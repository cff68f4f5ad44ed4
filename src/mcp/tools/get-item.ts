import { z } from 'zod';
import { Refusal } from '../../common/errors.ts';
import { offsetOf } from '../../common/paging.ts';
import { quote } from '../../common/text.ts';
import { wordingFindings } from '../../coverage/wording.ts';
import { type Part, partsOf } from '../../graph/content.ts';
import { isSuspect, labelOf, otherEnd } from '../../graph/item.ts';
import { graphAt } from '../../history/graph-at.ts';
import { requireChangeAt } from '../../history/points.ts';
import { estimateOf } from '../../projects/risk.ts';
import { linksInOrder } from '../../search/search.ts';
import { cursorArgument, fitting, itemArgument, jsonSize, RESULT_BYTES, shortText } from '../shapes.ts';
import { defineTool } from '../tool.ts';

const LINKS_PER_PAGE = 100;

/** The item's text from character `start` on, as far as one result holds it. */
function textFrom(parts: Part[], start: number): { parts: Part[]; end: number; bytes: number; complete: boolean } {
  const taken: Part[] = [];
  let [end, bytes] = [0, 0];
  for (const part of parts) {
    const rest = part.value.slice(Math.max(0, start - end));
    end += part.value.length - rest.length;
    if (!rest) continue;
    let value = rest;
    while (value && bytes + jsonSize([part.key, value]) > RESULT_BYTES) {
      value = value.slice(0, Math.floor(value.length * 0.9)).replace(/[\ud800-\udbff]$/, '');
    }
    if (value) taken.push({ ...part, value });
    end += value.length;
    bytes += jsonSize([part.key, value]);
    if (value !== rest) return { parts: taken, end, bytes, complete: false };
  }
  return { parts: taken, end, bytes, complete: true };
}

const texts = z.record(z.string(), z.string());

export const getItem = defineTool({
  name: 'get_item',
  title: 'Get an item',
  scope: 'read',
  effect: 'reads',
  description: `Returns one accepted item of the trace graph: its type, text, fields, imported extra attributes and links. A link points from the dependent item to what it depends on, and is suspect when its target has changed since it was made. Use it to learn an item's type before choosing an action. Pending proposals are not items and do not show here.
Many links, or a very long text (textContinues), continue at nextCursor.`,
  input: {
    item: itemArgument.describe("The item's number (such as DI-014) or UUID"),
    at: shortText.optional().describe('A baseline or a time, to get the item as it was then'),
    cursor: cursorArgument,
  },
  output: {
    id: z.string(),
    number: z.string(),
    type: z.string(),
    title: z.string(),
    description: z.string(),
    fields: texts,
    extra: texts,
    revision: z.int(),
    archived: z.boolean().optional(),
    acceptable: z.object({ initial: z.boolean().optional(), residual: z.boolean().optional() }).optional(),
    wording: z.object({ findings: z.array(z.string()), actionSlug: z.string().optional() }).optional(),
    textContinues: z.boolean().optional(),
    links: z.array(
      z.object({
        from: z.string(),
        linkType: z.string(),
        to: z.string(),
        title: z.string(),
        suspect: z.boolean(),
        rationale: z.string().optional(),
        archived: z.boolean().optional(),
      }),
    ),
    linkCount: z.int(),
    at: z.string().optional(),
    nextCursor: z.string().optional(),
  },
  async handler({ item: reference, at, cursor = '' }, { workspace }) {
    const { db, principal } = workspace;
    const graph = at ? await graphAt(workspace, await requireChangeAt(db, principal.projectId, at)) : workspace.graph;
    const { project } = graph;
    if (at && !graph.find(reference) && workspace.graph.find(reference))
      throw new Refusal(
        'item_not_found',
        `${workspace.graph.require(reference).number} did not exist yet at ${quote(at)}.`,
      );
    const item = graph.require(reference);
    const type = project.itemType(item.type);
    const [linkOffset = 0, textOffset = 0] = cursor.split('.').map(offsetOf);
    const text = textFrom(partsOf(type, item), textOffset);
    const record = (kind: Part['kind']) =>
      Object.fromEntries(text.parts.filter((part) => part.kind === kind).map(({ key, value }) => [key, value]));

    const all = linksInOrder(graph, item);
    const page = all.slice(linkOffset, linkOffset + LINKS_PER_PAGE).map((link) => {
      const other = otherEnd(graph, link, item.id);
      const ends = { from: graph.item(link.fromId).number, linkType: link.type, to: graph.item(link.toId).number };
      return {
        ...ends,
        title: labelOf(other),
        suspect: isSuspect(graph, link),
        ...(link.rationale && { rationale: link.rationale }),
        ...(other.archived && { archived: true }),
      };
    });
    const links = text.complete ? fitting(page, Math.max(RESULT_BYTES - text.bytes, 2000)) : [];
    const linksEnd = linkOffset + links.length;
    // A text that fits one result comes with every page of links.
    const nextText = textOffset === 0 && text.complete ? '' : `.${text.end}`;

    const findings = wordingFindings(project, item).map((finding) => finding.message);
    const [initial, residual] = [
      estimateOf(project.structure.risk, item, 'initial'),
      estimateOf(project.structure.risk, item, 'residual'),
    ];
    const { title = '', description = '' } = record('text');
    return {
      id: item.id,
      number: item.number,
      type: item.type,
      title,
      description,
      fields: record('field'),
      extra: record('extra'),
      revision: item.revision,
      ...(item.archived && { archived: true }),
      ...((initial || residual) && { acceptable: { initial: initial?.acceptable, residual: residual?.acceptable } }),
      ...(findings.length > 0 && { wording: { findings, actionSlug: project.runnable(type.fixes.wording) } }),
      ...(!text.complete && { textContinues: true }),
      links,
      linkCount: all.length,
      ...(at && { at }),
      ...((!text.complete || linksEnd < all.length) && { nextCursor: `${linksEnd}${nextText}` }),
    };
  },
});
