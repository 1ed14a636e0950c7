import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { listPeriods } from '../../../dist/index.js';
import { send } from '../../console/support.js';
import { feed } from '../../serve/support.js';
import { daybookJson } from '../../support/daybook.js';
import { writeFiles } from '../../support/scratch.js';
import { downloaded, expectOnScreen, expectSound, follow, PHONE, press, sees, settled, visit } from './browser.js';
import { servedShop } from './site.js';

const site = servedShop(async () => {});

async function tokenOf(name: string, role: string) {
  return (await daybookJson(['token', 'add', name, '--role', role], { cwd: site.cwd })).token;
}

async function dropAndRun(page: Page, month: string, name?: string) {
  const files = readdirSync(join(site.cwd, month)).map((file) => join(site.cwd, month, file));
  await page.setInputFiles('input[type=file]', files);
  if (name) await page.locator('[name=name]').fill(name);
  await press(page, 'Run');
  await page.getByRole('status').getByText('Completed').waitFor();
}

test("a shop's two months are closed in the browser alone, each from one drop, under the signed-in name", async () => {
  const token = await tokenOf('controller', 'operator');
  const page = await visit(`${site.url}/#token=${token}`, { timezoneId: 'Europe/London' });
  await dropAndRun(page, 'jan', 'shop');
  await follow(page, 'Close');
  await sees(page, 'To close January 2026');
  await sees(page, 'It is recorded under your name, controller.');
  await expectSound(page);
  await page.locator('.largest a').first().click();
  expect(page.url()).toMatch(/\/breaks\?run=\w+&break=/);
  await page.goBack();
  await page.getByLabel(/Why can it be closed over \d+ open breaks\?/).fill('Each is being followed up');
  await press(page, 'Close January 2026');
  await sees(page, 'January 2026 is closed');
  await sees(page, 'Closed by controller');
  await expectSound(page);
  const pack = await downloaded(page, 'Download the pack');
  for (const file of ['pack.xlsx', 'balances.csv', 'journal.csv']) expect(pack).toContain(file);
  await press(page, 'Xero');
  const codes = page.locator('.account-codes input');
  await page.getByLabel('Income:Sales').waitFor();
  for (const [index, code] of (await codes.all()).entries()) await code.fill(`${600 + index}`);
  const salesCode = await page.getByLabel('Income:Sales').inputValue();
  await expectSound(page);
  expect(await downloaded(page, 'Download')).toMatch(/xero-GBP.*\.csv/);
  expect(await downloaded(page, 'hledger')).toContain('2026-01-31');

  await follow(page, 'Add files');
  await sees(page, 'earlier files of shop');
  await dropAndRun(page, 'feb');
  await follow(page, 'Close');
  await sees(page, 'It will correct earlier months');
  const { preview } = await site.api('/jobs/shop/periods/2026-02/check', {});
  await page.getByLabel(/Why can it be closed/).fill('Each is being followed up');
  await press(page, 'Close February 2026');
  await sees(page, 'Corrections of earlier months');
  await sees(page, /^Debit .+; credit .+/);
  await press(page, 'Xero');
  expect(await page.getByLabel('Income:Sales').inputValue()).toBe(salesCode);
  await press(page, 'Cancel');
  await page.setViewportSize(PHONE.viewport);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectSound(page);
  await expectOnScreen(page.getByRole('region', { name: 'Balances' }).locator('td:nth-child(3)'));
  expect(await downloaded(page, 'Download corrections')).toContain('late_file');

  const truth = JSON.parse(readFileSync(join(site.cwd, 'truth/totals.json'), 'utf8'));
  const { balances, corrections } = await site.api('/jobs/shop/periods/2026-02/closes/1');
  expect(preview).toMatchObject({ balances, corrections });
  const closings = Object.fromEntries(balances.map((row) => [row.account, Number(row.closing_minor)]));
  expect(closings).toEqual({
    paypal: truth.feb.paypal.closing_balance_minor,
    stripe: truth.feb.stripe.closing_balance_minor,
  });

  await follow(page, 'January 2026 Closed');
  await sees(page, 'January 2026 is closed');
  expect(await downloaded(page, 'Download the pack')).toBe(pack);
  await page.getByText('Reopen this month').click();
  await follow(page, 'February 2026');
  await sees(page, 'February 2026 is closed');
  await page.getByText('Reopen this month').click();
  await page.getByLabel('Why must it be opened again?').fill('A statement was missing');
  await press(page, 'Reopen February 2026');
  await sees(page, 'To close February 2026');
  await sees(page, /Reopened by controller .*: A statement was missing/);
  await expectSound(page);
  await follow(page, 'Close 1');
  await sees(page, 'This close of February 2026 was reopened');
});

test('months close in order, from a run of their own, with the balances that no file shows', async () => {
  const rows = (header: string, row: (month: string) => string) => `${header}\n${row('01')}\n${row('02')}\n`;
  writeFiles(site.cwd, {
    'till/orders.csv': rows(
      'order_id,currency,amount_minor,posted_at,received_at',
      (month) => `61000033423${month},EUR,1250,2026-${month}-05,2026-${month}-05`,
    ),
    'till/till.csv': rows(
      'No,Order,Day,Sum,Fee',
      (month) => `T${month},61000033423${month},2026-${month}-06,12.50,0.50`,
    ),
  });
  const columns = { id: 'No', order: 'Order', date: 'Day', currency: { value: 'EUR' }, gross: 'Sum', fee: 'Fee' };
  const layouts = [{ name: 'Till', rows: 'payments', columns }] as const;
  await site.reconcile({ name: 'till', input: 'till', layouts, cutoff: '2026-03-01' });

  const page = await site.open('/close?job=till&month=2026-02', PHONE);
  await sees(page, 'Begin the books with February 2026.');
  await expectSound(page);
  await follow(page, 'Close January 2026 first');
  await sees(page, 'The job has no run at the end of January 2026');
  await press(page, 'Run January 2026 now');
  await sees(page, 'Give the opening balances first.');
  await sees(page, 'No break is open');
  await expectSound(page);

  const balance = page.getByLabel('Till, in EUR');
  await balance.fill('lots');
  await balance.blur();
  await page.getByRole('alert').getByText('"lots"').waitFor();
  await expectSound(page);
  await balance.fill('100.00');
  await balance.blur();
  await page.getByRole('cell', { name: '112.00' }).waitFor();
  await page.reload();
  await page.getByRole('cell', { name: '112.00' }).waitFor();

  const auditor = await tokenOf('auditor', 'auditor');
  for (const action of ['run', 'close', 'reopen']) {
    const refused = await send(site.url, `/api/jobs/till/periods/2026-01/${action}`, { token: auditor, body: {} });
    expect(refused.status).toBe(403);
  }
  const unsigned = await send(site.url, '/api/jobs/till/periods/2026-01/close', { body: { opening: { till: '0' } } });
  expect(unsigned.status).toBe(400);

  await page.getByLabel('Your name').fill('finance');
  await press(page, 'Close January 2026');
  await sees(page, 'January 2026 is closed');
  expect(await listPeriods({ home: site.home, job: 'till' })).toMatchObject({
    next: '2026-02',
    periods: [{ status: 'closed', closes: [{ by: 'finance' }] }, { status: 'open' }],
  });

  const reading = await visit(`${site.url}/close?job=till&month=2026-01#token=${auditor}`);
  expect(await downloaded(reading, 'CSV')).toContain('12.50');
  await settled(reading);
  expect(await reading.getByText('Reopen this month').count()).toBe(0);
});

test('downloads that end early stop the close, until somebody says that they are complete', async () => {
  const days = Array.from({ length: 10 }, (_, n) => `2026-01-${String(n + 1).padStart(2, '0')}`);
  writeFiles(site.cwd, { 'stale/orders.csv': feed('order', days), 'stale/captures.csv': feed('capture', days) });
  await site.reconcile({ name: 'stale', input: 'stale', cutoff: '2026-02-01' });

  const page = await site.open('/close?job=stale');
  await sees(page, 'no file has an order or a payment after 10 January 2026');
  expect(await page.getByRole('button', { name: 'Close January 2026' }).isDisabled()).toBe(true);
  await expectSound(page);
  await page.getByLabel('The downloads are complete').check();
  await page.getByLabel('Your name').fill('finance');
  await press(page, 'Close January 2026');
  await sees(page, 'January 2026 is closed');
});

test('records that have left the files stop the close, which says where to deal with that', async () => {
  const days = ['2026-01-29', '2026-01-30', '2026-01-31'];
  const job = { name: 'lossy', orders: 'lossy.csv', cutoff: '2026-02-01' };
  for (const kept of [days, days.slice(1)]) {
    writeFiles(site.cwd, { 'lossy.csv': feed('order', kept) });
    await site.reconcile(job);
  }
  const page = await site.open('/close?job=lossy');
  await sees(page, 'records that an earlier run counted are missing from lossy.csv');
  await sees(page, 'accept the break of each file.');
  await expectSound(page);
  await follow(page, 'See the breaks');
  await page.getByRole('region', { name: 'Breaks' }).getByText('lossy.csv').waitFor();
});
