import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { workbookOf, zipOf } from '../../formats/support.js';
import { ordersCsv } from '../../support/shop.js';
import { expectOnScreen, expectSound, follow, PHONE, press, sees, settled } from './browser.js';
import { servedShop } from './site.js';

const site = servedShop(async () => {});

function drop(page: Page, files: Record<string, string | Buffer>) {
  const given = Object.entries(files).map(([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content) }));
  return page.setInputFiles('input[type=file]', given);
}

const dropMonth = (page: Page, month: string) =>
  page.setInputFiles(
    'input[type=file]',
    readdirSync(join(site.cwd, month)).map((name) => join(site.cwd, month, name)),
  );

const card = (page: Page, name: string) => page.locator('.file', { has: page.getByRole('heading', { name }) });

/** Each row of a file's totals, as "Orders 2 13.00 EUR". */
const totalsOf = (page: Page, name: string) =>
  expect.poll(async () => {
    const rows = await page
      .getByRole('region', { name: `Totals of ${name}` })
      .locator('tbody tr')
      .allInnerTexts();
    return rows.map((row) => row.replace(/\s+/g, ' ').trim());
  });

async function type(page: Page, name: string, text: string) {
  await page.locator(`[name=${name}]`).fill(text);
  await page.locator(`[name=${name}]`).blur();
}

async function run(page: Page, status = 'Completed') {
  await press(page, 'Run');
  await page.getByRole('status').getByText(status).waitFor();
  return site.api(new URL(page.url()).pathname);
}

const statement = (month: string, amount = '-40.00') =>
  `Date,Description,Amount,Currency\n2026-${month}-05,Rent,${amount},EUR\n2026-${month}-20,Interest,1.25,EUR\n`;

test('the form outlives a new file, Today, a reload and a failed run, and Run says what stops it', async () => {
  const page = await site.open();
  await drop(page, { 'orders.csv': ordersCsv('6100003342336,EUR,1250', '6100003342337,USD,900') });
  await sees(page, 'More settings');
  await page.getByText('More settings').click();
  const typed = {
    name: 'kept',
    cutoff: '2026-01-20T12:30',
    timezone: 'Asia/Tokyo',
    from: '2026-01-02',
    orderKey: 'ref',
  };
  for (const [name, text] of Object.entries(typed)) await type(page, name, text);
  async function expectAsTyped() {
    for (const [name, text] of Object.entries(typed)) expect(await page.inputValue(`[name=${name}]`)).toBe(text);
  }

  await drop(page, { 'lines.csv': 'Date,Description,Amount,Balance\n2026-01-05,Rent,-40.00,60.00\n' });
  await sees(page, 'lines.csv names no currency');
  expect(await page.getByRole('button', { name: 'Run', exact: true }).isDisabled()).toBe(true);
  await expectAsTyped();
  await expectSound(page);
  await press(page, 'Remove lines.csv');

  // Another job ends the first visit, and with it the form on Today.
  await site.api('/demo', {});
  await follow(page, 'Back to the files');
  await page.reload();
  await totalsOf(page, 'orders.csv').toEqual(['Orders 1 12.50 EUR', 'Orders 1 9.00 USD']);
  await expectAsTyped();

  // Each file can be read, and only the run finds that the statement is not in the job's one currency.
  await drop(page, { 'orders.csv': ordersCsv('6100003342336,JPY,1250') });
  await drop(page, { 'lines.csv': 'Date,Description,Amount,Balance\n2026-01-05,Rent,-40.50,59.50\n' });
  await totalsOf(page, 'lines.csv').toEqual(['Money out 1 40.50 –']);
  await run(page, 'Failed');
  await expectSound(page);
  await follow(page, 'Back to the files');
  await sees(page, 'this bank statement names no currency');
  await expectAsTyped();
  await expectSound(page);
  await press(page, 'Remove lines.csv');
  expect(await run(page)).toMatchObject({ name: 'kept', cutoff: '2026-01-20T03:30:00Z', counts: { orders: 1 } });
  await follow(page, 'Today');
  await follow(page, 'New run');
  await sees(page, 'Or see it work first');
});

test('a preview shows what a run will leave out or refuse, and a corrected file replaces its namesake', async () => {
  const page = await site.open('/new', PHONE);
  const bank = (amount: string) => `Date,Description,Amount,Balance\n2026-01-05,Rent,${amount},60.00\n`;
  await drop(page, {
    'orders.csv': ordersCsv('o1,EUR,1250', 'o2,€,900'),
    'bank.csv': `${bank('-40.00')}2026-01-06,Fee,1.2.3,59.00\n`,
  });
  await totalsOf(page, 'orders.csv').toEqual(['Orders 1 12.50 EUR']);
  await sees(page, '1 row will be left out, because the currency is not a code such as EUR. It is on line 3.');
  await card(page, 'bank.csv').getByRole('alert').waitFor();
  await sees(page, 'bank.csv cannot be read. Correct it or remove it.');
  await expectSound(page);
  await expectOnScreen(page.locator('.file-totals td'));

  await drop(page, { 'orders.csv': ordersCsv('o1,EUR,1250', 'o2,EUR,900'), 'bank.csv': bank('-40.00') });
  await totalsOf(page, 'orders.csv').toEqual(['Orders 2 21.50 EUR']);
  await totalsOf(page, 'bank.csv').toEqual(['Money out 1 40.00 –']);
  await sees(page, 'It replaces the earlier file of this name');
  await type(page, 'name', 'corrected');
  expect(await run(page)).toMatchObject({ fileCount: 2, counts: { orders: 2, exceptions: 0 } });
});

test('each file of a zip has its own encoding, sheet and layout, and the next month needs none of them again', async () => {
  const page = await site.open('/new', { colorScheme: 'dark' });
  const sheet = (id: string, day: string) => [
    ['Kod', 'Kiedy', 'Ile', 'Status'],
    [id, day, '12.50', 'open'],
    [`${id}X`, day, '8.00', 'storniert'],
  ];
  const month = async (number: string) => ({
    // With a column of the user's own, it is not known as a statement.
    [`export-${number}.csv`]: statement(number).replace('Currency', 'Currency,Checked').replaceAll('EUR', 'EUR,yes'),
    'sales.xlsx': await workbookOf({ Sales: sheet(`Z${number}`, `2026-${number}-07`), Old: sheet('Y', '2025-01-07') }),
    'till.csv': Buffer.from(
      `Ref,Date,Paid,Fee,Kassiererin Nº\nZ${number},2026-${number}-08,12.50,0.50,Zoë\n`,
      'latin1',
    ),
  });
  await drop(page, { 'january.zip': await zipOf({ ...(await month('01')), 'read-me.pdf': '%PDF-' }) });
  await sees(page, 'read-me.pdf was passed over');

  // One click says what a bare statement is.
  expect(await card(page, 'export-01.csv').getByLabel('Amount', { exact: true }).inputValue()).toBe('Amount');
  await totalsOf(page, 'export-01.csv').toEqual(['Money in 1 1.25 EUR', 'Money out 1 40.00 EUR']);
  await sees(page, 'Confirm what export-01.csv is.');
  await expectSound(page);
  await press(page, 'Read it as a bank statement');

  await card(page, 'till.csv').getByLabel('Encoding').selectOption('windows-1252');
  await card(page, 'till.csv').getByLabel('Read till.csv as').selectOption('payments');
  await totalsOf(page, 'till.csv').toEqual(['Payments 1 12.50 EUR', 'Fees taken from these 1 0.50 EUR']);
  await press(page, 'Read it as payments');

  await card(page, 'sales.xlsx').getByLabel('Sheet of a workbook').selectOption('Sales');
  await totalsOf(page, 'sales.xlsx').toEqual(['Orders 2 20.50 EUR']);
  expect(await card(page, 'sales.xlsx').getByLabel('storniert', { exact: true }).inputValue()).toBe('cancelled');
  await expectSound(page);
  await press(page, 'Read it as orders');
  await type(page, 'name', 'sheets');
  await type(page, 'cutoff', '2026-02-01T00:00');
  const january = await run(page);
  const statuses = async (id: string) =>
    (await site.api(`/runs/${id}/query`, { sql: 'SELECT order_id, status FROM orders ORDER BY 1' })).rows;
  expect(await statuses(january.id)).toMatchObject([{ order_id: 'Z01', status: 'paid' }, { status: 'cancelled' }]);

  await page.goto(`${site.url}/new?to=sheets`);
  await drop(page, await month('02'));
  await totalsOf(page, 'till.csv').toEqual(['Payments 1 12.50 EUR', 'Fees taken from these 1 0.50 EUR']);
  await type(page, 'cutoff', '2026-03-01T00:00');
  const february = await run(page);
  expect(february).toMatchObject({ fileCount: 6, counts: { orders: 4, bank: 4 } });
  expect(await statuses(february.id)).toContainEqual({ order_id: 'Z02', status: 'paid' });
});

test("a statement's columns can be chosen where they cannot be found", async () => {
  const page = await site.open('/new');
  await drop(page, {
    'konto.csv': 'Wann,Wozu,Eins,Zwei\n2026-01-05,Rent,7.00,-40.00\n2026-01-06,Interest,9.10,1.25\n',
  });
  await page.getByLabel('Read konto.csv as').selectOption('bank lines');
  await sees(page, 'Check the choices below.');
  await expectSound(page);
  await page.getByRole('combobox', { name: 'Amount', exact: true }).selectOption('Zwei');
  await page.getByLabel('Or one currency for all rows').fill('chf');
  await page.keyboard.press('Tab');
  await totalsOf(page, 'konto.csv').toEqual(['Money in 1 1.25 CHF', 'Money out 1 40.00 CHF']);
  await press(page, 'Start over');
  await sees(page, 'Or see it work first');
});

test("the next month is one drop, although its files have the last month's names", async () => {
  const page = await site.open('/new', { timezoneId: 'Europe/London' });
  await dropMonth(page, 'jan');
  await type(page, 'name', 'shop');
  await settled(page);
  expect(await run(page)).toMatchObject({ cutoff: '2026-02-01T00:00:00Z', fileCount: 4 });

  await follow(page, 'Today');
  await page
    .locator('.job', { has: page.getByRole('heading', { name: 'shop' }) })
    .getByText('Add files')
    .click();
  await dropMonth(page, 'feb');
  await expect.poll(() => page.getByText('It counts beside the earlier file').count()).toBe(4);
  await page.getByText('4 earlier files of shop will count too').click();
  await expectSound(page);
  const february = await run(page);

  const byHand = { input: ['jan', 'feb'], from: '2026-01-01', cutoff: '2026-03-01', timezone: 'Europe/London' };
  const expected = await site.api(`/runs/${await site.reconcile({ ...byHand, name: 'by hand' })}`);
  expect(february).toMatchObject({
    fileCount: 8,
    cutoff: expected.cutoff,
    summary: { money: expected.summary.money },
  });
  expect(february.summary.breaks.open).toBe(expected.summary.breaks.open);

  // The same days again are a correction, and a new job may not take the name.
  await page.goto(`${site.url}/new`);
  await page.setInputFiles('input[type=file]', join(site.cwd, 'jan/statement.sta'));
  await type(page, 'name', 'shop');
  await sees(page, 'There is a job named "shop" already.');
  await page.getByLabel('The job that the files are for').selectOption('shop');
  await sees(page, 'It replaces the earlier file of this name');
  await sees(page, '7 earlier files of shop will count too');
  await press(page, 'Keep both');
  await sees(page, '8 earlier files of shop will count too');
});
