// A decision applies only to a card that the person could see, nothing moves under the pointer, and nothing typed is lost.
import { describe, expect, test } from 'vitest';
import { centreOf, click, fill, sees, settled, signedInPage, slowDown, unfold } from '../support/browser.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { startTracegate, unique } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';

const app = await startTracegate();
const [mcp, reviewer, colleague] = [await app.mcp(), await app.member('reviewer'), await app.member('reviewer')];

const PHONE = { viewport: { width: 380, height: 700 }, hasTouch: true, isMobile: true };

/** A batch of `size` cards, each a new input with its link, open in a browser. */
async function review(size, { latency = 300, description = 'It shall work.', person = reviewer, ...options } = {}) {
  const batch = await mcp.propose(
    Array.from({ length: size }, (_, n) => [
      newItem(`n${n}`, 'design-input', description, { title: unique('Draft ') }),
      newLink(`n${n}`, 'derives-from', 'UN-007'),
    ]).flat(),
  );
  const page = await signedInPage(app, person, { viewport: { width: 1280, height: 1800 }, ...options });
  await page.goto(batch.reviewLink);
  await slowDown(page, latency);
  async function stored() {
    await settled(page);
    expect(page.problems).toEqual([]);
    return (await mcp.call('get_proposal_batch', { batchId: batch.batchId })).proposals.filter(
      (_each, at) => at % 2 === 0,
    );
  }
  return {
    page,
    batch,
    stored,
    card: (n) => page.locator(`#p${2 * n}`),
    statuses: async () => (await stored()).map(({ status }) => status),
    titleOf: async (n) => (await mcp.call('get_item', { item: (await stored())[n].itemNumber })).title,
    keys: async (...all) => {
      for (const key of all) await (/^[A-Z]/.test(key) ? page.keyboard.press(key) : page.keyboard.type(key));
    },
  };
}
const acceptButton = (card) => card.locator('.controls > .primary');

describe('keys', () => {
  test("a reason's letters are not keys, though the last decision is still on its way", async () => {
    const { keys, stored } = await review(4, { latency: 150 });
    await keys('a', 'd', 'already covered', 'Enter');
    expect(await stored()).toMatchObject([
      { status: 'accepted' },
      { reason: 'already covered' },
      { status: 'pending' },
      { status: 'pending' },
    ]);
  });

  test("do nothing from a form's buttons", async () => {
    const { keys, statuses } = await review(2);
    await keys('d', 'Tab', 'a', 'Tab', 'a');
    expect(await statuses()).toEqual(['pending', 'pending']);
  });

  test('do nothing after a refused form', async () => {
    const { page, keys, statuses, card } = await review(2);
    await keys('d');
    await fill(card(0), { Reason: 'x'.repeat(2001) });
    await keys('Enter');
    await sees(card(0), 'Reason: must have at most 2,000 characters');
    await keys('a');
    await page.waitForTimeout(1100);
    await keys('a bad idea');
    expect(await statuses()).toEqual(['pending', 'pending']);
    expect(await card(0).getByLabel('Reason').inputValue()).toContain('x'.repeat(2001));
  });

  test('stay with their card when a colleague decides it first', async () => {
    const { batch, keys, statuses, card } = await review(4);
    await colleague.dismiss(batch, 2);
    await keys('a', 'a');
    expect(await statuses()).toEqual(['accepted', 'dismissed', 'pending', 'pending']);
    await sees(card(1), `already dismissed by ${colleague.name}`);
  });

  test('bring a card into view before they act on it', async () => {
    const { page, keys, statuses } = await review(12);
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await keys('a');
    expect(await statuses()).toEqual(Array(12).fill('pending'));
    await keys('a');
    expect((await statuses())[0]).toBe('accepted');
  });

  test('never wait for the line: 20 cards are decided before the server has answered one', async () => {
    const { page, keys, statuses } = await review(20, { latency: 0 });
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    await page.route('**/accept', async (route) => route.continue(await released));
    for (let n = 0; n < 10; n++) await keys('a', 'd', 'no', 'Enter');
    expect(await page.locator('.card.saving').count()).toBe(20);
    release();
    expect(await statuses()).toEqual(Array(10).fill(['accepted', 'dismissed']).flat());
  });
});

describe('the pointer', () => {
  test('finds every button where it was, when a card is highlighted, opens a form or is decided', async () => {
    const { page, card } = await review(3);
    const places = () =>
      page
        .locator('#p4 .controls > :is(.primary, details) > summary, #p4 .controls > .primary')
        .evaluateAll((all) => all.map((each) => JSON.stringify(each.getBoundingClientRect())));
    const before = await places();
    expect(before).toHaveLength(3);
    await page.mouse.click(...(await centreOf(acceptButton(card(0)))));
    await settled(page);
    for (const text of ['Edit', 'Dismiss']) {
      await page.mouse.click(...(await centreOf(card(2).locator('summary', { hasText: text }))), { delay: 50 });
      expect([await card(2).locator('.folded[open]', { hasText: text }).count(), await places()]).toEqual([1, before]);
    }
  });

  test("is heard during another card's save", async () => {
    const { page, card, statuses } = await review(3);
    const places = [await centreOf(acceptButton(card(0))), await centreOf(acceptButton(card(2)))];
    for (const place of places) await page.mouse.dblclick(...place);
    expect(await statuses()).toEqual(['accepted', 'pending', 'accepted']);
  });

  test('on a phone, tapping again and again accepts one card', async () => {
    const { page, card, statuses } = await review(4, { ...PHONE, latency: 100 });
    await acceptButton(card(0)).scrollIntoViewIfNeeded();
    const place = await centreOf(acceptButton(card(0)));
    for (let taps = 0; taps < 6; taps++) await page.touchscreen.tap(...place).then(() => page.waitForTimeout(250));
    expect(await statuses()).toEqual(['accepted', 'pending', 'pending', 'pending']);
  });

  test('on a phone, a long card opens at its start, and a long word does not widen its form', async () => {
    const { page, card, keys } = await review(2, {
      ...PHONE,
      description: `${'It shall work. '.repeat(120)}${'x'.repeat(200)}`,
    });
    await keys('j');
    expect((await card(1).boundingBox()).y).toBeGreaterThanOrEqual(0);
    await keys('e');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.viewport.width);
  });
});

describe('an edit that was typed', () => {
  async function edited(options) {
    const made = await review(2, options);
    await unfold(made.card(0), 'Edit');
    await fill(made.card(0), { Title: 'In my words' });
    return made;
  }

  test.each([
    ['Accept', ({ card }) => acceptButton(card(0)).click()],
    ['Accept link', ({ card }) => click(card(0), 'Accept link')],
    ['Esc and then a', ({ keys }) => keys('Escape', 'a')],
    ['Enter', ({ keys }) => keys('Enter')],
  ])('goes with %s', async (_case, accept) => {
    const made = await edited();
    await accept(made);
    expect(await made.titleOf(0)).toBe('In my words');
  });

  test.each([
    ['"Accept all"', ({ page }) => click(page, 'Accept all (2)')],
    [
      'Accept, once its form is closed',
      ({ card }) => unfold(card(0), 'Edit').then(() => acceptButton(card(0)).click()),
    ],
  ])('is shown again, and not dropped, by %s', async (_case, accept) => {
    const made = await edited();
    await accept(made);
    await sees(made.page, 'holds what you typed');
    expect([await made.statuses(), await made.card(0).getByLabel('Title').inputValue()]).toEqual([
      ['pending', 'pending'],
      'In my words',
    ]);
  });

  test("outlasts the dismissal of its link, a reload and a colleague's decision", async () => {
    const { page, batch, card } = await edited();
    await click(card(0), 'Dismiss link');
    await settled(page);
    await page.reload();
    await sees(card(0), 'is restored');
    await colleague.dismiss(batch, 0);
    await click(card(0), 'Accept with these edits');
    expect(await card(0).getByLabel('Title, as you typed it').inputValue()).toBe('In my words');
  });

  test('outlasts a lapsed sign-in and a broken line', async () => {
    const person = await app.member('reviewer');
    const { page, card, titleOf } = await edited({ person });
    await page.context().clearCookies();
    await click(card(0), 'Accept with these edits');
    await sees(card(0), 'You are signed out');
    await page.request.post('/sign-in', {
      form: { email: person.email, password: PASSWORD },
      headers: { origin: app.url },
    });
    // The server saves it, and the answer is lost.
    await page.route(
      '**/accept',
      (route) => route.fetch({ headers: { ...route.request().headers(), origin: app.url } }).then(() => route.abort()),
      { times: 1 },
    );
    await click(card(0), 'Accept with these edits');
    await sees(card(0), 'Tracegate did not answer');
    await click(card(0), 'Accept with these edits');
    await sees(card(0), 'Edited and accepted');
    expect(await titleOf(0)).toBe('In my words');
  });
});

describe('a card that is still saving one of its links', () => {
  test('keeps the form that is being typed into', async () => {
    const { page, card, keys, stored } = await review(2);
    await click(card(0), 'Dismiss link');
    await unfold(card(0), 'Dismiss d');
    await page.waitForFunction(() => document.activeElement.name === 'reason');
    await keys('not ');
    await settled(page);
    await keys('at all', 'Enter');
    expect(await stored()).toMatchObject([{ reason: 'not at all' }, { status: 'pending' }]);
  });

  test('can be accepted', async () => {
    const { batch, card, stored } = await review(1);
    await click(card(0), 'Dismiss link');
    await acceptButton(card(0)).click();
    await stored();
    expect(await mcp.statuses(batch)).toEqual(['accepted', 'dismissed']);
  });
});

describe('a reason goes to the card that it was meant for', () => {
  test('or to none if that was out of view, though the reviewer stops to think', async () => {
    const { page, keys, stored } = await review(12);
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await keys('d');
    await page.waitForTimeout(1100);
    await keys('already covered', 'Enter');
    expect((await stored()).slice(0, 2)).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
  });

  test('after a double click on Dismiss', async () => {
    const { page, card, keys, stored } = await review(2);
    await card(0).locator('summary', { hasText: 'Dismiss' }).dblclick({ delay: 30 });
    await page.waitForTimeout(100);
    await keys('not needed at all', 'Enter');
    expect((await stored())[0].reason).toBe('not needed at all');
  });

  test('after a click on Accept was refused', async () => {
    const need = 'UN-003';
    const batch = await mcp.propose([rewrite(need, { title: 'Better' }), newItem('a', 'user-need', 'Another')]);
    const page = await signedInPage(app, reviewer);
    await page.goto(batch.reviewLink);
    await colleague.submit(`/p/demo/items/${need}/edit`, { description: 'Changed' });
    await acceptButton(page.locator('#p0')).click();
    await sees(page.locator('#p0'), 'Outdated');
    await page.waitForTimeout(1100);
    await page.keyboard.type('dtoo late\n', { delay: 20 });
    await settled(page);
    expect(await mcp.statuses(batch)).toEqual(['dismissed', 'pending']);
  });

  test('and is not dropped by "Accept all"', async () => {
    const { page, keys, statuses } = await review(2);
    await keys('d', 'no good');
    await click(page, 'Accept all (2)');
    await sees(page, 'holds what you typed');
    expect(await statuses()).toEqual(['pending', 'pending']);
  });
});

test('stray letters turn the keys off until Esc, however slowly they are typed, and the page says so', async () => {
  const { page, keys, statuses } = await review(2);
  await keys('x');
  await page.waitForTimeout(1100);
  await keys('a');
  await sees(page, 'The keys are off');
  await keys('Escape', 'a');
  expect(await statuses()).toEqual(['accepted', 'pending']);
});

test('on a phone, "Accept all" does not move to where "Accept all unflagged" was', async () => {
  const batch = await mcp.propose([
    newItem('a', 'design-input', unique('It shall hum ')),
    newLink('a', 'derives-from', 'UN-007'),
    newItem('b', 'design-input', 'It should be fast.'),
  ]);
  const page = await signedInPage(app, reviewer, PHONE);
  await page.goto(batch.reviewLink);
  const button = page.getByRole('button', { name: /Accept all unflagged/ });
  await button.scrollIntoViewIfNeeded();
  const place = await centreOf(button);
  for (let taps = 0; taps < 3; taps++) await page.touchscreen.tap(...place).then(() => page.waitForTimeout(800));
  expect(await mcp.statuses(batch)).toEqual(['accepted', 'accepted', 'pending']);
});

test('an edit typed on a card that a colleague has decided is shown after a reload', async () => {
  const { page, batch, card } = await review(1);
  await unfold(card(0), 'Edit');
  await fill(card(0), { Title: 'In my words' });
  await colleague.accept(batch, 0);
  await page.reload();
  await sees(page, 'Title: In my words');
});

test('an estimate in view says at once that its control was dismissed', async () => {
  const batch = await mcp.propose([
    newItem('a', 'risk-control', 'A sensor stops the pump.'),
    newLink('a', 'mitigates', 'RI-004'),
    rewrite('RI-004', { fields: { residualSeverity: 'critical', residualProbability: 'improbable' } }),
  ]);
  const page = await signedInPage(app, reviewer);
  await page.goto(batch.reviewLink);
  await page.keyboard.type('dno\n');
  await sees(page.locator('#p2'), 'a proposal that is dismissed');
});
