import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect } from 'vitest';
import { PASSWORD } from './web.ts';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

let browser;
afterAll(() => browser?.close());

/** A page in a fresh profile. `problems` collects script errors, CSP violations and dialogs. */
export async function newPage(options = {}) {
  browser ??= await chromium.launch({ executablePath, args: ['--disable-quic'] });
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(15_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && problems.push(message.text()));
  page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  return Object.assign(page, { problems });
}

export const click = (within, name) =>
  within
    .getByRole('button', { name, exact: typeof name === 'string' })
    .first()
    .click();
export const unfold = (within, text) => within.locator('summary', { hasText: text }).first().click();
export const sees = (within, text) => within.getByText(text).first().waitFor();

export async function fill(within, values) {
  for (const [label, value] of Object.entries(values))
    await within.getByLabel(label, { exact: true }).first().fill(value);
}

export async function signIn(page, { email }, password = PASSWORD) {
  await fill(page, { Email: email, Password: password });
  await click(page, 'Sign in');
}

export async function signedInPage(app, person, options) {
  const page = await newPage({ baseURL: app.url, ...options });
  await page.goto('/sign-in');
  await signIn(page, person);
  await page.getByRole('heading', { name: 'Projects' }).waitFor();
  return page;
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`),
  ).toEqual([]);
}

/** Delays the answer to every request of a page, and returns what changes the delay. */
export async function slowDown(page, ms) {
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  const set = (latency) =>
    session.send('Network.emulateNetworkConditions', {
      offline: false,
      latency,
      downloadThroughput: -1,
      uploadThroughput: -1,
    });
  await set(ms);
  return set;
}

export const centreOf = async (locator) => {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
};

/** Waits until the review page has had an answer to every decision. */
export const settled = (page) =>
  page.waitForFunction(() => !document.querySelector('.saving'), null, { timeout: 45_000 });
