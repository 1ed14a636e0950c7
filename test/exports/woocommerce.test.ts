import { expect, test } from 'vitest';
import { itemized, lines, runOn } from './support.js';

const text = (...rows: string[]) => `${rows.join('\n')}\n`;
const titled = (...rows: string[]) =>
  text(
    'Order Number,Order Status,Order Date,Payment Method Title,Item #,Order Refund Amount,Order Total Amount',
    ...rows,
  );
const owed = ({ orders }: Awaited<ReturnType<typeof runOn>>) =>
  lines(orders, 'order_id', 'expected_minor', 'captured_minor');
const charge = (order: string, amount: string) =>
  `txn_${order},2026-01-05 10:00:00,charge,ch_${order},ch_${order},${order},eur,${amount},0.00,${amount},,`;

test('an export with a row for each item counts each order once, as its status says', async () => {
  const result = await runOn(
    {
      'woo.csv': titled(
        '101,Completed,2026-01-05 09:00,Card (Stripe),1,0,30',
        '101,Completed,2026-01-05 09:00,Card (Stripe),2,0,30',
        '102,On hold,2026-01-05 09:00,Bank transfer,1,0,12.5',
        ',,,,2,,',
        '103,Failed,2026-01-05 09:00,Card (Stripe),1,0,7',
        '104,Failed,2026-01-05 09:00,Card (Stripe),1,0,8',
        '105,Cancelled,2026-01-05 09:00,Card (Stripe),1,0,9',
        '106,Completed,2026-01-06 09:00,,1,0,-5',
      ),
      'stripe.csv': itemized(charge('101', '30.00'), charge('104', '8.00'), charge('105', '9.00')),
    },
    { currency: 'EUR' },
  );
  expect(owed(result)).toEqual(['101 3000 3000', '102 1250 0', '103 0 0', '104 800 800', '105 0 900']);
  expect(result.exceptions).toEqual([]);
});

test('an export that names no currency asks for it', async () => {
  await expect(runOn({ 'woo.csv': titled('101,Completed,2026-01-05 09:00,,1,0,30') })).rejects.toThrow(
    /woo.csv:1: this is WooCommerce's orders export, but it names no currency\nGive `currency: "EUR"`/,
  );
});

test('an order goes by its number and not its id, and is owed again once it is no longer cancelled', async () => {
  const keyed = (...rows: string[]) =>
    text('order_id,order_number,order_date,status,order_total,order_currency', ...rows);
  const files = {
    'january.csv': keyed('55,7,2026-01-05 09:00:00,wc-cancelled,10.00,EUR'),
    'february.csv': keyed(
      '55,7,2026-01-05 09:00:00,wc-processing,10.00,EUR',
      '7,8,2026-02-27 09:00:00,wc-pending,4.00,EUR',
    ),
    'stripe.csv': itemized(charge('7', '10.00')),
  };
  expect(owed(await runOn(files, { cutoff: '2026-03-01' }))).toEqual(['7 1000 1000', '8 400 0']);
});
