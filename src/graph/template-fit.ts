// Whether a template suits what a project holds, and what it would do to its risks.
import { canonicalJson } from '../audit/append.ts';
import { Refusal } from '../common/errors.ts';
import { addTo } from '../common/lists.ts';
import { listed, quote } from '../common/text.ts';
import { linkFits, Project } from '../projects/project.ts';
import { type Estimate, STAGES, type Stage, standingOf } from '../projects/risk.ts';
import { checkTemplate } from '../projects/template.ts';
import type { Structure, Template } from '../projects/template-schema.ts';
import type { Graph } from './graph.ts';
import { type Item, linkText } from './item.ts';

/** What the template would leave without a home, grouped by cause. */
function orphans(graph: Graph, { actions: _actions, ...structure }: Template): string[] {
  const next = new Project({ ...graph.project, structure }, []);
  const causes = new Map<string, string[]>();
  const note = (cause: string, what: string) => addTo(causes, cause, what);
  for (const item of graph.items()) {
    const type = structure.itemTypes.find(({ slug }) => slug === item.type);
    if (!type) note(`the item type ${item.type}`, item.number);
    for (const [key, value] of type ? Object.entries(item.fields) : []) {
      const field = type?.fields.find((each) => each.key === key);
      if (!field) note(`the ${item.type} field ${key}`, item.number);
      else if (next.fieldValue(field, value) !== value) note(`the ${key} value ${quote(value)}`, item.number);
    }
  }
  for (const link of graph.links()) {
    const type = structure.linkTypes.find(({ slug }) => slug === link.type);
    const [from, to] = [graph.item(link.fromId).type, graph.item(link.toId).type];
    if (!type || !linkFits(type, from, to)) note(`${link.type} links from ${from} to ${to}`, linkText(graph, link));
  }
  return [...causes].map(([cause, names]) => `${cause}, used by ${listed(names.sort(), 10)}`);
}

const shapeOf = ({ itemTypes, linkTypes, risk }: Structure) => canonicalJson([itemTypes, linkTypes, risk]);

/** The template, once it is known to be whole and to orphan nothing. */
export function fitted(graph: Graph, given: Template): Template {
  const template = checkTemplate(given);
  const lost = shapeOf(template) === shapeOf(graph.project.structure) ? [] : orphans(graph, template);
  if (lost.length === 0) return template;
  throw new Refusal(
    'conflict',
    `This template would orphan stored data, so nothing was changed. It drops:\n${lost.slice(0, 20).join('\n')}`,
  );
}

export interface MovedVerdict {
  item: Item;
  stage: Stage;
  before?: Estimate;
  after?: Estimate;
}

/** The risks that another template would judge otherwise. */
export function movedVerdicts(graph: Graph, { risk: next }: Template): MovedVerdict[] {
  const { risk } = graph.project.structure;
  const types = new Set([risk?.type, next?.type].filter((type) => type !== undefined));
  return [...types]
    .flatMap((type) => graph.inOrder(type))
    .flatMap((item) =>
      STAGES.map((stage) => ({
        item,
        stage,
        before: standingOf(risk, item, stage),
        after: standingOf(next, item, stage),
      })),
    )
    .filter(({ before, after }) => before?.acceptable !== after?.acceptable);
}
