import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { bundle, replay } from '../../../dist/index.js';
import { ordersFile } from '../../matching/support.js';
import { writeFiles } from '../../support/scratch.js';
import { expectOnScreen, expectSound, PHONE, press, sees } from './browser.js';
import { JANUARY, servedShop } from './site.js';

/** The newest line is first, as many banks have it. */
const statement = (...lines: string[]) =>
  ['Id,Date,Payer,Description,Amount,Balance,Currency', ...lines.toReversed().map((line) => `${line},EUR`), ''].join(
    '\n',
  );
const LINES = [
  'B7184660571,2026-01-07,Ada Quill,Order 1001 thank you,40.00,1040.00',
  'B9869867036,2026-01-09,Landlord,Rent January,-500.00,540.00',
  'B1528292392,2026-01-15,The Bank,Interest paid 01/2026,3.12,543.12',
  'B4207023173,2026-01-15,The Bank,INTEREST PAID bonus,1.00,544.12',
  'B3609116353,2026-01-20,Tax Office,Refund thank you,200.00,744.12',
];
const OWN = { name: 'own', input: 'orders.csv', bank: 'bank.csv', cutoff: '2026-02-01' };

const site = servedShop(async (shop) => {
  writeFiles(shop.cwd, {
    'orders.csv': ordersFile([{ name: '#1001', total: '40', at: '05 10:00:00', method: 'Bank Deposit' }]),
    'bank.csv': statement(...LINES),
    'refunded.csv': statement(LINES[0], 'B5510938274,2026-01-09,Ada Quill,Sorry,-15.00,1025.00'),
    'cut.csv': statement(...LINES.filter((line) => !line.includes('Rent'))),
  });
  await shop.reconcile(JANUARY);
  await shop.reconcile(OWN);
  await shop.reconcile({ ...OWN, name: 'refunded', bank: 'refunded.csv' });
  await shop.reconcile({ name: 'cut', bank: 'cut.csv', cutoff: '2026-01-16' });
});

const tidy = (texts: string[]) => texts.map((text) => text.replace(/\s+/g, ' ').trim());
const stepsOf = async (page: Page) => tidy(await page.locator('tbody tr, tfoot tr').allInnerTexts());
const linesOf = (page: Page) => page.getByRole('list', { name: 'Lines' }).getByRole('listitem');

test('a statement goes from its opening balance to its closing one, with unexplained lines first', async () => {
  const page = await site.open('/bank?job=own');
  await sees(page, 'The lines lead from the opening balance to the closing one');
  await expectSound(page);
  expect(await stepsOf(page)).toEqual([
    'Opening balance 1,000.00',
    'Unexplained 3 204.12',
    'Customer payment 1 40.00',
    'Other debit 1 -500.00',
    'Closing balance 5 744.12',
  ]);
  const amounts = () => linesOf(page).locator('.amount').allInnerTexts().then(tidy);
  expect((await amounts()).map((text) => text.split(' ')[0])).toEqual(['3.12', '1.00', '200.00', '40.00', '-500.00']);
  await linesOf(page).getByRole('link', { name: '#1001' }).waitFor();

  await page.getByLabel('Order of the lines').selectOption('booked');
  const balances = async () => (await amounts()).map((text) => text.split(' ').at(-1));
  await expect.poll(balances).toEqual(['1,040.00', '540.00', '543.12', '544.12', '744.12']);
  await linesOf(page).getByRole('link', { name: 'Unexplained' }).last().click();
  await page.getByRole('region', { name: 'Selected break' }).getByText('Tax Office · Refund thank you').waitFor();
  await page.keyboard.press('b');
  expect(await page.getByLabel('Lines that have this text').inputValue()).toBe('Refund thank you');
});

test('a statement that lacks a line says so, and sets apart what came after the cutoff', async () => {
  const page = await site.open('/bank?job=cut');
  await sees(page, 'The balance moved by -500.00 EUR that no line lists');
  expect(await stepsOf(page)).toEqual(expect.arrayContaining(['After the cutoff 1 200.00', 'In no line -500.00']));
});

test('a rule is made from a line, shows its effect first, lasts for the job, and can be removed', async () => {
  const page = await site.open('/bank?job=own');
  await press(page, 'Make a rule from The Bank · Interest paid 01/2026');
  const text = page.getByLabel('Lines that have this text');
  expect(await text.inputValue()).toBe('Interest paid');
  await text.fill('thank you');
  await sees(page, "It would take customers' payments away from their orders");
  await text.fill('interest paid');
  await sees(page, 'It covers 2 unexplained credits (4.12 EUR)');
  await expectSound(page);
  await page.getByLabel('Get this label').fill('interest');
  await page.getByLabel('Your name').fill('finance');
  await press(page, 'Add the rule');
  const steps = expect.poll(() => stepsOf(page));
  await steps.toContain('Unexplained 1 200.00');
  await steps.toContain('Rule: interest 2 4.12');

  const next = await site.reconcile({ ...OWN, cutoff: '2026-03-01' });
  expect((await site.api(`/runs/${next}/breaks`)).breaks.map(({ id }) => id)).toEqual(['bank:B3609116353']);
  const { file } = await bundle(next, { home: site.home, out: `${site.cwd}/february.zip` });
  expect(await replay(file, { home: `${site.cwd}/elsewhere` })).toMatchObject({ identical: true });

  await page.reload();
  await press(page, 'Remove the rule for interest paid');
  await page.getByLabel('Reason').fill('too wide');
  await page.keyboard.press('Enter');
  await steps.toContain('Unexplained 3 204.12');
});

test("a real shop's statement fits a phone, also in the dark", async () => {
  const page = await site.open('/bank?job=shop', { ...PHONE, colorScheme: 'dark' });
  await expectOnScreen(linesOf(page).locator('.amount'), page.locator('td.amount'));
  await expectSound(page);
});

test('money that went out is matched to the order that it refunds', async () => {
  const page = await site.open('/bank?job=refunded');
  await press(page, 'It is a refund: Ada Quill · Sorry');
  await page.getByLabel('Order number').fill('1001');
  await page.getByLabel('Your name').fill('finance');
  await press(page, 'Match');
  await linesOf(page).filter({ hasText: 'Sorry' }).getByRole('link', { name: '#1001' }).waitFor();
});
