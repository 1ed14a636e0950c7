import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import which from 'which';
import { acceptBreaks, reconcile } from '../../dist/index.js';
import { bank, itemized, orders } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';

const PAYOUT = 'po_1QmWwMmWwMZvKYlo2CWmMw8x';
const CHARGE = 'ch_3QmWwMmWwMZvKYlo2C0WmMw9';
const LONG_NAME = `${'Itemized_balance_change_from_activity_'.repeat(3)}EUR.csv`;
const AT = '2026-01-02 10:00:00';

/** Every column of the widest tables is in the hundreds of millions. */
const FILES = {
  'orders.csv': `${orders()}A1,EUR,98765432109,${AT},${AT}\nA2,EUR,88888888888,${AT},${AT}\nA3,EUR,100,${AT},${AT}\n`,
  [LONG_NAME]: itemized(
    ...[
      'txn_1,@,charge,ch_1,ch_1,A1,eur,987654321.09,123456789.01,864197532.08',
      'txn_2,@,refund,re_1,ch_1,,eur,-222222222.22,0,-222222222.22',
      `txn_3,@,charge,${CHARGE},${CHARGE},,eur,777777777.77,0,777777777.77`,
      'txn_4,@,refund,re_2,ch_gone,,eur,-333333333.33,0,-333333333.33',
      'txn_5,@,dispute,dp_1,ch_1,,eur,-444444444.44,0,-444444444.44',
      'txn_6,@,other_adjustment,adj_1,,,eur,-555555555.55,0,-555555555.55',
    ].map((row) => `${row.replace('@', AT)},${PAYOUT},2026-01-05 00:00:00`),
  ),
  'bank.csv': bank('2026-01-02,Rent,-10.00,EUR', '2026-01-31,Rent,-10.00,EUR'),
};

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: await which('chromium'), args: ['--disable-gpu'] });
});
afterAll(() => browser.close());

/** The share of a page's pixels that are dark. */
function inkOf(pdf: string, page: number): number {
  const pixels = execFileSync('pdftoppm', ['-gray', '-r', '20', '-f', `${page}`, '-l', `${page}`, pdf]);
  return pixels.filter((grey) => grey < 64).length / pixels.length;
}

test('the report prints whole on A4 and Letter, on white paper whatever the screen', async () => {
  const cwd = scratchFolder(FILES);
  const home = join(cwd, 'home');
  const job = { orders: 'orders.csv', input: LONG_NAME, bank: 'bank.csv', cutoff: '2026-02-01', cwd, home };
  await reconcile(job);
  await acceptBreaks(['order:A3'], { home, reason: `see ${'x'.repeat(200)}`, by: 'finance' });
  await reconcile({ ...job, out: 'out' });

  const page = await browser.newPage({ colorScheme: 'dark' });
  await page.setContent(readFileSync(join(cwd, 'out/report.html'), 'utf8'));
  const colours = await page.evaluate(() => [
    getComputedStyle(document.body).backgroundColor,
    getComputedStyle(document.querySelector('.plot .paper')).fill,
    getComputedStyle(document.querySelector('.plot .heading')).fill,
  ]);
  expect(colours).toEqual(['rgb(20, 24, 29)', 'rgb(20, 24, 29)', 'rgb(237, 240, 243)']);

  const figures = await page.locator('td.figure').allInnerTexts();
  const headings = await page.locator('th').allInnerTexts();
  expect(figures).toEqual(expect.arrayContaining(['1,876,543,210.97', '123,456,789.01', '-555,555,555.55']));
  const prose = (await page.locator('body').innerText()).replaceAll(/(po|ch|re)_\w+|Itemized\S+/g, '');
  expect(prose).not.toMatch(/[a-z]_[a-z]|\d{4}-\d\d-\d\d/);

  const titleHeight = await page.evaluate(() => {
    const text = document.createRange();
    text.selectNodeContents(document.querySelector('h1'));
    return (text.getBoundingClientRect().height - 1) * 0.75;
  });
  for (const format of ['A4', 'Letter']) {
    const path = join(cwd, `${format}.pdf`);
    await page.pdf({ path, format, printBackground: true });
    const text = String(execFileSync('pdftotext', ['-raw', path, '-']));
    const words = text.split(/\s+/);
    const times = (list: string[], word: string) => list.filter((each) => each === word).length;
    for (const figure of figures.filter(Boolean)) {
      expect(times(words, figure), `${figure} on ${format}`).toBeGreaterThanOrEqual(times(figures, figure));
    }
    expect(words).toEqual(expect.arrayContaining([PAYOUT, CHARGE, ...headings.flatMap((each) => each.split(' '))]));

    // Chromium shrinks a page that is too wide before it cuts it, so whole text alone does not show that it fits.
    const boxes = String(execFileSync('pdftotext', ['-bbox', path, '-']));
    const [, top, bottom] = /yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">Reconciliation:/.exec(boxes);
    expect(bottom - top, 'the title has its full size').toBeGreaterThanOrEqual(titleHeight * 0.99);
    for (let number = 1; number < text.split('\f').length; number++) expect(inkOf(path, number)).toBeLessThan(0.03);
  }
}, 120_000);
