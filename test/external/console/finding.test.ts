import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { makeShop } from '../../../bench/shop/shop.mjs';
import { writeFiles } from '../../support/scratch.js';
import { capturesCsv, ordersCsv } from '../../support/shop.js';
import { DESKTOP, downloaded, expectOnScreen, expectSound, follow, PHONE, press, sees, settled } from './browser.js';
import { JANUARY, servedShop } from './site.js';

const runs = { shop: '', shopify: '' };
const site = servedShop(async (site) => {
  makeShop(join(site.cwd, 'us'), { country: 'us', seed: 3, orders: 1200 });
  writeFiles(site.cwd, {
    'orders.csv': ordersCsv('x1,USD,100', 'x2,USD,200'),
    'captures.csv': capturesCsv('x1,x2,USD,200'),
  });
  await site.reconcile({ name: 'kiosk', orders: 'orders.csv', captures: 'captures.csv', cutoff: '2026-02-01' });
  runs.shop = await site.reconcile(JANUARY);
  runs.shopify = await site.reconcile({
    ...JANUARY,
    name: 'shopify',
    input: 'us/jan',
    timezone: 'America/Los_Angeles',
  });
});

const heading = (page: Page, name: string) => page.getByRole('heading', { name, level: 1, exact: true }).waitFor();
const column = (page: Page, place: number) => page.locator(`.grid[aria-label] tbody td:nth-child(${place})`);
const firstRow = async (run: string, sql: string) => (await site.api(`/runs/${run}/query`, { sql })).rows[0];
const breakOf = async (kind: string) => (await site.api(`/runs/${runs.shop}/breaks?kind=${kind}`)).breaks[0];

async function search(page: Page, text: string) {
  await page.getByLabel('Find an order').fill(text);
  await page.keyboard.press('Enter');
}

/** An order of the Shopify shop whose number is also a part of another order's id. */
async function orderWithLookalike() {
  const { orderNumbers } = await site.api(`/runs/${runs.shopify}/tables/orders?limit=500`);
  const [id, number] = orderNumbers.find(([own, name]) =>
    orderNumbers.some(([other]) => other !== own && other.includes(name.replace(/\D/g, ''))),
  );
  expect(id).toMatch(/^\d{13}$/);
  return { id, number, digits: number.replace(/\D/g, '') };
}

test('search jumps only to an exact match, looks in every job, and says when its list is cut', async () => {
  const { id, number, digits } = await orderWithLookalike();
  const page = await site.open('/tables?job=shopify');
  await search(page, digits);
  await heading(page, `Order ${number}`);
  await expectSound(page);

  await search(page, id.slice(1));
  await page.getByRole('link', { name: number, exact: true }).waitFor();
  await heading(page, `Search: ${id.slice(1)}`);
  await search(page, id.slice(0, 3));
  await sees(page, 'These are only the nearest matches');
  await expectSound(page);

  await search(page, 'X2');
  await heading(page, 'Order x2');
  expect(page.url()).toContain('job=kiosk');
});

test('an order and a payment with one id have a page each', async () => {
  const page = await site.open('/trace?job=kiosk&id=x1');
  await sees(page, 'Several records have this id');
  await expectSound(page);
  await follow(page, 'Capture x1');
  await heading(page, 'Capture x1');
  expect(await page.getByRole('heading', { level: 2 }).allInnerTexts()).toEqual(['Order x2', 'Timeline']);

  await follow(page, 'Tables');
  await follow(page, 'x1');
  await heading(page, 'Order x1');
  expect(await page.getByRole('heading', { level: 2 }).allInnerTexts()).toEqual(['Unpaid', 'Order x1', 'Timeline']);
});

test('a table is searched by status, amount and number, filtered by range, and downloaded as it is shown', async () => {
  const { id, number } = await orderWithLookalike();
  const page = await site.open('/tables?job=shopify');
  const box = page.getByLabel('Search this table');
  await box.fill(number);
  await sees(page, '1–1 of 1');
  expect(await column(page, 1).allInnerTexts()).toEqual([number]);
  const amount = await column(page, 5).innerText();
  await box.fill(amount);
  await page.waitForURL(/search=\d/);
  await settled(page);
  expect(await page.locator(`a[title="${id}"]`).count()).toBe(1);

  await box.fill('unpaid');
  await page.waitForURL(/search=unpaid/);
  await page.getByText('Filter by amount').click();
  await page.getByLabel('From amount').fill('ten');
  await page.keyboard.press('Enter');
  await sees(page, '"ten" is not an amount');
  await page.getByLabel('From amount').fill('50');
  await page.keyboard.press('Enter');
  await press(page, 'Balance');
  const sql =
    "SELECT list(order_id ORDER BY balance_minor, order_id) AS ids FROM orders WHERE status = 'unpaid' AND balance_minor >= 5000";
  const { ids } = await firstRow(runs.shopify, sql);
  const shown = () =>
    column(page, 1)
      .locator('a')
      .evaluateAll((links) => links.map((link) => link.title));
  await expect.poll(shown).toEqual(ids);
  const csv = await downloaded(page, `Download ${ids.length} rows`);
  expect(csv.match(/^\d+/gm)).toEqual(ids);
  await expectSound(page);

  await page.getByRole('link', { name: /^Ledger/ }).click();
  await page.getByText('Filter by day or amount').click();
  await page.getByLabel('From day').fill('2026-01-10');
  await page.getByLabel('To day').fill('2026-01-10');
  const days = async () => [...new Set((await column(page, 7).allInnerTexts()).map((time) => time.slice(0, 10)))];
  await expect.poll(days).toEqual(['2026-01-10']);
  await sees(page, 'Times are in America/Los_Angeles.');
});

test.each([DESKTOP, PHONE])(
  'a short payout is flagged on screen at $viewport.width px, among payouts by date',
  async (size) => {
    const page = await site.open('/settlement?job=shop', size);
    await expectSound(page);
    const row = page.getByRole('row').filter({ hasText: 'Differs' });
    await expectOnScreen(row.locator('.badge.bad'), row.locator('.flagged'));
    const { amount } = await breakOf('payout_differs');
    expect((await row.locator('.flagged').innerText()).replace(/\D/g, '')).toBe(amount);
    const days = await page.getByLabel('deposits').locator('td:nth-child(6)').allInnerTexts();
    expect(days.length).toBeGreaterThan(10);
    expect(days).toEqual(days.toSorted().reverse());

    const link = await page.getByRole('link', { name: 'Differs 1' }).last().boundingBox();
    expect(Math.min(link?.width ?? 0, link?.height ?? 0)).toBeGreaterThanOrEqual(44);
    await row.getByRole('link').first().click();
    await expectOnScreen(page.getByRole('link', { name: 'Review' }), page.locator('.figures .flagged'));
    await expectSound(page);
  },
);

test('an order with an open dispute shows the break, and its ids lead to its payment and back', async () => {
  const { order } = await breakOf('dispute_open');
  const page = await site.open(`/trace?job=shop&id=${order}`);
  await sees(page, '1 open break');
  await page.getByRole('heading', { name: 'Dispute open' }).waitFor();
  await expectSound(page);
  await page.locator('.sum a').first().click();
  await page.getByRole('heading', { name: /^Capture ch_/, level: 1 }).waitFor();
});

test("an order's further lines are folded away until they are asked for", async () => {
  const { record_id } = await firstRow(runs.shopify, "FROM set_aside WHERE kind = 'line_item' ORDER BY record_id");
  const page = await site.open(`/trace?job=shopify&id=${record_id.split(':')[0]}`);
  const lineItems = page.locator('.timeline strong', { hasText: 'Line item' });
  await sees(page, 'Timeline');
  expect(await lineItems.count()).toBe(0);
  await page.getByRole('button', { name: /^Show \d+ rows? without effect/ }).click();
  await lineItems.first().waitFor();
});

test('a bank line leads to its payout, or to its order and how it was matched', async () => {
  const page = await site.open('/tables?job=shop&table=bank&where.status=customer_payment');
  await column(page, 1).getByRole('link').first().click();
  await sees(page, 'How it was matched');
  await expectSound(page);
  await page.locator('.facts').getByRole('link').last().click();
  await page.getByRole('heading', { name: /^Order /, level: 1 }).waitFor();

  await page.goto(`${site.url}/tables?job=shop&table=bank&where.status=payout&where.processor=stripe`);
  await column(page, 1).getByRole('link').first().click();
  await page.getByText('Matched to').getByRole('link').first().click();
  await page.getByRole('heading', { name: /^Payout po_/, level: 1 }).waitFor();
});
