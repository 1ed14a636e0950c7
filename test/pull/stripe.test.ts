import { expect, test } from 'vitest';
import { addCharge, addToStripe, at, ordersCsv, shopJob, vendors } from './support.js';

const ORDERS = { 'orders.csv': ordersCsv('A,EUR,1000', 'B,EUR,1000') };
const STATUSES = 'SELECT order_id, status FROM orders ORDER BY 1';

async function stripeShop(now?: string, files = ORDERS, settings = {}) {
  const all = await vendors(now);
  return { ...all, job: shopJob({ orders: 'orders.csv', pull: { stripe: all.sources.stripe }, ...settings }, files) };
}

const payout = (more = {}) => ({
  ...{ id: 'po_1', object: 'payout', automatic: true, reconciliation_status: 'completed' },
  ...{ arrival_date: at('2026-01-09') / 1000, trace_id: { value: 'TRACE1' }, ...more },
});

test('a second pull asks only for the overlap, and finds a row that appeared late in it', async () => {
  const { stripe, job, setClock } = await stripeShop('2026-01-06T06:00');
  addCharge(stripe, 'A');
  addCharge(stripe, 'B', '2026-01-05T23:00', { visibleAt: at('2026-01-06T09:00') });
  await job.run('2026-01-06');
  expect(await job.lines(STATUSES)).toEqual(['A paid', 'B unpaid']);

  setClock('2026-01-07T06:00');
  stripe.requests.length = 0;
  await job.run('2026-01-07');
  expect(await job.lines(STATUSES)).toEqual(['A paid', 'B paid']);
  const starts = stripe.requests.map(({ url }) => Number(url.searchParams.get('created[gte]')) * 1000);
  expect(starts).toEqual([at('2026-01-05T06:00'), at('2026-01-05T06:00')]);
});

test('a payout that Stripe cannot list yet leaves the day incomplete, and is listed once when it can', async () => {
  const { stripe, job, setClock } = await stripeShop('2026-01-09T06:00');
  addCharge(stripe, 'A', '2026-01-05T10:00', { payout: 'po_1' });
  addCharge(stripe, 'before', '2025-12-31T10:00', { payout: 'po_1', amount: 0, net: 0 });
  addToStripe(stripe, '2026-01-08T01:00', 'payout', -1000, payout({ reconciliation_status: 'in_progress' }), {
    payout: 'po_1',
  });
  expect(await job.run('2026-01-09')).toMatchObject({
    status: 'silent',
    problem: expect.stringContaining('payout po_1'),
  });

  setClock('2026-01-12T06:00');
  expect((await job.pull())[0].gaps.join()).toContain('po_1');
  stripe.objects.get('po_1').reconciliation_status = 'completed';
  expect((await job.run('2026-01-09')).status).toBe('completed');
  expect(await job.lines('SELECT payout_id, gross_minor, paid_out_minor, status FROM settlement')).toEqual([
    'po_1 1000 1000 closed',
  ]);
  expect(await job.lines("SELECT count(*) FROM set_aside WHERE kind <> 'payout'")).toEqual(['0']);
  await job.pull();
  expect(stripe.requests.filter(({ url }) => url.searchParams.has('payout'))).toHaveLength(1);
});

test('a payout is listed when it is made, and once more when it has arrived', async () => {
  const { stripe, job, setClock } = await stripeShop();
  addToStripe(stripe, '2026-01-06T01:00', 'payout', -1000, payout(), { payout: 'po_1' });
  const listings: number[] = [];
  for (const day of ['06', '07', '08', '09', '10']) {
    setClock(`2026-01-${day}T06:00`);
    await job.pull();
    listings.push(stripe.requests.splice(0).filter(({ url }) => url.searchParams.has('payout')).length);
  }
  expect(listings).toEqual([1, 0, 0, 1, 0]);
});

test('a dispute that is lost weeks later is seen, though no money moves', async () => {
  const { stripe, job, setClock } = await stripeShop('2026-01-08T06:00', ORDERS, { quietDays: { stripe: 'any' } });
  addCharge(stripe, 'A');
  addToStripe(stripe, '2026-01-07T10:00', 'dispute', -1000, {
    id: 'du_1',
    object: 'dispute',
    charge: 'ch_A',
    status: 'under_review',
  });
  const kinds = () => job.lines("SELECT kind FROM breaks WHERE kind LIKE '%dispute%'");
  await job.run('2026-01-08');
  expect(await kinds()).toEqual(['dispute_open']);

  setClock('2026-01-20T06:00');
  stripe.objects.get('du_1').status = 'appeal_under_review';
  await job.pull();
  setClock('2026-02-01T06:00');
  stripe.objects.get('du_1').status = 'lost';
  await job.run();
  expect(await kinds()).toEqual(['dispute_lost']);
  stripe.requests.length = 0;
  await job.pull();
  expect(stripe.requests).toHaveLength(2);
});

test("amounts are in the buyer's currency and in ISO's units, and another key may hold the order", async () => {
  const files = { 'orders.csv': ordersCsv('A,USD,1200', 'B,ISK,5000', 'C,USD,600') };
  const settings = { orderKey: 'basket', reading: { decimalMark: 'comma', dateOrder: 'day-first' } };
  const { stripe, job } = await stripeShop('2026-01-06T06:00', files, settings);
  const charge = (basket, currency, amount, more = {}) => ({
    id: `ch_${basket}`,
    object: 'charge',
    currency,
    amount,
    metadata: { basket },
    ...more,
  });
  const description = 'Two "lines",\r\nand a comma';
  addToStripe(stripe, '2026-01-05T10:00', 'charge', 1000, charge('A', 'usd', 1200), {
    exchange_rate: 0.8333,
    description,
  });
  addToStripe(stripe, '2026-01-05T10:00', 'charge', 3400, charge('B', 'isk', 500_000), { exchange_rate: 0.0068 });
  addToStripe(stripe, '2026-01-05T10:00', 'charge', 500, charge('C', 'usd', 1200, { amount_captured: 600 }), {
    exchange_rate: 0.8333,
  });
  await job.run('2026-01-06');
  expect(await job.lines(STATUSES)).toEqual(['A paid', 'B paid', 'C paid']);
});

test("a reserve leaves the balance that is paid out, and the reserve's own balance is not read", async () => {
  const { stripe, job } = await stripeShop('2026-01-06T06:00');
  const hold = { id: 'rhold_1', object: 'reserve.hold' };
  addToStripe(stripe, '2026-01-05T11:00', 'risk_reserved_funds', -300, hold, { balance_type: 'payments' });
  addToStripe(stripe, '2026-01-05T11:00', 'risk_reserved_funds', 300, hold, { balance_type: 'risk_reserved' });
  await job.run('2026-01-06');
  expect(await job.lines('SELECT kind, amount_minor FROM set_aside')).toEqual(['reserve -300']);
});

test('a day with only a fee, or only a row of a new kind, does not stop the job', async () => {
  const { stripe, job, setClock } = await stripeShop('2026-01-06T06:00', ORDERS, { quietDays: { stripe: 'any' } });
  addCharge(stripe, 'A', '2026-01-03T10:00');
  await job.pull();
  for (const [day, category] of [
    ['10', 'fee'],
    ['20', 'something_new'],
  ]) {
    addToStripe(stripe, `2026-01-${day}T01:00`, category, -100, { id: `other_${day}` });
    setClock(`2026-01-${Number(day) + 2}T06:00`);
    await job.pull();
  }
  const { report } = await job.run('2026-01-22');
  expect(report.notices.filter((notice) => notice.startsWith('pulled/'))).toEqual([
    expect.stringContaining('"something_new"'),
  ]);
});

test('a refused key fails at once, and names the permission', async () => {
  const { stripe, job } = await stripeShop();
  stripe.denied = ['/v1/payouts'];
  await expect(job.run()).rejects.toThrow(
    /STRIPE_KEY lacks the permission rak_payout_read\n.*read permission for Balance/,
  );
  expect(stripe.requests).toHaveLength(2);
  stripe.key = 'rk_live_another';
  await expect(job.run()).rejects.toMatchObject({
    code: 'refused_credential',
    message: expect.stringContaining('does not know the key'),
  });
  expect(stripe.requests).toHaveLength(3);
});
