import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { closePeriod, reconcile, verify } from '../../dist/index.js';
import { filesIn, postings, sums } from './support.js';

const balancesIn = (folder: string) => {
  const [header, ...rows] = readFileSync(join(folder, 'balances.csv'), 'utf8').trim().split('\n');
  const cells = (row: string) =>
    row.split(',').map((cell, index) => [header.split(',')[index], index < 2 ? cell : +cell]);
  return Object.fromEntries(rows.map((row) => [row.split(',')[0], Object.fromEntries(cells(row))]));
};

/**
 * Closes a generated shop's January and February, and holds them against its `truth/totals.json`. January's download of
 * the `late` source ends early, and the rest arrives with February's.
 */
export async function checkCloses(cwd: string, { late, opening, ...settings }) {
  const home = join(cwd, 'home');
  const close = async (month: string, out: string, more = {}) => {
    const closed = await closePeriod(month, { home, out: join(cwd, out), reason: 'being chased', ...more });
    return { closed, balances: balancesIn(join(cwd, out)) };
  };
  const run = (input: string[], cutoff: string) =>
    reconcile({ ...settings, cwd, home, input, cutoff, from: '2026-01-01' });
  await run(['jan'], '2026-02-01');
  const jan = await close('2026-01', 'january', { opening });
  const { table } = await run(['jan', 'feb'], '2026-03-01');
  const feb = await close('2026-02', 'february');

  const truth = JSON.parse(readFileSync(join(cwd, 'truth/totals.json'), 'utf8'));
  const corrections = (await postings(home, '2026-02')).filter(({ cause }) => cause !== null);
  for (const processor of Object.keys(truth.jan)) {
    const lateRows = corrections.filter(({ role, party }) => role === 'clearing' && party === processor);
    const { fee = 0, ...others } = sums(lateRows, ({ event }) => event);
    const lateNet = Object.values(others).reduce((sum, amount) => sum + amount, fee);
    expect(lateNet !== 0, processor).toBe(processor === late);
    expect(jan.balances[processor]).toMatchObject({
      fees_minor: truth.jan[processor].fees_minor + fee,
      closing_minor: truth.jan[processor].closing_balance_minor - lateNet,
    });
    expect(feb.balances[processor]).toMatchObject({
      opening_minor: jan.balances[processor].closing_minor,
      fees_minor: truth.feb[processor].fees_minor - fee,
      closing_minor: truth.feb[processor].closing_balance_minor,
    });
  }

  const lateRows = corrections.filter(
    ({ cause, role }) => cause === 'late_file' && ['clearing', 'bank'].includes(role),
  );
  expect(lateRows.length).toBeGreaterThan(0);
  const latePayments = lateRows.filter(({ role, event }) => role === 'clearing' && event === 'payment');
  for (const { file, line, belongs_to, amount_minor } of latePayments) {
    expect([file.split('/')[0], belongs_to.slice(0, 7)]).toEqual(['feb', '2026-01']);
    const row = readFileSync(join(cwd, file), 'utf8').split('\n')[Number(line) - 1];
    expect(row.replace(/[.,]/g, '')).toContain(String(amount_minor));
  }

  const feeRows = readFileSync(join(cwd, 'february/corrections.csv'), 'utf8').match(/^.*,fee,capture:.*$/gm) ?? [];
  expect(feeRows.filter((row) => row.split(',')[3] !== '').length > 0).toBe(feeRows.length > 0);

  // No money is lost between the orders and the processors: each order's accounts hold what it lacks or has too much.
  const all = await postings(home);
  const lacking = (await table('orders')).map(({ order_id, expected_minor, captured_minor, net_minor }) => {
    const excess = net_minor > expected_minor ? net_minor - expected_minor : 0n;
    const short = expected_minor > captured_minor ? expected_minor - captured_minor : 0n;
    return { order_id, amount_minor: short - excess };
  });
  const isOwed = ({ role, event }) => role === 'receivable' && event !== 'owed';
  expect(sums(all.filter(isOwed), (row) => row.order_id)).toEqual(sums(lacking, (row) => row.order_id));
  const unreported = all.filter(({ role, party }) => role === 'other_payments' && party !== 'gift_card');
  expect(sums(unreported)).toEqual({});

  await close('2026-01', 'january-again');
  expect(filesIn(join(cwd, 'january-again'))).toEqual(filesIn(join(cwd, 'january')));
  expect(await verify({ home })).toMatchObject({ ok: true });
  return { jan: jan.closed, feb: feb.closed };
}
