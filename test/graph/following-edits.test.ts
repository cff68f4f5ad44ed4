import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../src/audit/append.ts';
import { Refusal } from '../../src/common/errors.ts';
import { coverageOf } from '../../src/coverage/coverage.ts';
import { applyPlan } from '../../src/graph/apply.ts';
import { Plan } from '../../src/graph/plan.ts';
import { privateGraph } from '../../src/graph/store.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { relevanceIn } from '../../src/search/relevance-index.ts';
import { searchItems } from '../../src/search/search.ts';
import { startTracegate } from '../support/tracegate.ts';

const pick = (choices, at) => [...choices].at(at % [...choices].length);
const WORDS = ['alarm', 'alarms', 'battery', 'TBD', 'flow', 'quartz', 'the'];

const EDITS = [
  (plan, { a, text }) => plan.create(pick(plan.graph.project.structure.itemTypes, a).slug, { description: text }),
  (plan, { a, text }) => plan.update(pick(plan.graph.items(), a).id, { description: text }),
  (plan, { a, b }) => plan.update(pick(plan.graph.items(), a).id, { archived: b % 3 === 0 }),
  (plan, { a, b }) => {
    const { fromId, type } = pick(plan.graph.links(), a);
    const alike = [...plan.graph.links()].filter((link) => link.type === type);
    plan.link(fromId, type, pick(alike, b).toId);
  },
  ...['unlink', 'confirm'].map((verb) => (plan, { a }) => {
    const { fromId, type, toId } = pick(plan.graph.links(), a);
    plan[verb](fromId, type, toId);
  }),
];

function results(graph) {
  const lines = (gaps) => gaps.map(({ item, rule, message }) => `${item.number} r${item.revision} ${rule} ${message}`);
  const { gaps, gapsByType, rules } = coverageOf(graph);
  const index = relevanceIn(graph);
  return {
    gaps: [gaps, ...gapsByType.values(), ...rules.map((rule) => rule.gaps)].map(lines),
    applicable: rules.map(({ applicable }) => applicable),
    found: WORDS.map((query) => searchItems(graph, { query }, { offset: 0, limit: 8 })),
    nearest: index.nearest(index.storedVector(graph.require('UN-003')), ['design-input', 'risk'], 5),
  };
}

test('coverage and search, kept up to date through any edits, equal those of a graph read anew', async () => {
  const { db, services } = await startTracegate();
  const { id } = await projectByKey(db, 'demo');
  const edit = fc.record({
    kind: fc.nat(),
    a: fc.nat(),
    b: fc.nat(),
    text: fc.array(fc.constantFrom(...WORDS), { minLength: 1 }).map((words) => words.join(' ')),
  });
  let kept;
  for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { seed: 7, numRuns: 120 })) {
    await services.graphs.locked(id, async (graph) => {
      expect(results(graph)).toEqual(results(await privateGraph(db, id)));
      kept ??= coverageOf(graph);
      expect(coverageOf(graph)).toBe(kept);
      const plan = new Plan(graph);
      try {
        for (const each of edits) pick(EDITS, each.kind)(plan, each);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      await applyPlan(db, plan, { actor: OPERATOR, source: 'edit' });
    });
  }
  expect((await privateGraph(db, id)).counter).toBeGreaterThan(80);
});
