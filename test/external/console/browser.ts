// One browser for a test file, and the checks that every page must pass.
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';

const FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update'],
  // What a site does that points its own name at this machine.
  '--host-resolver-rules=MAP other.example 127.0.0.1',
];

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** A page with no cookies, closed when the test ends. */
export async function blankPage(options: BrowserContextOptions = {}) {
  launched ??= chromium.launch({ executablePath: which.sync('chromium'), args: FLAGS });
  const page = await (await launched).newPage({ timezoneId: 'Europe/Berlin', ...DESKTOP, ...options });
  page.setDefaultTimeout(60_000);
  onTestFinished(() => page.close());
  return page;
}

/** A page that fails its test on a script's error, a dialog, a breach of the policy, or a request to anywhere else. */
export async function visit(url: string, options?: BrowserContextOptions) {
  const page = await blankPage(options);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (message) => message.text().includes('Content Security') && faults.push(message.text()));
  page.on('request', (request) => request.url().includes(new URL(url).host) || faults.push(request.url()));
  onTestFinished(() => expect(faults).toEqual([]));
  await page.goto(url);
  return page;
}

export const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
export const follow = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).first().click();
export const sees = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Presses a button, and gives the text of the file that it saves. */
export async function downloaded(page: Page, button: string) {
  const saving = page.waitForEvent('download');
  await press(page, button);
  const chunks = await (await (await saving).createReadStream()).toArray();
  return Buffer.concat(chunks).toString();
}

/** Waits until the page has a heading, and no part of it is loading. */
export async function settled(page: Page) {
  await page.locator('body:has(h1):not(:has(.loading, [aria-busy=true]))').waitFor();
}

/** Each of these can be seen whole without scrolling sideways, whether the page or a table. */
export async function expectOnScreen(...parts: Locator[]) {
  for (const part of parts) {
    await part.first().waitFor();
    const hidden = await part.evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { left, right } = element.getBoundingClientRect();
        const frames = [{ left: 0, right: document.documentElement.clientWidth }];
        for (let outer = element.parentElement; outer; outer = outer.parentElement) {
          if (getComputedStyle(outer).overflowX !== 'visible') frames.push(outer.getBoundingClientRect());
        }
        const fits = frames.every((frame) => left >= frame.left - 1 && right <= frame.right + 1);
        return fits ? [] : element.textContent;
      }),
    );
    expect(hidden, `off screen at ${part.page().url()}`).toEqual([]);
  }
}

export async function expectAccessible(page: Page) {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
  expect(found, `axe at ${page.url()}`).toEqual([]);
}

const FLAG_OR_FIELD = /(?<![\w-])--[a-z]{2}[a-z-]*|\b[a-z]+_(at|minor|id)\b/g;

/** What every page owes its reader: it passes axe, fits the window's width, and its messages are in plain words. */
export async function expectSound(page: Page) {
  await settled(page);
  await expectAccessible(page);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `the page scrolls sideways at ${page.url()}`).toBeLessThanOrEqual(0);
  const messages = await page.locator('.notice, .empty').allInnerTexts();
  expect(messages.join('\n').match(FLAG_OR_FIELD), `a flag or a field's name at ${page.url()}`).toBeNull();
}
