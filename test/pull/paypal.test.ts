import { expect, test } from 'vitest';
import { typeOfCode } from '../../dist/sources/paypal/event-codes.js';
import { at, DAY, HOUR, ordersCsv, shopJob, vendors } from './support.js';

async function paypalShop(now: string, settings = {}) {
  const all = await vendors(now);
  const job = { orders: 'orders.csv', pull: { paypal: all.sources.paypal }, quietDays: { paypal: 'any' }, ...settings };
  const add = (id: string, time: number, more = {}) =>
    all.paypal.transactions.set(id, {
      transaction_info: {
        ...{ transaction_id: id, transaction_event_code: 'T0006', transaction_status: 'S' },
        transaction_initiation_date: new Date(time).toISOString().replace('.000Z', '+0000'),
        transaction_amount: { currency_code: 'EUR', value: '10.00' },
        ...more,
      },
    });
  return { ...all, add, job: shopJob(job, { 'orders.csv': ordersCsv('A,EUR,1000', 'B,EUR,1000') }) };
}

const STATUS = "SELECT status FROM orders WHERE order_id = 'A'";
const CAPTURES = "SELECT count(*) FROM ledger WHERE source = 'capture'";

test('a day that PayPal has not caught up with is not complete, until it has', async () => {
  const { job, add, setClock } = await paypalShop('2026-01-06T01:00');
  add('EARLY', at('2026-01-05T09:00'));
  add('LATE', at('2026-01-05T23:30'), { invoice_id: 'A' });
  const lagging = await job.run('2026-01-06');
  expect(lagging).toMatchObject({
    status: 'silent',
    problem: expect.stringMatching(/reaches only to 2026-01-05T22:00:00Z.*three hours/),
  });
  expect(lagging.report.notices).toContain(lagging.problem);

  setClock('2026-01-06T03:00');
  expect(await job.run('2026-01-06')).toMatchObject({ status: 'completed', problem: null });
  expect(await job.lines(STATUS)).toEqual(['paid']);
});

test('a start that is too recent for PayPal is a lag, and no failure', async () => {
  const { job, paypal } = await paypalShop('2026-01-01T02:00');
  expect(await job.pull()).toMatchObject([{ records: 0, through: '2026-01-01T00:00:00Z' }]);
  expect(paypal.requests.at(-1).status).toBe(404);
});

test('months are asked for in windows, a window with too many rows is halved, and an expired token is renewed', async () => {
  const { job, paypal, add } = await paypalShop('2026-04-01T06:00');
  Object.assign(paypal, { mostResults: 20, mostPerPage: 7, tokenUses: 3 });
  for (let day = 0; day < 90; day++) add(`${day}E10`, at('2026-01-01') + day * DAY);
  for (let hour = 0; hour < 24; hour++) add(`BUSY${hour}`, at('2026-02-10T00:30') + hour * HOUR);
  await job.run('2026-04-01');
  expect(await job.lines(CAPTURES)).toEqual(['114']);
  expect(new Set(paypal.requests.map(({ status }) => status))).toEqual(new Set([200, 400, 401]));
});

test('a pending payment is asked for again until it completes', async () => {
  const { job, paypal, add, setClock } = await paypalShop('2026-01-06T06:00');
  add('OTHER', at('2026-01-05T09:00'), { invoice_id: 'B' });
  add('ECHECK', at('2026-01-05T10:00'), { invoice_id: 'A', transaction_status: 'P' });
  await job.run('2026-01-06');
  expect(await job.lines(STATUS)).toEqual(['unpaid']);
  setClock('2026-01-10T06:00');
  await job.pull();

  add('ECHECK', at('2026-01-05T10:00'), { invoice_id: 'A' });
  setClock('2026-01-14T06:00');
  await job.run('2026-01-14');
  expect(await job.lines(STATUS)).toEqual(['paid']);
  await job.pull();
  expect(paypal.requests.at(-1).url.searchParams.get('start_date')).toBe('2026-01-13T03:00:00Z');
});

test('pages that lack rows which the first one promised move no cursor', async () => {
  const { job, paypal, add } = await paypalShop('2026-01-06T06:00');
  paypal.mostPerPage = 1;
  for (const id of ['ONE', 'TWO']) add(id, at('2026-01-05T09:00'));
  const empty = { json: { transaction_details: [], total_items: 2, total_pages: 2 } };
  paypal.intercept = ({ url }) => (url.searchParams.get('page') === '2' ? empty : undefined);
  await expect(job.pull()).rejects.toThrow('its pages have 1 of 2 transactions');
  paypal.intercept = undefined;
  expect(await job.pull()).toMatchObject([{ records: 2 }]);
});

test('books that begin before PayPal remembers stay incomplete, until the first day is moved', async () => {
  const { job, sources } = await paypalShop('2029-06-01T06:00');
  expect((await job.pull())[0].gaps[0]).toContain('nothing before 2026-06-03 was pulled');
  expect((await job.pull())[0].gaps[0]).toContain('nothing before 2026-06-03 was pulled');
  job.configure({ pull: { paypal: { ...sources.paypal, since: '2026-07-01' } } });
  expect((await job.pull())[0].gaps.join()).not.toContain('three years');
});

test('each event code is the kind of row that it is in a download', async () => {
  const { job, add } = await paypalShop('2026-01-06T06:00');
  const kinds = {
    ...{ T0014: 'adjustment', T0017: 'transfer', T0100: 'fee', T0106: 'fee', T0200: 'conversion', T0300: 'deposit' },
    ...{ T0400: 'payout', T0401: 'payout', T0403: 'payout', T0500: 'purchase', T0600: 'transfer', T0700: 'deposit' },
    ...{
      T0800: 'adjustment',
      T0900: 'adjustment',
      T1000: 'purchase',
      T1100: 'dispute',
      T1102: 'purchase',
      T1104: 'deposit',
    },
    ...{ T1105: 'release', T1106: 'dispute', T1108: 'fee', T1109: 'fee', T1110: 'dispute', T1116: 'dispute' },
    ...{ T1117: 'adjustment', T1200: 'adjustment', T1201: 'dispute', T1207: 'dispute', T1300: 'authorization' },
    ...{
      T1400: 'adjustment',
      T1500: 'hold',
      T1600: 'deposit',
      T1700: 'transfer',
      T1900: 'adjustment',
      T2000: 'transfer',
    },
    ...{ T2101: 'hold', T2102: 'release', T2103: 'hold', T2104: 'release', T2105: 'hold', T2106: 'release' },
    ...{ T2107: 'hold', T2108: 'release', T9701: 'transfer', T9702: 'transfer', T0008: 'purchase' },
  };
  const credits = {
    T1101: 'payout_reversal',
    T1111: 'dispute_reversal',
    T1202: 'dispute_reversal',
    T1205: 'dispute_reversal',
    T1208: 'dispute_reversal',
  };
  for (const code of [...Object.keys(kinds), ...Object.keys(credits), 'T9999']) {
    const value = code in credits ? '10.00' : '-10.00';
    add(code, at('2026-01-05T09:00'), {
      transaction_event_code: code,
      transaction_amount: { currency_code: 'EUR', value },
    });
  }
  await job.run('2026-01-06');
  const found = await job.lines('SELECT record_id, kind FROM set_aside');
  expect(Object.fromEntries(found.map((line) => line.split(' ')))).toEqual({ ...kinds, ...credits });
  expect(await job.lines('SELECT record_id, reason FROM exceptions')).toEqual(['T9999 unknown_kind']);
  expect(typeOfCode('T0021')).toBe('General Payment');
});

test('a refused client, or one without the feature, fails at once and says what to turn on', async () => {
  const { job, paypal } = await paypalShop('2026-01-06T06:00');
  paypal.maySearch = false;
  await expect(job.run()).rejects.toThrow(/may not search transactions\nTurn on "Transaction search"/);
  expect(paypal.requests).toHaveLength(2);
  paypal.clientSecret = 'another';
  await expect(job.run()).rejects.toThrow(/does not accept PAYPAL_ID and PAYPAL_SECRET/);
  expect(paypal.requests).toHaveLength(3);
});
