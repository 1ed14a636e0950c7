import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch.js';
import { ordersCsv } from '../../support/shop.js';
import { follow, press, sees, settled } from './browser.js';
import { FEBRUARY, JANUARY, servedShop } from './site.js';

const runs = { kiosk: '', february: '', january: '' };
// January is run after February, as when an earlier cutoff is run again.
const site = servedShop(async (site) => {
  writeFiles(site.cwd, { 'kiosk.csv': ordersCsv('kiosk-77,USD,1250') });
  runs.kiosk = await site.reconcile({ name: 'kiosk', orders: 'kiosk.csv', cutoff: '2026-01-20' });
  runs.february = await site.reconcile(FEBRUARY);
  runs.january = await site.reconcile(JANUARY);
});

const chosen = (page, label: string) => page.getByLabel(label, { exact: true }).locator(':checked').innerText();

test('every page opens on the latest cutoff, and says so when the address names an earlier one', async () => {
  const page = await site.open('/tables');
  for (const name of ['Tables', 'Breaks', 'Bank', 'Settlement', 'Compare', 'Audit', 'Query']) {
    await follow(page, name);
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    expect(await chosen(page, 'Run')).toContain('Latest: 1 Mar 2026');
  }
  await page.goto(`${site.url}/audit?run=${runs.january}`);
  await sees(page, 'There is a newer run, as of 1 Mar 2026');
  await follow(page, 'Tables');
  await sees(page, 'You are looking at 1 Feb 2026');
  await press(page, 'Show the latest');
  await page.getByText('There is a newer run').waitFor({ state: 'detached' });
  expect(page.url()).toBe(`${site.url}/tables?job=shop`);

  await page.getByLabel('Job', { exact: true }).selectOption('kiosk');
  await sees(page, 'kiosk-77');
  await follow(page, 'Today');
  await follow(page, 'Tables');
  await sees(page, 'kiosk-77');
});

test('a job that has no result is not taken for another, least of all to close it', async () => {
  const page = await site.open('/close?job=shpo');
  await sees(page, 'The job "shpo" has no result yet');
});

test('Compare goes forward in time, within one job', async () => {
  const page = await site.open('/compare');
  await sees(page, 'Net money, rolled forward');
  expect(await chosen(page, 'Changes since')).toContain('1 Feb 2026');
  await page.getByLabel('Run', { exact: true }).selectOption(runs.january);
  await sees(page, 'This job has no earlier run to compare with');
});

test('another run keeps the table, its filters and SQL that has not been run', async () => {
  const page = await site.open('/tables?table=ledger&where.source=refund&sort=amount_minor');
  await settled(page);
  await page.getByLabel('Run', { exact: true }).selectOption(runs.january);
  await sees(page, 'You are looking at');
  expect(page.url()).toContain('table=ledger&where.source=refund&sort=amount_minor');

  await follow(page, 'Query');
  await page.getByLabel('SQL').fill('SELECT 42 AS unsaved');
  await press(page, 'Show the latest');
  await page.getByLabel('Job', { exact: true }).selectOption('kiosk');
  await settled(page);
  expect(await page.getByLabel('SQL').inputValue()).toBe('SELECT 42 AS unsaved');
});

test('an open page moves on when its job has a later cutoff', async () => {
  const page = await site.open('/audit?job=kiosk');
  await settled(page);
  const later = await site.reconcile({ name: 'kiosk', orders: 'kiosk.csv', cutoff: '2026-01-21' });
  await sees(page, (await site.api(`/runs/${later}`)).seal);
});
