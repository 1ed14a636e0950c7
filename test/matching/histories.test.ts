import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkHistories, type Day, HISTORIES_TIMEOUT } from '../exports/histories.js';
import { bankFile, ordersFile, stripeFile } from './support.js';

// Few amounts and few customers, so that a new file often brings a rival, and a link that was made is undone.
const ORDERS = 24;

const sale = fc.record({
  day: fc.integer({ min: 1, max: 12 }),
  total: fc.constantFrom(20, 30, 45, 60, 75, 90),
  who: fc.constantFrom('Ada Quill', 'Bea Rook', 'Cal Stone', 'Dee Tarn'),
  clue: fc.constantFrom('id', 'text', 'text', 'customer', 'nothing', 'with the next'),
  fate: fc.constantFrom('paid', 'paid', 'paid', 'short', 'twice', 'refunded', 'unpaid'),
  isByBank: fc.boolean(),
  delay: fc.constantFrom(0, 0, 3),
});
type Sale = (typeof sale extends fc.Arbitrary<infer Value> ? Value : never) & { number: number; next: number };

const twoDigits = (day: number) => String(day).padStart(2, '0');

const paymentsOf = (sales: Sale[]) =>
  sales.flatMap(({ number, day, delay, total, next, who, clue, fate, isByBank }) => {
    const amount = total + (clue === 'with the next' ? next : 0) - (fate === 'short' ? 5 : 0);
    const payment = {
      ...{ isByBank, fate, amount: `${amount}`, day: twoDigits(day + delay), at: `${twoDigits(day + delay)} 10:00:30` },
      who: clue === 'customer' ? who : '',
      order: clue === 'id' ? `${number}` : '',
      text: { id: `#${number}`, text: `Order ${number}`, 'with the next': `Orders ${number}, ${number + 1}` }[clue],
    };
    const ids = { unpaid: [], twice: ['a', 'b'] }[fate] ?? ['a'];
    return ids.map((letter) => ({ ...payment, id: `p${number}${letter}` }));
  });

const download = fc.record({
  report: fc.constantFrom('orders', 'stripe', 'bank'),
  from: fc.constantFrom(1, 5, 9),
  to: fc.integer({ min: 9, max: 16 }),
});
type Download = typeof download extends fc.Arbitrary<infer Value> ? Value : never;

function contentOf({ report, from, to }: Download, sales: Sale[]) {
  const isListed = ({ day }: { day: number | string }) => from <= Number(day) && Number(day) <= to;
  const paid = paymentsOf(sales).filter(isListed);
  if (report === 'bank') {
    const transfers = paid.filter(({ isByBank }) => isByBank);
    const refunds = transfers
      .filter(({ fate }) => fate === 'refunded')
      .map(({ id, day }) => ({ id: `back_${id}`, amount: '-20', day, text: `Refund of order ${id.slice(1, -1)}` }));
    return bankFile([{ id: 'fee', amount: '-1', day: '09' }, ...transfers, ...refunds]);
  }
  if (report === 'stripe') {
    const charges = paid.filter(({ isByBank }) => !isByBank);
    const refunds = charges
      .filter(({ fate }) => fate === 'refunded')
      .map(({ id, day }) => ({ id: `re_${id}`, of: id, kind: 'refund', amount: '-20', at: `${day} 18:00:00` }));
    return stripeFile([...charges, ...refunds]);
  }
  return ordersFile(
    sales.filter(isListed).map(({ number, day, total, who, isByBank }) => ({
      ...{ name: `#${number}`, total: `${total}`, at: `${twoDigits(day)} 10:00:00`, who },
      method: isByBank ? 'Bank Deposit' : 'Stripe',
    })),
  );
}

const day = fc.record({
  downloads: fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.option(download, { freq: 4 })), {
    maxLength: 1,
  }),
  cutoff: fc.integer({ min: 6, max: 18 }),
});

const history = fc
  .record({
    sales: fc.noBias(fc.array(sale, { minLength: ORDERS, maxLength: ORDERS })),
    days: fc.noBias(fc.array(day, { minLength: 4, maxLength: 4 })),
  })
  .map(({ sales, days }): Day[] => {
    const numbered = sales.map((each, index) => ({
      ...each,
      number: 1001 + index,
      next: sales[index + 1]?.total ?? 0,
    }));
    const first: [string, Download][] = [
      ['a', { report: 'orders', from: 1, to: 12 }],
      ['b', { report: 'stripe', from: 1, to: 12 }],
      ['c', { report: 'bank', from: 1, to: 12 }],
      ['kept', { report: 'orders', from: 1, to: 8 }],
    ];
    return days.map(({ downloads, cutoff }, index) => ({
      edits: [...(index === 0 ? first : []), ...downloads].map(([name, each]) => ({
        name,
        content: each && contentOf(each, numbered),
      })),
      cutoff: `2026-01-${twoDigits(cutoff)}`,
    }));
  });

test('an incremental run equals a full one, as links come and go', { timeout: HISTORIES_TIMEOUT }, async () => {
  const kinds = await checkHistories(history);
  expect(kinds).toEqual(expect.arrayContaining(['likely_match', 'over_captured', 'under_captured']));
});
