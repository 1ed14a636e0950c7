import fc from 'fast-check';
import { test } from 'vitest';
import { checkHistories, HISTORIES_TIMEOUT } from './histories.js';
import {
  adyenSettlement,
  charge,
  event,
  itemized,
  jsonLines,
  refund,
  shopifyOrders,
  shopifyTransactions,
} from './support.js';

// Small pools, so that ids collide and rows revise, undo and cover each other.
const draw = fc.record({
  order: fc.constantFrom(1, 2),
  id: fc.constantFrom('a', 'b'),
  parent: fc.constantFrom('a', 'b'),
  amount: fc.constantFrom(5, 5, 9),
  day: fc.constantFrom('2026-01-02', '2026-01-03', '2026-01-04', '2026-01-05'),
  choice: fc.nat(11),
});
type Draw = typeof draw extends fc.Arbitrary<infer Value> ? Value : never;

const pick = <Item>({ choice }: Draw, ...items: Item[]) => items[choice % items.length] as Item;

function stripeEvent(row: Draw) {
  const status = pick(row, 'succeeded', 'succeeded', 'pending', 'failed');
  const object = pick<object>(
    row,
    charge(`ch_${row.id}`, String(row.order), row.amount * 100, { status, amount_refunded: 500, payment_intent: 'pi' }),
    refund(`re_${row.id}`, `ch_${row.parent}`, row.amount * 100, { status }),
    refund(`re_${row.id}`, null, row.amount * 100, { status, payment_intent: 'pi' }),
  );
  return event('updated', `${row.day}T00:00Z`, object);
}

function itemizedRow(row: Draw) {
  const { id, parent, day, order, amount } = row;
  const [category, source] = pick(
    row,
    ['charge', `ch_${id},ch_${id}`],
    ['refund', `re_${id},ch_${parent}`],
    ['refund', `re_${id},`],
    ['refund_failure', `re_${id},`],
    ['charge_failure', `,ch_${id}`],
    ['partial_capture_reversal', `,ch_${id}`],
  );
  return `txn_${category}_${id},${day} 00:00:00,${category},${source},${order},eur,${amount},0,${amount},po_${parent},`;
}

function adyenRow(row: Draw) {
  const type = pick(row, 'Settled', 'Refunded', 'Settled', 'RefundedReversed');
  return `${row.day} 00:00:00,UTC,${type},P${row.parent},M${row.id},${row.order},EUR,,${row.amount},EUR,,${row.amount},,1`;
}

const shopifyRow = (row: Draw) =>
  `50${row.order},#${row.order},${pick(row, 'sale,stripe', 'refund,stripe', 'sale,adyen', 'refund,adyen')},` +
  `${row.day} 00:00:00 +0000,success,${row.amount},EUR`;

const orderRow = ({ order, id, amount }: Draw) =>
  `#${order},${id === 'a' ? `50${order}` : ''},2026-01-01 00:00:00 +0000,paid,EUR,10,${amount}`;

const WRITERS = {
  events: (rows: Draw[]) => jsonLines(...rows.map(stripeEvent)),
  itemized: (rows: Draw[]) => itemized(...rows.map(itemizedRow)),
  adyen: (rows: Draw[]) => adyenSettlement(...rows.map(adyenRow)),
  shopify: (rows: Draw[]) => shopifyTransactions(...rows.map(shopifyRow)),
  orders: (rows: Draw[]) => shopifyOrders(...rows.map(orderRow)),
};

const edit = fc
  .record({
    layout: fc.constantFrom(...(Object.keys(WRITERS) as (keyof typeof WRITERS)[])),
    rows: fc.option(fc.array(draw, { minLength: 1, maxLength: 5, size: 'max' }), { freq: 5 }),
  })
  .map(({ layout, rows }) => ({ name: layout, content: rows && WRITERS[layout](rows) }));
const day = fc.record({
  edits: fc.array(edit, { maxLength: 3, size: 'max' }),
  cutoff: fc.constantFrom('2026-01-03', '2026-01-04', '2026-01-05', '2026-01-09'),
});

test('an incremental run equals a full one, whatever the processors revise', {
  timeout: HISTORIES_TIMEOUT,
}, async () => {
  await checkHistories(fc.array(day, { minLength: 6, maxLength: 6 }));
});
