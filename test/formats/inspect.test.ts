import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspect, reconcile } from '../../dist/index.js';
import { daybook, tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { csv, manyOrders, order } from './support.js';

const PAYMENTS = `Payments
Capture ID;Order ID;Currency;Amount Minor;Posted At;Received At
c1;007;eur;1.250;15.01.2026 14:30;15.01.2026 14:31
c2;008;eur;lots;16.01.2026 14:30;16.01.2026 14:31
`;

test('inspect shows the dialect, the layout and the rows as daybook sees them, and stores nothing', async () => {
  const cwd = scratchFolder({ 'a[1].txt': PAYMENTS, 'a1.txt': 'other' });
  const { status, stdout } = await daybook(['inspect', 'a[1].txt'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain('CSV with semicolons, header on line 2');
  expect(stdout).toContain("daybook's captures");
  expect(stdout).toMatch(/c1 +007 +EUR +1250 +2026-01-15T14:30:00Z/);
  expect(stdout).toContain('"lots" on line 4');
  expect(readdirSync(cwd).sort()).toEqual(['a1.txt', 'a[1].txt']);
});

test('a file that a run would refuse is shown as it stands, with the reason', async () => {
  const cwd = scratchFolder({ 'a.csv': csv(order('a', 1, '01/02/2026')) });
  const { status, stdout, stderr } = await daybook(['inspect', 'a.csv'], { cwd });
  expect([status, stdout, stderr]).toEqual([
    2,
    expect.stringContaining('01/02/2026'),
    expect.stringContaining('--date-order'),
  ]);
});

test('an unknown layout is shown as it stands, or through a mapping', async () => {
  const cwd = scratchFolder({ 'a.csv': 'No,Day,Sum\n1,2026-01-15,2.5\n2,2026-01-16,3\n' });
  expect(await inspect('a.csv', { cwd, rows: 1 })).toMatchObject({
    layout: null,
    records: 2,
    rows: [['1', '2026-01-15', '2.5']],
  });
  const columns = { order_id: 'No', currency: { value: 'USD' }, amount: 'Sum', posted_at: 'Day', received_at: 'Day' };
  const { rows } = await inspect('a.csv', { cwd, mapping: { columns } });
  expect(rows[0]).toEqual(['1', 'USD', '250', '2026-01-15T00:00:00Z', '2026-01-15T00:00:00Z']);
  await expect(inspect('absent.csv', { cwd })).rejects.toThrow('absent.csv: there is no such file');
});

test("a processor's export is recognised", async () => {
  const report = `balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,payment_metadata[order_id]
txn_1,2026-01-15 14:30:00,eur,12.50,0.50,12.00,charge,ch_1,1001`;
  expect(await inspect('a.csv', { cwd: scratchFolder({ 'a.csv': report }) })).toMatchObject({
    layout: expect.stringContaining('Stripe'),
    rows: [['capture', 'ch_1', '1001', 'EUR', '1250', '2026-01-15T14:30:00Z']],
  });
});

test('a job gives the same tables for a file that it has to tidy and read twice', async () => {
  const rows = manyOrders(100);
  const untidy = csv(...rows, `${order('z', '"1,250"')}\r`, '  ', 'Total,,11250,,');
  const cwd = scratchFolder({ 'clean.csv': csv(...rows, order('z', 1250)), 'untidy.csv': untidy });
  const job = (name: string) =>
    daybook(['reconcile', '--orders', `${name}.csv`, '--cutoff', '2026-02-01', '--out', name], { cwd });
  await job('clean');
  const { stdout, stderr } = await job('untidy');
  expect(stdout + stderr).toMatch(/untidy.csv.*line 104 is a totals row/);
  expect(tableBytes(join(cwd, 'untidy'))).toEqual(tableBytes(join(cwd, 'clean')));
});

test('a file read in another way is parsed again', async () => {
  const cwd = scratchFolder({ 'a.csv': csv(order('a', 1, '01/02/2026')) });
  const job = { cwd, home: join(cwd, 'home'), engine: 'direct', orders: 'a.csv', cutoff: '2026-01-31' };
  const early = await reconcile({ ...job, reading: { dateOrder: 'month-first' } });
  const late = await reconcile({ ...job, reading: { dateOrder: 'day-first' } });
  expect([early.counts.orders, late.counts.orders]).toEqual([1, 0]);
});
