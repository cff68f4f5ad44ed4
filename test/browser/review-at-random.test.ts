// A hasty reviewer on an unsteady line, beside a colleague. The reviewer looks, makes up their mind, and then acts
// without looking again. Whatever is stored in their name must be something that they made up their mind to do.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settled, signedInPage, slowDown } from '../support/browser.ts';
import { newItem, newLink } from '../support/mcp.ts';
import { table } from '../support/trace.ts';
import { startTracegate } from '../support/tracegate.ts';

const app = await startTracegate({}, { demo: false });

const CARDS = 30;
const NEEDS = 6;
const SEEDS = process.env.REVIEW_SEEDS?.split(',').map(Number) ?? [1, 2, 3];
const WORDS = ['already covered', 'a dead end', 'jade', 'kaka ada', 'edda'];

/** The highlighted card, if it is undecided and can be seen. */
const cardInSight = (page) =>
  page.evaluate(() => {
    const card = document.querySelector('.card.current.pending:not(.saving)');
    const { top, bottom } = card?.getBoundingClientRect() ?? {};
    return top < innerHeight && bottom > 0 ? card.id : undefined;
  });

/** The buttons that can be seen on cards, with their places. */
const buttonsInSight = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('.card:not(.saving) .controls .button')].flatMap((button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      const place = [x + width / 2, y + height / 2];
      const seen = document.elementFromPoint(...place)?.closest('.button') === button;
      return seen ? { card: button.closest('.card').id, text: button.textContent.trim(), place } : [];
    }),
  );

const leaveAnyForm = ({ page }) => page.keyboard.press('Escape');

const GESTURES = {
  async accept(scene) {
    await leaveAnyForm(scene);
    scene.mean(await cardInSight(scene.page), 'accepted');
    await scene.page.keyboard.press('a');
  },
  async dismiss(scene, { words, finish }) {
    await leaveAnyForm(scene);
    const card = await cardInSight(scene.page);
    if (finish) scene.mean(card, 'dismissed');
    await scene.page.keyboard.type(`d${words}`);
    if (finish) await scene.page.keyboard.press('Enter');
  },
  async edit(scene, { words, finish }) {
    await leaveAnyForm(scene);
    const card = await cardInSight(scene.page);
    if (finish) scene.mean(card, 'accepted');
    await scene.page.keyboard.type(`e${words}`);
    if (finish) await scene.page.keyboard.press('Control+Enter');
  },
  async move(scene, { pick }) {
    await leaveAnyForm(scene);
    await scene.page.keyboard.press(pick % 4 ? 'j' : 'k');
  },
  scroll: ({ page }, { pick }) => page.evaluate((by) => scrollBy(0, by), (pick % 900) - 300),
  async click({ page, mean }, { pick, pause, finish }) {
    const buttons = (await buttonsInSight(page)).filter(({ text }) => !/Discard|Reopen|Undo/.test(text));
    const { card, text, place } = buttons[pick % buttons.length] ?? {};
    if (!card) return;
    if (/accept/i.test(text)) mean(card, 'accepted');
    else if (!/^(Edit e|Dismiss d)$/.test(text)) mean(card, 'dismissed');
    await page.mouse.move(...place);
    await page.waitForTimeout(pause);
    await page.mouse.click(...place, { clickCount: finish ? 1 : 2 });
  },
  colleagueDecides: ({ colleague, batch, theirs }, { pick, finish }) =>
    (finish ? colleague.accept : colleague.dismiss)(batch, [2 * (pick % CARDS), 2 * (pick % CARDS) + 1]).then(
      ({ status }) => {
        if (status === 303) theirs.add(`p${2 * (pick % CARDS)}`);
      },
    ),
  colleagueEdits: ({ colleague, key }, { pick }) =>
    colleague.submit(`/p/${key}/items/UN-${pick % NEEDS}/edit`, { description: `Changed ${pick}.` }),
};

const KINDS = [
  ...Array(4).fill(['accept', 'dismiss', 'edit', 'click', 'click', 'move']).flat(),
  'scroll',
  'colleagueDecides',
  'colleagueDecides',
  'colleagueEdits',
];
const step = fc.record({
  kind: fc.constantFrom(...KINDS),
  words: fc.constantFrom(...WORDS),
  finish: fc.constantFrom(true, true, false),
  pick: fc.nat(9999),
  pause: fc.constantFrom(0, 0, 40, 120, 300),
  latency: fc.constantFrom(0, 50, 150, 300),
});

test.each(SEEDS)(
  'every stored decision is one that was given: seed %d',
  async (seed) => {
    const key = await app.project(
      table(...Array.from({ length: NEEDS }, (_, n) => ({ number: `UN-${n}`, type: 'user-need', title: 'A need' }))),
    );
    const [mcp, reviewer, colleague] = [
      await app.mcp(key),
      await app.member('reviewer', key),
      await app.member('reviewer', key),
    ];
    const batch = await mcp.propose(
      Array.from({ length: CARDS }, (_, n) => [
        newItem(`n${n}`, 'design-input', `It shall do thing ${n}. `.repeat(1 + ((n * 7) % 12)), {
          title: `Draft ${n}`,
        }),
        newLink(`n${n}`, 'derives-from', `UN-${n % NEEDS}`),
      ]).flat(),
    );
    const page = await signedInPage(app, reviewer, { viewport: { width: 1200, height: 800 } });
    await page.goto(batch.reviewLink);
    const setLatency = await slowDown(page, 0);
    const typed = {};
    await page.exposeFunction('noteTyping', (card, name, value) => {
      typed[`${card} ${name}`] = value.trim();
    });
    await page.evaluate(() =>
      addEventListener('input', ({ target }) =>
        window.noteTyping(target.closest('.card').id, target.name.split('.').at(-1), target.value),
      ),
    );

    const [meant, theirs] = [new Set(), new Set()];
    const scene = { page, key, batch, colleague, theirs, mean: (card, status) => meant.add(`${card} ${status}`) };
    for (const { kind, latency, ...how } of fc.sample(fc.noBias(step), { seed, numRuns: 70 })) {
      await setLatency(latency);
      await GESTURES[kind](scene, how);
      await page.waitForTimeout(how.pause);
    }
    await settled(page);

    const { proposals } = await mcp.call('get_proposal_batch', { batchId: batch.batchId });
    const mine = proposals.filter(
      ({ index, status }) => index % 2 === 0 && status !== 'pending' && !theirs.has(`p${index}`),
    );
    expect(mine.length).toBeGreaterThan(8);
    for (const { index, status, reason = '', itemNumber, descriptor } of mine) {
      expect([...meant]).toContain(`p${index} ${status}`);
      if (status === 'dismissed') expect(reason).toContain(typed[`p${index} reason`] ?? '');
      else
        expect((await mcp.call('get_item', { item: itemNumber })).title).toBe(
          typed[`p${index} title`] ?? descriptor.title,
        );
    }
    expect((await reviewer.get(`/p/${key}/history/changes`)).words).not.toContain('undid change');
    expect(page.problems).toEqual([]);
  },
  180_000,
);
