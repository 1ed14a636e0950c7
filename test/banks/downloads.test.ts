import { expect, test } from 'vitest';
import { explain } from '../../dist/index.js';
import { itemized, lines, orders, runIn, runOn } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';

const STRIPE = itemized('txn_1,2026-01-14 00:00:00,payout,po_1,,,eur,-295.25,0,-295.25,po_1,2026-01-15 00:00:00');
const MT940 = [
  ...[':20:1', ':25:37040044/532013000', ':28C:1', ':60F:C260114EUR10,00'],
  ...[':61:260115C295,25NTRFNONREF//B77', ':86:STRIPE po_1', ':61:260116D5,00NCHGNONREF', ':62F:C260116EUR300,25\n'],
].join('\n');
const TABLE = 'Buchungstag;Verwendungszweck;Betrag\n16.01.2026;Entgelt;-5,00\n15.01.2026;Stripe Payments;295,25\n';

test("one folder holds statements in two formats, and the one without a currency takes the job's", async () => {
  const cwd = scratchFolder({ 'in/stripe.csv': STRIPE, 'in/a.sta': MT940, 'in/b.csv': TABLE });
  const home = `${cwd}/home`;
  const { run, deposits } = await runIn(cwd, { input: 'in', home });
  expect(lines(deposits, 'status', 'credit_id')).toEqual(['matched B77']);
  expect((await run.table('bank')).map(({ amount_minor }) => amount_minor)).toEqual([29525n, -500n]);
  expect(JSON.stringify(run.notices)).toContain('it names no currency');
  const story = JSON.stringify(await explain('po_1', { home }), (_, value) => (typeof value === 'bigint' ? 0 : value));
  expect(story).toMatch(/a\.sta","sha256":"\w+","line":5,"text":"2026-01-15 \| 295\.25 \| B77/);
  expect(story).toMatch(/b\.csv","sha256":"\w+","line":3/);
});

test("a statement does not take the job's currency if there are two, or if its amounts deny it", async () => {
  const inDollars = orders('A 100').replace('EUR', 'USD');
  await expect(runOn({ 's.csv': STRIPE, 'o.csv': inDollars, 'bank.csv': TABLE })).rejects.toThrow(/several: EUR, USD/);
  await expect(runOn({ 's.csv': STRIPE, 'bank.csv': 'Date,Amount\n2026-01-15,-$5.00\n' })).rejects.toThrow(
    /not in EUR/,
  );
});
