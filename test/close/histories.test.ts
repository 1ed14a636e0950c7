import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  acceptBreaks,
  closePeriod,
  listBreaks,
  listDecisions,
  reconcile,
  reopenPeriod,
  undoDecisions,
} from '../../dist/index.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { ordersCsv, postings, stripeCsv, sums } from './support.js';

const MONTHS = ['2026-01', '2026-02', '2026-03'];
const DAYS = 90;
const dayOf = (day: number) => new Date(Date.UTC(2026, 0, 1 + day)).toISOString().slice(0, 10);
const monthOf = (day: number) => new Date(Date.UTC(2026, 0, 1 + day)).getUTCMonth();

/** A download may be a month or two late, and may leave the folder again. */
const arrival = fc.record({
  delay: fc.constantFrom(0, 0, 0, 1, 2),
  leaves: fc.constantFrom(false, false, false, false, true),
});
const later = fc.option(fc.integer({ min: 0, max: 45 }), { freq: 2, nil: undefined });

const sale = fc.record({
  day: fc.integer({ min: -10, max: 80 }),
  total: fc.integer({ min: 500, max: 9000 }),
  currency: fc.constantFrom('EUR', 'EUR', 'USD'),
  paid: fc.constantFrom([1], [1], [1], [], [0.5], [1, 1]),
  editedBy: fc.constantFrom(0, 0, 300),
  refundedAfter: later,
  refundFailsAfter: later,
  cancelledAfter: later,
  order: arrival,
  money: arrival,
});

const history = fc.record({
  sales: fc.array(sale, { minLength: 25, maxLength: 40 }),
  writeOffs: fc.array(fc.nat(), { minLength: 6, maxLength: 6 }),
});

/** Each row of Stripe's, with the month whose download has it. */
function moneyOf(sales) {
  const rows = sales.flatMap(({ day, total, currency, paid, refundedAfter, refundFailsAfter, money }, index) => {
    const order = String(1000 + index);
    const row = (id: string, kind: string, on: number, amount: number, more = {}) => {
      const gross = currency === 'EUR' ? amount : Math.round(amount * 0.9);
      const facing = `${(amount / 100).toFixed(2)},${currency}`;
      return { id, kind, day: on, at: dayOf(on), gross, order, facing, ...money, ...more };
    };
    const charges = paid.map((share, nth) =>
      row(`ch_${index}_${nth}`, 'charge', day, Math.round(total * share), { fee: 30 }),
    );
    if (charges.length === 0 || refundedAfter === undefined) return charges;
    const [id, of, refundedOn] = [`re_${index}`, { charge: charges[0].id }, day + refundedAfter + 1];
    const failure =
      refundFailsAfter === undefined ? [] : [row(id, 'refund_failure', refundedOn + refundFailsAfter + 1, 200, of)];
    return [...charges, row(id, 'refund', refundedOn, -200, of), ...failure];
  });
  return rows.filter(({ day }) => day < DAYS);
}

function presentIn(month: number, day: number, { delay, leaves }) {
  const arrives = (day < 0 ? 0 : monthOf(day)) + delay;
  return leaves ? month === arrives : month >= arrives;
}

/** The folder as it is at one month's close. */
function downloads(sales, month: number) {
  const orders = sales.flatMap(({ day, total, currency, editedBy, cancelledAfter, order }, index) => {
    const cancelledOn = cancelledAfter === undefined ? DAYS : day + cancelledAfter + 1;
    const cancelled =
      cancelledOn < DAYS && (cancelledOn < 0 || monthOf(cancelledOn) <= month) ? dayOf(cancelledOn) : undefined;
    const now = total + (month === 2 ? editedBy : 0);
    const listed = {
      name: String(1000 + index),
      at: dayOf(day),
      total: now,
      tax: Math.round(now / 6),
      currency,
      cancelled,
    };
    return presentIn(month, day, order) ? [listed] : [];
  });
  const money = moneyOf(sales).filter((row) => presentIn(month, row.day, row));
  const anchor = { id: 'ch_first', at: '2026-01-01', day: 0, gross: 100, fee: 0 };
  const files = { 'in/orders.csv': ordersCsv(orders), 'in/stripe.csv': stripeCsv([anchor, ...money]) };
  return { files, money: [anchor, ...money] };
}

const total = (rows, amountOf) => rows.reduce((sum, row) => sum + Number(amountOf(row)), 0);
const atLeastZero = (minor: bigint) => (minor > 0n ? minor : 0n);
const OPENING = 50_000;

test("the months' movements and corrections add up to the latest cumulative result", {
  timeout: 3_600_000,
}, async () => {
  const causes = new Set();
  const property = fc.asyncProperty(history, async ({ sales, writeOffs }) => {
    const cwd = scratchFolder();
    const home = join(cwd, 'home');
    const job = { cwd, home, input: 'in', name: 'shop' };
    const closes = [];
    for (const [month, name] of MONTHS.entries()) {
      rmSync(join(cwd, 'in'), { recursive: true, force: true });
      writeFiles(cwd, downloads(sales, month).files);
      await reconcile({ ...job, cutoff: `2026-0${month + 2}-01` });
      const { breaks } = await listBreaks({ home, estimate: false });
      const chosen = writeOffs.slice(2 * month, 2 * month + 2).map((pick) => breaks[pick % breaks.length].id);
      await acceptBreaks([...new Set(chosen)], { home, reason: 'lost', account: 'Losses' });
      const losses = breaks.filter(({ kind, id }) => kind === 'records_missing' && !chosen.includes(id));
      for (const { id } of losses) await acceptBreaks([id], { home, reason: 'deleted on purpose' });
      if (month === 2) {
        const [first] = await listDecisions({ home });
        await undoDecisions([`decision:${first.decision}`], { home, reason: 'not lost after all' });
      }
      const first = month === 0 ? { first: true, opening: { stripe: '500.00' } } : {};
      closes.push(await closePeriod(name, { home, reason: 'carried forward', complete: true, ...first }));
    }

    // The processor's columns, against the rows that the last download has.
    const months = closes.map(({ balances: [stripe] }) => stripe);
    const money = downloads(sales, 2).money.filter(({ day }) => day >= 0);
    const grossOf = (...kinds) => total(money, ({ kind = 'charge', gross }) => (kinds.includes(kind) ? gross : 0));
    expect({
      sales: total(months, (row) => row.sales_minor),
      refunds: total(months, (row) => row.refunds_minor),
      fees: total(months, (row) => row.fees_minor),
      closing: Number(months[2].closing_minor),
    }).toEqual({
      sales: grossOf('charge'),
      refunds: 0 - grossOf('refund', 'refund_failure'),
      fees: total(money, ({ fee = 0 }) => fee),
      closing: OPENING + total(money, ({ gross, fee = 0 }) => gross - fee),
    });
    for (const [index, row] of months.entries()) {
      expect(row.opening_minor).toBe(months[index - 1]?.closing_minor ?? BigInt(OPENING));
      const moved = row.sales_minor - row.refunds_minor - row.fees_minor - row.disputes_minor + row.other_minor;
      expect(row.opening_minor + moved - row.paid_out_minor).toBe(row.closing_minor);
    }

    // What each order owes, against the last run's own table.
    const all = await postings(home);
    const { table } = await reconcile({ ...job, cutoff: '2026-04-01' });
    const owing = (await table('orders')).map(({ order_id, expected_minor, captured_minor, net_minor }) => {
      const short = atLeastZero(expected_minor - captured_minor);
      const uneven = atLeastZero(-net_minor) - atLeastZero(net_minor - expected_minor);
      return { order_id, amount_minor: short + uneven };
    });
    const receivable = all.filter(({ role, event }) => role === 'receivable' && !['owed', 'write_off'].includes(event));
    expect(sums(receivable, (row) => row.order_id)).toEqual(sums(owing, (row) => row.order_id));

    // Every account and record, against books in which each month was closed with the last files and decisions.
    for (const name of MONTHS.toReversed()) await reopenPeriod(name, { home, reason: 'with hindsight' });
    for (const [month, name] of MONTHS.entries()) {
      const first = month === 0 ? { first: true, opening: { stripe: '500.00' } } : {};
      await closePeriod(name, { home, reason: 'with hindsight', complete: true, ...first });
    }
    const byLine = (row) => [row.event, row.record, row.role, row.party, row.currency, row.order_id].join(' ');
    expect(sums(all, byLine)).toEqual(sums(await postings(home), byLine));

    for (const { day, belongs_to, cause, event } of all) {
      if (event !== 'opening') expect(cause !== null).toBe(belongs_to.slice(0, 7) < day.slice(0, 7));
      causes.add(cause);
    }
  });
  await fc.assert(property, {
    numRuns: Number(process.env.HISTORIES ?? 2),
    seed: Number(process.env.SEED ?? 20),
    endOnFailure: true,
  });
  expect([...causes]).toEqual(expect.arrayContaining(['changed_row', 'removed_row', 'decision', 'late_file']));
});
