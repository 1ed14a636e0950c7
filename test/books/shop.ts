import { join } from 'node:path';
import { acceptBreaks, closePeriod, reconcile } from '../../dist/index.js';
import { ordersCsv, stripeCsv } from '../close/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

export const REASON = '=1+1 <b>"small"</b>';

const ORDERS = [
  { name: '1001', at: '2026-01-05', total: 11_900, tax: 1900 },
  { name: '1002', at: '2026-01-06', total: 10_000, currency: 'USD' },
  { name: '1003', at: '2026-01-07', total: 123_456 },
  { name: '1004', at: '2026-01-08', total: 2000 },
  { name: '1005', at: '2026-01-09', total: 3000 },
  { name: '1006', at: '2026-01-30', total: 4000 },
];

const inPayout = (payout: string, due: string) => ({ payout, due });
const [FIRST, SECOND, THIRD] = [
  inPayout('po_1', '2026-01-12'),
  inPayout('po_2', '2026-01-30'),
  inPayout('po_3', '2026-02-03'),
];

const MONEY = [
  { id: 'ch_1', at: '2026-01-05', order: '1001', gross: 11_900, fee: 200, ...FIRST },
  { id: 'ch_2', at: '2026-01-06', order: '1002', gross: 9100, fee: 100, facing: '100.00,usd', ...FIRST },
  { id: 'ch_4', at: '2026-01-20', order: '1004', gross: 2500, ...SECOND },
  { id: 'ch_5', at: '2026-01-30', order: '1005', gross: 2900, ...THIRD },
];

const BANK = [
  'Date,Description,Amount,Currency,Balance',
  '2026-01-01,Rent,-500.00,EUR,500.00',
  '2026-01-12,STRIPE po_1,207.00,EUR,707.00',
  '2026-01-31,Interest,1.00,EUR,708.00',
  '',
].join('\n');

/** Closes January, and then February with a payment that January's download lacked. Gives the two folders. */
export async function closedShop() {
  const cwd = scratchFolder({
    'in/orders.csv': ordersCsv(ORDERS),
    'in/stripe.csv': stripeCsv(MONEY),
    'bank.csv': BANK,
  });
  const home = join(cwd, 'home');
  const settings = { cwd, home, input: 'in', bank: 'bank.csv', from: '2026-01-01', shop: 'Pots & <Pans>' };
  const run = (cutoff: string) =>
    reconcile({ ...settings, cutoff, bankRules: { Interest: 'interest' }, engine: 'direct' });
  const close = async (month: string, name = month) => {
    const out = join(cwd, name);
    await closePeriod(month, { home, out, by: 'controller', reason: 'being chased', journal: 'hledger' });
    return out;
  };

  await run('2026-02-01');
  await acceptBreaks(['order:6001005'], { home, by: 'controller', reason: REASON, account: 'Expenses:Bad debts' });
  const january = await close('2026-01');
  const late = { id: 'ch_6', at: '2026-01-31', order: '1006', gross: 4000, fee: 50 };
  writeFiles(cwd, { 'in/stripe-late.csv': stripeCsv([late]) });
  await run('2026-03-01');
  return { january, february: await close('2026-02'), close };
}
