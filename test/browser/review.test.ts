import { beforeAll, expect, test } from 'vitest';
import {
  click,
  expectAccessible,
  fill,
  newPage,
  sees,
  signedInPage,
  signIn,
  slowDown,
  unfold,
} from '../support/browser.ts';
import { newItem, newLink, rewrite } from '../support/mcp.ts';
import { SAMPLE_REQUESTS } from '../support/samples.ts';
import { startTracegate } from '../support/tracegate.ts';

let app;
let mcp;
let reviewer;
beforeAll(async () => {
  app = await startTracegate();
  [mcp, reviewer] = [await app.mcp(), await app.member('reviewer')];
});

const proposalsOf = async ({ batchId }) => (await mcp.call('get_proposal_batch', { batchId })).proposals;
const leaves = (card, text) => card.locator('.card-head', { hasText: text }).waitFor();

test.each([
  ['with script', true],
  ['without script', false],
])('a signed-out visitor lands on the batch and decides it, %s', async (_case, javaScriptEnabled) => {
  const item = javaScriptEnabled ? 'DI-014' : 'DI-005';
  const risks = ['Air collects', 'Sensor fails', 'Set is misloaded'].flatMap((title, n) => [
    newItem(`r${n}`, 'risk', `${title} at ${item}.`, { title }),
    newLink(`r${n}`, 'arises-from', item),
  ]);
  const batch = await mcp.answer('analyze-risks', item, risks);
  const page = await newPage({ javaScriptEnabled });
  await page.goto(batch.reviewLink);
  await signIn(page, reviewer);
  await page.waitForURL(batch.reviewLink);

  await page.locator('#p0 .primary').first().click();
  await sees(page, '1 of 3 decided');
  await unfold(page.locator('#p2'), 'Dismiss');
  await click(page.locator('#p2'), 'Not correct');
  await sees(page, '2 of 3 decided');
  await unfold(page.locator('#p4'), 'Edit');
  await fill(page.locator('#p4'), { Title: 'Set is loaded wrongly' });
  await click(page, 'Accept with these edits');
  await leaves(page.locator('#p4'), 'Edited and accepted');

  const { links } = await mcp.call('get_item', { item });
  expect(links.filter(({ linkType }) => linkType === 'arises-from').map(({ title }) => title)).toEqual([
    'Air collects',
    'Set is loaded wrongly',
  ]);
  await unfold(page.locator('#p2'), 'Sensor fails');
  await click(page, 'Reopen');
  await sees(page, '2 of 3 decided');
  expect(page.problems).toEqual([]);
});

test('a batch of 20 can be decided by keyboard alone', async () => {
  const batch = await mcp.propose(
    Array.from({ length: 20 }, (_, n) => newItem(`n${n}`, 'user-need', `Need ${n}.`, { title: `Keyboard ${n}` })),
  );
  const page = await signedInPage(app, reviewer);
  await page.goto(batch.reviewLink);
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await keys('?');
  await sees(page, 'Next and previous card');
  await keys('j', 'j', 'k', 'd');
  await page.keyboard.type('a duplicate, jk');
  await keys('Enter');
  await sees(page, '1 of 20 decided');
  await keys('e', 'End');
  await page.keyboard.type(' edited');
  await keys('Control+Enter');
  await sees(page, '2 of 20 decided');
  await keys('d', 'Tab', 'Tab', 'Enter');
  await sees(page, '3 of 20 decided');
  await keys('e', 'Escape', ...Array(17).fill('a'));
  await sees(page, '20 of 20 decided');

  const proposals = await proposalsOf(batch);
  expect(proposals.slice(0, 4)).toMatchObject([
    { status: 'accepted' },
    { reason: 'a duplicate, jk' },
    { edited: true },
    { reason: 'Already covered' },
  ]);
  expect(proposals.filter(({ status }) => status === 'accepted')).toHaveLength(18);
  expect((await mcp.call('get_item', { item: proposals[2].itemNumber })).title).toBe('Keyboard 2 edited');
});

test('"Accept all unflagged" leaves what is flagged, and whatever would bring it in', async () => {
  const batch = await mcp.propose([
    newItem('c', 'risk-control', 'A reminder sounds after 7 min.'),
    newLink('c', 'mitigates', 'RI-004'),
    newItem('i', 'design-input', 'The pump shall remind the nurse of a pause.'),
    newLink('i', 'implements', 'c'),
    newLink('DI-017', 'derives-from', 'UN-003'),
  ]);
  const page = await signedInPage(app, reviewer);
  await page.goto(batch.reviewLink);
  expect(await page.locator('mark').allTextContents()).toContain('7 min');
  await sees(page.locator('#p2'), 'Also accepts');
  await sees(page.locator('#p4'), 'DI-017: This input has no parent');
  await click(page, 'Accept all unflagged (1)');
  await sees(page, '1 of 3 decided');
  expect(await mcp.statuses(batch)).toEqual(['pending', 'pending', 'pending', 'pending', 'accepted']);
  await click(page, 'Accept all (2)');
  await sees(page, '3 of 3 decided');
});

test("an outdated edit shows what changed and can be confirmed, and another's decision is reported", async () => {
  const batch = await mcp.propose([
    rewrite('DI-006', { title: 'Alarm volume' }),
    rewrite('DI-003', { title: 'Keep vein open' }),
  ]);
  await reviewer.submit('/p/demo/items/DI-006/edit', {
    revision: 1,
    title: 'Alarm loudness',
    description: 'The pump shall be loud.',
  });
  const page = await signedInPage(app, reviewer);
  await page.goto(batch.reviewLink);
  expect(await page.locator('#p0 .callout ins').allTextContents()).toEqual(['be loud']);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
  await click(page, 'Confirm and accept');
  await leaves(page.locator('#p0'), 'Accepted');
  expect(await mcp.call('get_item', { item: 'DI-006' })).toMatchObject({
    title: 'Alarm volume',
    description: 'The pump shall be loud.',
  });

  await reviewer.dismiss(batch, 1);
  await page.keyboard.press('a');
  await sees(page, 'already dismissed by');
  await leaves(page.locator('#p1'), 'Dismissed');
});

test('the inbox filters, and a batch leads to its exact brief', async () => {
  const { slug, item, descriptors } = SAMPLE_REQUESTS[2];
  const { brief, briefId } = await mcp.call('get_ai_action_brief', { slug, item });
  await mcp.propose(descriptors, { briefId, model: 'some-model' });
  const page = await signedInPage(app, reviewer);
  await page.goto('/p/demo/changes');
  await page.getByLabel('Action').selectOption(slug);
  await fill(page, { Item: item });
  await page.getByLabel('Asked by').selectOption({ label: 'demo service account' });
  await click(page, 'Filter');
  await page.waitForURL(/item=/);
  await page.locator('tbody a').click();
  await unfold(page, 'Provenance');
  await sees(page, 'some-model (as reported)');
  await sees(page, 'Test token (test-client)');
  await page.getByRole('link', { name: 'The exact brief' }).click();
  expect(await page.locator('pre').first().textContent()).toBe(brief);
});

test('one key undoes the latest decisions in turn, also one that is still on its way', async () => {
  const batch = await mcp.propose(
    ['First', 'Second', 'Third'].map((title) => newItem(title, 'user-need', `${title} need.`, { title })),
  );
  const page = await signedInPage(app, reviewer);
  await page.goto(batch.reviewLink);
  await slowDown(page, 300);
  for (const key of ['a', 'd', 'Enter', 'u']) await page.keyboard.press(key);
  await sees(page, 'Reopened 1 new item');
  expect(await mcp.statuses(batch)).toEqual(['accepted', 'pending', 'pending']);
  await page.keyboard.press('u');
  await page.locator('#p0.pending.current').waitFor();
  expect(await mcp.statuses(batch)).toEqual(['pending', 'pending', 'pending']);
  await page.keyboard.press('u');
  await sees(page, 'There is no decision here to undo');
  await page.keyboard.press('a');
  await leaves(page.locator('#p0'), 'Accepted');
});
