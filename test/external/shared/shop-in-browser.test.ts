import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/daybook.js';
import { scratchFolder } from '../../support/scratch.js';
import { downloaded, follow, press, sees } from '../console/browser.js';
import { visitSignedIn } from '../console/site.js';

// A shop from a generator that shares no code with this project.
const GENERATOR = join(ROOT, '../shared/shop/make_shop.py');

test("a shop's unedited downloads become two closed months in the browser alone", async () => {
  const cwd = scratchFolder();
  execFileSync('python3', [GENERATOR, cwd, '--seed', '2', '--orders', '600']);
  const truth = JSON.parse(readFileSync(join(cwd, 'truth/totals.json'), 'utf8'));
  const page = await visitSignedIn(cwd);
  const drop = (month: string) =>
    page.setInputFiles(
      'input[type=file]',
      readdirSync(join(cwd, month)).map((name) => join(cwd, month, name)),
    );
  async function runAndClose(month: string) {
    await press(page, 'Run');
    await page.getByRole('status').getByText('Completed').waitFor();
    await follow(page, 'Close');
    await page.getByLabel(/Why can it be closed/).fill('Each is being followed up');
    await page.getByLabel('Your name').fill('finance');
    await press(page, `Close ${month}`);
    await sees(page, `${month} is closed`);
  }
  async function expectClosing(processor: string, minor: number) {
    const row = page.getByRole('region', { name: 'Balances' }).getByRole('row', { name: processor });
    expect(Number((await row.getByRole('cell').nth(2).innerText()).replace(/[,.]/g, ''))).toBe(minor);
  }

  await drop('jan');
  // The carrier's advice of cash on delivery is the one file that daybook does not know.
  await press(page, 'Read it as payments');
  await runAndClose('January 2026');
  await expectClosing('Stripe', truth.jan.stripe.closing_balance_minor);
  expect(await downloaded(page, 'Download the pack')).toContain('pack.xlsx');

  await follow(page, 'Add files');
  await sees(page, '7 earlier files');
  await drop('feb');
  await runAndClose('February 2026');
  await expectClosing('Stripe', truth.feb.stripe.closing_balance_minor);
  await expectClosing('PayPal', truth.feb.paypal.closing_balance_minor);
  await sees(page, 'Late file');
});
