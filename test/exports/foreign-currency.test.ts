import { expect, test } from 'vitest';
import { balances, lines, runOn, shopifyOrders, shopifyPayments } from './support.js';

const order = (name: number, total: string, status = 'paid', refunded = '0') =>
  `#${name},${name}00,2026-01-05 10:00:00 +0000,${status},EUR,${total},${refunded}`;

/** Each row is `day type order amount currency`, and then the buyer's amount and currency. */
function payments(...rows: string[]) {
  const cells = rows.map((row) => {
    const [day, type, name, amount, currency, ...buyer] = row.split(' ');
    return `2026-01-${day} 10:00:00 +0000,${type},#${name},paid,2026-01-30,9,${amount},0,${amount},${currency},${buyer}`;
  });
  return shopifyPayments(...cells).replace('Currency', 'Currency,Presentment Amount,Presentment Currency');
}

test("a row that is paid out in another currency counts for the buyer's amount, if that is the row's own", async () => {
  const downloaded = payments(
    '05 charge 1 110.00 USD 100.00 EUR',
    ...['05 charge 2 110.00 USD 100.00 EUR', '09 refund 2 -45.00 USD -40.00 EUR'],
    // The buyer's amount of this refund is that of the whole order.
    ...['05 charge 3 110.00 USD 100.00 EUR', '09 refund 3 -1.10 USD 100.00 EUR'],
    '05 charge 4 110.00 USD 85.00 GBP',
  );
  const result = await runOn({
    'o.csv': shopifyOrders(...[1, 2, 3, 4].map((name) => order(name, '100.00', 'paid', ''))),
    'p.csv': downloaded,
    'again.csv': `${downloaded}\n`,
  });
  expect(balances(result)).toEqual([
    '100 10000 0 paid',
    '200 10000 4000 partially_refunded',
    '300 10000 0 paid',
    '400 0 0 unpaid',
  ]);
  expect(lines(result.exceptions, 'source', 'currency', 'amount_minor', 'reason')).toEqual([
    'capture USD 11000 currency_mismatch',
    'refund USD 110 currency_mismatch',
  ]);
  expect(result.settlement).toMatchObject([{ currency: 'USD', gross_minor: 44000, refunds_minor: 4610 }]);
});

test('a foreign buyer who got everything back is refunded in full, whatever the rate did', async () => {
  const paid = (name: number) => `05 charge ${name} 58.40 EUR 50.00 GBP`;
  const result = await runOn({
    'o.csv': shopifyOrders(
      // The shop may state the refund at either rate.
      ...[order(1, '58.40', 'refunded', '58.40'), order(2, '58.40', 'refunded', '59.70')],
      order(3, '58.40', 'refunded', '57.10'),
      ...[order(4, '58.40', 'partially_refunded', '55.00'), order(5, '58.40', 'paid', '0.99')],
      '#6,600,2026-01-20 10:00:00 +0000,paid,EUR,1.00,0',
    ),
    'p.csv': payments(
      ...[paid(1), '09 refund 1 -57.10 EUR -50.00 GBP'],
      ...[paid(2), '09 refund 2 -59.70 EUR -50.00 GBP'],
      ...[paid(3), '08 refund 3 -23.00 EUR -20.00 GBP', '09 refund 3 -34.10 EUR -30.00 GBP'],
      // These two give the buyer's amount of the whole order.
      ...[paid(4), '09 refund 4 -55.00 EUR 50.00 GBP', paid(5), '09 refund 5 -0.99 EUR 50.00 GBP'],
      '25 charge 6 1.00 EUR 1.00 EUR',
    ),
  });
  expect(balances(result)).toEqual([
    '100 5840 5840 fully_refunded',
    '200 5840 5840 fully_refunded',
    '300 5840 5840 fully_refunded',
    '400 5840 5500 partially_refunded',
    '500 5840 99 partially_refunded',
    '600 100 0 paid',
  ]);
  expect([result.exceptions, result.setAside, result.run.summary.breaks.largestNew]).toEqual([[], [], []]);
  expect(result.settlement).toMatchObject([{ refunds_minor: 22989 }]);
});
