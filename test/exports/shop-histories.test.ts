import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkHistories, type Day, HISTORIES_TIMEOUT } from './histories.js';
import { type ShopOrder, shopExport } from './shop-export.js';
import { itemized, shopifyTransactions } from './support.js';

// A run costs the same for one order as for many, so each history follows the lives of many orders at once.
const ORDERS = 24;

const someDay = fc.integer({ min: 1, max: 12 });
const perhaps = (oneIn: number) => fc.oneof({ arbitrary: fc.constant(Infinity), weight: oneIn - 1 }, someDay);

/** The day on which an order was placed, and how many days later each other thing befell it, if ever. */
const life = fc.record({
  placed: someDay,
  edited: perhaps(3),
  cancelled: perhaps(4),
  voided: perhaps(8),
  refundedInShop: perhaps(3),
  refundSent: perhaps(3),
  refundSentAgain: perhaps(6),
  refundFailed: perhaps(4),
  isPaid: fc.constantFrom(true, true, true, false),
  isTest: fc.constantFrom(false, false, false, false, false, true),
  knownBy: fc.constantFrom('id', 'name', 'payment'),
});
type Life = (typeof life extends fc.Arbitrary<infer Value> ? Value : never) & { order: number };

const january = (day: number) => `01-${String(day).padStart(2, '0')}`;

function stateOn(today: number, { order, placed, ...life }: Life): ShopOrder {
  const has = (days: number) => placed + days <= today;
  return {
    order,
    day: january(placed),
    status: has(life.voided) ? 'voided' : 'paid',
    total: has(life.edited) ? 120 : 100,
    refunds: has(life.refundedInShop) ? 40 : 0,
    cancelled: has(life.cancelled) ? january(placed + life.cancelled) : '',
    method: life.isTest ? 'bogus' : 'Stripe',
    payments: has(life.edited) ? `r${order}a + r${order}b` : `r${order}a`,
  };
}

/** What befell the order's money: its day, Stripe's category, its id and its amount. */
function moneyOf({ order, placed, ...life }: Life): [number, string, string, number][] {
  if (!life.isPaid) return [];
  return [
    [placed, 'charge', `ch_${order}a`, 100],
    [placed + life.edited, 'charge', `ch_${order}b`, 20],
    [placed + life.refundSent, 'refund', `re_${order}a`, -40],
    [placed + life.refundSentAgain, 'refund', `re_${order}b`, -40],
    [placed + life.refundSent + life.refundFailed, 'refund_failure', `re_${order}a`, 40],
  ];
}

/** A download made on one day, of what happened from another day on. */
const download = fc.record({
  report: fc.constantFrom('orders', 'orders', 'orders without ids', 'stripe', 'stripe', 'transactions'),
  from: fc.constantFrom(1, 1, 6, 10),
  today: fc.integer({ min: 10, max: 24 }),
});
type Download = typeof download extends fc.Arbitrary<infer Value> ? Value : never;

function contentOf({ report, from, today }: Download, lives: Life[]) {
  const isListed = (day: number) => from <= day && day <= today;
  if (report.startsWith('orders')) {
    const states = lives.filter(({ placed }) => isListed(placed)).map((each) => stateOn(today, each));
    const lastOrder = { order: 100 + today, day: january(today), total: 0 };
    return shopExport(...states.map((state) => (report === 'orders' ? state : { ...state, id: '' })), lastOrder);
  }
  const rows = lives.flatMap((each) =>
    moneyOf(each)
      .filter(([day]) => isListed(day))
      .map(([day, category, id, amount]) => ({ ...each, time: `2026-${january(day)} 10:00:05`, category, id, amount })),
  );
  if (report === 'stripe') {
    const real = rows.filter(({ isTest }) => !isTest);
    return itemized(
      ...real.map(({ order, knownBy, time, category, id, amount }) => {
        const name = { id: `50${order}`, name: order, payment: `r${order}${id.at(-1)}` }[knownBy];
        const charge = category === 'charge' ? id : `ch_${order}a`;
        return `txn_${category}_${id},${time},${category},${id},${charge},${name},eur,${amount},0,${amount},,`;
      }),
    );
  }
  return shopifyTransactions(
    ...rows
      .filter(({ category }) => category !== 'refund_failure')
      .map(({ order, isTest, time, category, amount }) => {
        const kind = category === 'charge' ? 'sale' : 'refund';
        return `50${order},#${order},${kind},${isTest ? 'bogus' : 'stripe'},${time} +0000,success,${amount},EUR`;
      }),
  );
}

const day = fc.record({
  // Many days change no file, so that only the moved cutoff can tell which orders to look at again.
  downloads: fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd', 'e'), fc.option(download, { freq: 3 })), {
    maxLength: 1,
  }),
  cutoff: fc.integer({ min: 8, max: 26 }),
});

const history = fc
  .record({
    lives: fc.noBias(fc.array(life, { minLength: ORDERS, maxLength: ORDERS })),
    days: fc.noBias(fc.array(day, { minLength: 6, maxLength: 6 })),
  })
  .map(({ lives, days }): Day[] => {
    const numbered = lives.map((each, index) => ({ ...each, order: index + 10 }));
    const first: [string, Download][] = [
      ['a', { report: 'orders', from: 1, today: 12 }],
      ['b', { report: 'orders', from: 1, today: 20 }],
      ['c', { report: 'stripe', from: 1, today: 20 }],
      ['kept', { report: 'stripe', from: 1, today: 10 }],
    ];
    return days.map(({ downloads, cutoff }, index) => ({
      edits: [...(index === 0 ? first : []), ...downloads].map(([name, each]) => ({
        name,
        content: each && contentOf(each, numbered),
      })),
      cutoff: `2026-${january(cutoff)}`,
    }));
  });

test('an incremental run equals a full one, whatever befalls the orders', { timeout: HISTORIES_TIMEOUT }, async () => {
  const kinds = await checkHistories(history);
  expect(kinds).toEqual(expect.arrayContaining(['cancelled_not_refunded', 'refund_not_sent', 'refund_not_in_shop']));
});
