// Random histories of edits, links and configuration, played against the database.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../src/audit/append.ts';
import { changeNumbered, latestChange } from '../../src/audit/changes.ts';
import { attempt } from '../../src/common/errors.ts';
import { applyPlan } from '../../src/graph/apply.ts';
import { contentOf, isSuspect, linkText } from '../../src/graph/item.ts';
import { Plan } from '../../src/graph/plan.ts';
import { privateGraph } from '../../src/graph/store.ts';
import { digestOf } from '../../src/history/baselines.ts';
import { graphAt } from '../../src/history/graph-at.ts';
import { reconfigure } from '../../src/projects/configure.ts';
import { projectByKey } from '../../src/projects/repository.ts';
import { verifyRecord } from '../../src/records/verify.ts';
import { undoChange } from '../../src/review/undo.ts';
import { itemTable, startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });
const { db, graphs } = app.services;

const pick = (choices, n) =>
  [...choices].sort((a, b) => (String(a.number ?? a.order) < String(b.number ?? b.order) ? -1 : 1))[n % choices.length];
const linksIn = ({ graph }) => [...graph.links()].map((link) => ({ ...link, order: linkText(graph, link) }));

const EDITS = {
  create: (plan, a) => plan.create('design-input', { title: `New ${a}` }),
  retitle: (plan, a, b) => plan.update(pick([...plan.graph.items()], a).id, { title: `Title ${b % 3}` }),
  fill: (plan, a, b) =>
    plan.update(pick([...plan.graph.items()], a).id, {
      fields: { source: b % 2 ? `S${b}` : null },
      extra: { Note: b % 3 ? `N${b}` : null },
    }),
  archive: (plan, a, b) => plan.update(pick([...plan.graph.items()], a).id, { archived: b % 2 === 0 }),
  link: (plan, a, b) =>
    plan.link(pick([...plan.graph.items()], a).id, 'derives-from', pick([...plan.graph.items()], b).id, {
      rationale: `Why ${b}`,
    }),
  unlink(plan, a) {
    const link = pick(linksIn(plan), a);
    if (link) plan.unlink(link.fromId, link.type, link.toId);
  },
  confirm(plan, a) {
    const link = pick(
      linksIn(plan).filter((each) => isSuspect(plan, each)),
      a,
    );
    if (link) plan.confirm(link.fromId, link.type, link.toId);
  },
};

const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS), 'link', 'retitle'), fc.nat(50), fc.nat(50));
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ edits: fc.array(edit, { minLength: 1, maxLength: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ configure: fc.nat(50) }) },
  { weight: 3, arbitrary: fc.record({ undo: fc.nat(3) }) },
);

/** Everything that a reader could see, apart from the order in which it is held. */
const stateOf = (graph) => ({
  items: Object.fromEntries(
    [...graph.items()].map((item) => [item.number, { ...contentOf(item), revision: item.revision }]),
  ),
  links: Object.fromEntries(
    [...graph.links()].map((link) => [linkText(graph, link), [link.rationale, link.fingerprint, link.toRevision]]),
  ),
  configuration: [graph.project.name, graph.project.template, graph.project.context, graph.project.actions],
});

function configured({ template, context }, n) {
  if (n % 2) return { context: { ...context, users: `Users ${n}` } };
  return {
    template: {
      ...template,
      actions: template.actions.map((action, at) => (at === n % 3 ? { ...action, name: `Action ${n}` } : action)),
    },
  };
}

/** What a change touched is as it was before it, and all else as it was before the undoing. */
function expectUndone({ before, after }, present, now) {
  const text = (value) => JSON.stringify(value && { ...value, revision: undefined });
  for (const [number, item] of Object.entries(now.items)) {
    const wasTouched = text(before.items[number]) !== text(after.items[number]);
    const expected = wasTouched
      ? (before.items[number] ?? { ...after.items[number], archived: true })
      : present.items[number];
    expect({ ...item, revision: 0 }).toEqual({ ...expected, revision: 0 });
  }
  for (const link of new Set([before, after, present, now].flatMap(({ links }) => Object.keys(links)))) {
    const wasTouched = String(before.links[link]) !== String(after.links[link]);
    expect(now.links[link]).toEqual((wasTouched ? before : present).links[link]);
  }
}

test('the graph at each change is the graph as it was then, and undoing a change restores what was there', async () => {
  const seen = { undone: 0, refused: 0 };
  async function play(steps) {
    const { id } = await projectByKey(
      db,
      await app.project(itemTable(...['A', 'B', 'C'].map((number) => [number, 'design-input', number, '']))),
    );
    const workspace = { db, graphs, principal: { ...OPERATOR, projectId: id, permissions: ['decide'] } };
    const history = new Map();
    async function note() {
      const [{ number }, graph] = [await latestChange(db, id), await privateGraph(db, id)];
      history.set(number, { state: stateOf(graph), digest: await digestOf(graph) });
      return number;
    }
    let latest = await note();
    for (const { edits, configure, undo } of steps) {
      if (edits) {
        await graphs.locked(id, (graph) => {
          const plan = new Plan(graph);
          for (const [name, a, b] of edits) attempt(() => EDITS[name](plan, a, b));
          return applyPlan(db, plan, { actor: OPERATOR });
        });
      } else if (configure !== undefined) {
        await graphs.locked(id, ({ project }) => reconfigure(db, project, OPERATOR, configured(project, configure)));
      } else if (history.has(latest - undo - 1)) {
        const target = latest - undo;
        const refusal = await undoChange(workspace, target, '').then(
          () => undefined,
          (error) => error,
        );
        if (refusal)
          expect(refusal.message).toMatch(
            undo ? /later work builds on it: \S.*\(change \d+|configuration|already/ : /configuration/,
          );
        else
          expectUndone(
            { before: history.get(target - 1).state, after: history.get(target).state },
            history.get(latest).state,
            stateOf(await privateGraph(db, id)),
          );
        seen[refusal ? 'refused' : 'undone']++;
      }
      latest = await note();
    }
    for (const [number, { state, digest }] of history) {
      const past = await graphAt(workspace, await changeNumbered(db, id, number));
      expect([stateOf(past), await digestOf(past)]).toEqual([state, digest]);
    }
  }
  const numRuns = Number(process.env.HISTORY_RUNS ?? 8);
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), play), {
    seed: 2027,
    numRuns,
    endOnFailure: true,
  });
  expect(Math.min(seen.undone, seen.refused)).toBeGreaterThan(3);
  await verifyRecord(db);
}, 600_000);
