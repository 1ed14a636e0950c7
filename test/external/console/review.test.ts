import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { listBreaks, listDecisions, listRuns, matchPayment } from '../../../dist/index.js';
import { bankFile, ordersFile, stripeFile } from '../../matching/support.js';
import { daybook } from '../../support/daybook.js';
import { writeFiles } from '../../support/scratch.js';
import { capturesCsv, ordersCsv } from '../../support/shop.js';
import { expectOnScreen, expectSound, follow, PHONE, press, sees, visit } from './browser.js';
import { JANUARY, servedShop } from './site.js';

const charge = (number: number) => `ch_3QxK9mLkdIwHu7ix0f8Zb2V${number}`;
const twins = (first: number, total: string, who: string) =>
  [0, 1].map((n) => ({ name: `#${first + n}`, total, at: `08 10:0${n * 5}:00`, who }));

/** Three payments that each fit two orders, and a transfer for two orders. */
const DOUBTFUL = {
  'doubtful/orders.csv': ordersFile([
    ...twins(1001, '90', 'Ada Quill'),
    ...twins(1003, '80', 'Bea Thorn'),
    ...twins(1005, '70', 'Cy Marsh'),
    { name: '#1007', total: '20', at: '06 10:00:00', method: 'Bank Deposit' },
    { name: '#1008', total: '15', at: '07 10:00:00', method: 'Bank Deposit' },
  ]),
  'doubtful/stripe.csv': stripeFile([
    { id: charge(1), amount: '90', at: '08 10:06:00', who: 'Ada Quill' },
    { id: charge(2), amount: '80', at: '08 10:06:00', who: 'Bea Thorn' },
    { id: charge(3), amount: '70', at: '08 10:06:00', who: 'Cy Marsh' },
  ]),
  'doubtful/bank.csv': bankFile([{ id: 'B4895113083', amount: '35.00', day: '20', text: 'with thanks' }]),
};
const unpaid = Array.from({ length: 53 }, (_, n) => `${6100000032768 + n},USD,${1000 + n}`);
const PLAIN = {
  'many.csv': ordersCsv(...unpaid),
  'debits.csv': bankFile([{ id: 'B4895113084', amount: '-500.00', day: '09', text: 'Rent' }]),
  'one.csv': ordersCsv('6100000032768,USD,1250'),
  'conflict.csv': capturesCsv(`${charge(4)},6100000032768,USD,1520`, `${charge(4)},6100000032768,USD,1250`),
};

const site = servedShop(async (shop) => {
  const cutoff = '2026-02-01';
  writeFiles(shop.cwd, { ...DOUBTFUL, ...PLAIN });
  await shop.reconcile(JANUARY);
  await shop.reconcile({ name: 'doubtful', input: 'doubtful', cutoff });
  await shop.reconcile({ name: 'many', orders: 'many.csv', cutoff });
  await shop.reconcile({ name: 'conflict', orders: 'one.csv', captures: 'conflict.csv', cutoff });
  await shop.reconcile({ name: 'early', orders: 'many.csv', cutoff: '2025-02-01' });
  await shop.reconcile({ name: 'bank alone', bank: 'debits.csv', cutoff });
});
const { home } = site;

async function signedIn(name: string, role: string, path: string) {
  const { stdout } = await daybook(['token', 'add', name, '--role', role, '--json'], { cwd: site.cwd });
  return visit(`${site.url}${path}#token=${JSON.parse(stdout).token}`);
}

const listOf = (page: Page) => page.getByRole('region', { name: 'Breaks' });
const detailOf = (page: Page) => page.getByRole('region', { name: 'Selected break' });
const selects = (page: Page, text: string) => listOf(page).locator('[aria-current]', { hasText: text }).waitFor();
const runsOf = async (job: string) => (await listRuns({ home })).filter(({ name }) => name === job);

async function fillIn(page: Page, fields: Record<string, string>) {
  const dialog = page.getByRole('dialog');
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'detached' });
}

test('one key confirms a suggestion and moves on, and the figures follow by themselves', async () => {
  const page = await signedIn('Büro', 'operator', '/breaks?job=doubtful&kind=likely_match');
  await selects(page, charge(1));
  await detailOf(page).getByRole('button', { name: 'Confirm #1002' }).waitFor();
  await sees(page, /e-?mail/i);
  await expectSound(page);

  await page.keyboard.press('c');
  await selects(page, charge(2));
  expect(await listOf(page).innerText()).not.toContain(charge(1));
  await page.keyboard.press('2');
  await selects(page, charge(3));
  await page.keyboard.press('u');
  await selects(page, charge(2));
  await page.keyboard.press('j');
  await selects(page, charge(3));
  await page.keyboard.press('r');
  await sees(page, 'Suggested order');
  await detailOf(page).getByText('is not for').waitFor();
  await selects(page, charge(3));

  await expect.poll(async () => (await listBreaks({ home, job: 'doubtful' })).pending).toEqual([]);
  const [latest] = await runsOf('doubtful');
  await page
    .getByLabel('Run', { exact: true })
    .locator(':checked', { hasText: latest.id.slice(0, 6) })
    .waitFor({ state: 'attached' });
  const { rows } = await site.api(`/runs/${latest.id}/tables/matches`);
  expect(rows.filter((row) => row.includes('decision')).map(([payment]) => payment)).toEqual([charge(1)]);
  const log = await listDecisions({ home, job: 'doubtful' });
  expect(log.map(({ kind, by }) => `${kind} ${by}`)).toEqual(['match Büro', 'match Büro', 'undo Büro', 'reject Büro']);

  await follow(page, 'Log of decisions');
  await press(page, `Undo decision ${log[0].decision}`);
  await expectSound(page);
  expect(await page.getByLabel('Your name').count()).toBe(0);
  await fillIn(page, { Reason: 'the other order' });
  await page.getByRole('link', { name: /^Open/ }).click();
  await listOf(page).getByText(charge(1)).waitFor();
});

test('a transfer is matched to two orders by hand, and a refusal keeps the form', async () => {
  const page = await site.open('/breaks?job=doubtful&break=bank:B4895113083');
  await press(page, 'Match');
  await page.getByLabel('Order number').fill('1099');
  await page.getByLabel('Your name').fill('sales');
  await page.keyboard.press('Enter');
  await sees(page, 'has no order "1099"');
  await press(page, 'Add another order');
  await expectSound(page);
  await fillIn(page, { 'Order number': '#1007', 'Order 2': '1008' });
  await sees(page, 'B4895113083 is for #1007 and #1008.');
  await expect.poll(() => listOf(page).innerText()).not.toMatch(/B4895113083|#1007|#1008/);
});

test('a version is chosen by its number, and decisions made elsewhere wait until somebody asks', async () => {
  const page = await site.open('/breaks?job=conflict');
  await sees(page, 'The rows disagree');
  await expectSound(page);
  await page.keyboard.press(String((await page.locator('.options strong').allInnerTexts()).indexOf('12.50 USD') + 1));
  await fillIn(page, { 'Your name': 'sales' });
  await sees(page, 'No open breaks');
  expect(await runsOf('conflict')).toHaveLength(2);

  await matchPayment(charge(4), ['6100000032768=10.00'], { home, job: 'conflict' });
  await page.reload();
  await sees(page, 'The figures do not have 1 decision yet.');
  await press(page, 'Update the figures');
  await sees(page, 'Paid too little');
});

test('several decisions in a row are taken in by one run', async () => {
  await site.reconcile({ name: 'quick', input: 'doubtful', cutoff: '2026-02-01' });
  const [{ id }] = await runsOf('quick');
  const match = (n: number) => site.api(`/runs/${id}/matches`, { payment: charge(n), orders: [`${999 + 2 * n}`] });
  await Promise.all([1, 2, 3].map(match));
  const state = () => site.api(`/runs/${id}/catch-up`);
  await expect.poll(state).toMatchObject({ waiting: 0, isUnderWay: false });
  expect((await runsOf('quick')).map((run) => run.id)).toEqual([(await state()).run, id]);
});

test('with real ids, a break is noted, assigned, accepted and reopened without scrolling sideways', async () => {
  const page = await site.open('/breaks?job=shop&kind=payout_missing,payout_differs,payout_credited_twice');
  const detail = detailOf(page);
  const first = await listOf(page).locator('[aria-current] span').innerText();
  await expectOnScreen(detail.getByRole('button'));
  await expectSound(page);

  await page.keyboard.press('n');
  await fillIn(page, { Note: 'asked the bank', 'Your name': 'finance' });
  await expect.poll(() => listOf(page).locator('[aria-current] span').innerText()).not.toBe(first);
  await page.keyboard.press('k');
  await detail.getByText('asked the bank').waitFor();
  await page.keyboard.press('s');
  await fillIn(page, { Assignee: 'treasury' });
  await listOf(page).getByRole('link', { name: 'Assigned to treasury' }).click();
  await press(page, 'Accept');
  const reason = 'The bank confirmed by letter that it will put this right in February, with its apologies';
  await fillIn(page, { Reason: reason, 'Account to write': 'Bank charges' });
  expect(await listOf(page).innerText()).not.toContain(first);

  await follow(page, 'Accepted 1');
  await expectOnScreen(listOf(page).getByText(reason), detail.getByText(reason));
  await expectSound(page);
  await detail.getByRole('button', { name: /^Undo the acceptance/ }).click();
  await fillIn(page, { Reason: 'no letter came' });
  await page.getByRole('link', { name: 'Accepted 0' }).waitFor();
});

test('a bulk action names its count and total, and accepting the whole last page turns back a page', async () => {
  const page = await site.open('/breaks?job=many&offset=50');
  await page.getByLabel('Select all on this page').check();
  await listOf(page).getByText('3 breaks, for 30.03 USD').waitFor();
  await expectSound(page);
  await press(page, 'Accept 3');
  await sees(page, 'Accept 3 breaks, for 30.03 USD');
  await fillIn(page, { Reason: 'tests', 'Your name': 'finance' });
  await sees(page, '1–50 of 50');
  expect(await listOf(page).getByRole('link').count()).toBe(50);
  await press(page, 'Undo');
  await sees(page, '1–50 of 53');
});

test('the keys go on past the end of a page, and back', async () => {
  const page = await site.open('/breaks?job=many&break=order:6100000032771');
  await selects(page, '6100000032771');
  await page.keyboard.press('j');
  await selects(page, '6100000032770');
  await sees(page, '51–53 of 53');
  await page.keyboard.press('k');
  await selects(page, '6100000032771');
});

test('a phone shows the list or one break, also in the dark', async () => {
  const page = await site.open('/breaks?job=shop', { ...PHONE, colorScheme: 'dark' });
  await listOf(page).waitFor();
  expect(await detailOf(page).isVisible()).toBe(false);
  await expectSound(page);
  await listOf(page).getByRole('link').first().click();
  await expectOnScreen(detailOf(page).getByRole('button', { name: 'Accept' }));
  await expectSound(page);
  await press(page, 'Back to the list');
  await listOf(page).waitFor();
});

test('an auditor reads the suggestions and is offered no decision, and is signed out when revoked', async () => {
  const page = await signedIn('audit', 'auditor', `/breaks?job=doubtful&break=capture:${charge(2)}`);
  await sees(page, 'Suggested orders');
  await expectSound(page);
  expect(await detailOf(page).getByRole('button').allInnerTexts()).toEqual(['Previous', 'Next']);
  expect(await page.getByRole('checkbox').count()).toBe(0);
  await daybook(['token', 'revoke', 'audit'], { cwd: site.cwd });
  await follow(page, 'Bank');
  await page.getByLabel('Access token').waitFor();
});

test.each(['early', 'bank alone'])('a run that reconciled nothing is not green: %s', async (job) => {
  const page = await site.open(`/breaks?job=${job}`);
  const warning = page.locator('.verdict.warn', { hasText: 'Nothing was reconciled' });
  await warning.waitFor();
  await expectSound(page);
  expect(await page.locator('.verdict.good').count()).toBe(0);
  await follow(page, 'Today');
  await page.locator('.job', { hasText: job }).locator(warning).waitFor();
  await page.goto(`${site.url}/runs/${(await runsOf(job))[0].id}`);
  await warning.waitFor();
});
